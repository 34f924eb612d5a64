from random import Random

import pytest

from tests.club import labels_in, said
from tests.features.races.racing import (
    EDIT_WAIT,
    mentions,
    post,
    press_start,
    race_number,
    race_post,
    ranking,
    referee,
    rows_in,
    run,
    start,
)
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.game.cards import Deck
from triadbot.game.codes import grid_code
from triadbot.game.grid import SOLO_HAPS, deal

GRID = deal(Deck.CLASSIC, SOLO_HAPS, Random(1))
CODE = grid_code(GRID)


async def log_of(club, **options):
    files = (await referee(club, "log", **options)).response.attachments
    return (await next(each for each in files if each.filename.endswith(".txt")).read()).decode()


async def exported(club):
    return await rows_in((await referee(club, "export")).response.attachments[0])


async def test_a_host_sets_the_grids_entrants_time_title_and_penalties(club):
    options = {"players": mentions(club.ann, club.bo), "title": "=Week 3", "wrong": 2, "early": 0}
    assert (await referee(club, "race", grids=CODE, at="in 2 hours", **options)).ephemeral
    assert "This race opens" in await press_start(club, club.ann)
    await club.restart()
    await club.wait(2 * 3600 + 1)
    (opened,) = club.posts()
    assert club.notified(opened) == [club.ann.id, club.bo.id]
    assert "You have seen this race's grids" in await press_start(club, club.host)
    ann = await start(club, club.ann)
    assert set(grid_in(ann.board).cards) == set(GRID.cards)
    wrong = wrong_in(ann.board)
    await ann.call(wrong)
    await ann.call(f"{haps_in(ann.board)[0]} gyul")
    await club.wait(10)
    await ann.call(f"{', '.join(haps_in(ann.board)[1:])} gyul")
    assert await exported(club) == []
    await referee(club, "close")
    columns = "game", "format", "user_id", "outcome", "seconds", "title", "rank"
    assert [tuple(row[each] for each in columns) for row in await exported(club)] == [
        (str(race_number(club)), "race", mentions(club.ann), "solved", "12", "'=Week 3", "1"),
        (str(race_number(club)), "race", mentions(club.bo), "absent", "", "'=Week 3", ""),
    ]
    assert f"Ann hap {wrong} [wrong]" in await log_of(club, game=ann.number)


async def test_a_role_keeps_others_out(club):
    role = club.guild.create_role("Cast")
    member = club.guild.add_member(club.env.create_user("Di"), roles=[role])
    await referee(club, "race", role=role)
    assert "for holders of" in await press_start(club, club.ann)
    assert is_in_play((await start(club, member)).board)


async def test_sealed_times_show_nowhere_before_the_close(club):
    await referee(club, "race", count=2, sealed=True)
    await run(club, club.bo, 40)
    ann = await run(club, club.ann, 11.1)
    cy = await start(club, club.cy)
    await cy.clear(30)
    await club.wait(EDIT_WAIT)
    shown = race_post(club)
    assert "- Bo · finished\n- Ann · finished" in shown.content
    assert "AI (normal)" in cy.text
    seen = [
        *(shown.content, shown.attachments[0].description, cy.text, await log_of(club), str(await exported(club))),
        said(await referee(club, "entries")),
        said(await club.cy.slash(club.channel, "stats", player=club.ann)),
        said(await club.host.slash(club.channel, "setup inspect", player=club.ann)),
        said(await club.host.slash(club.channel, "setup strike", game=ann.number, struck=False)),
        await ranking(club, "race"),
    ]
    assert [each for each in seen if "22.2" in each or "11.1" in each or "won of" in each] == []
    await referee(club, "close")
    assert "🥇 Ann · **22.2 s**" in race_post(club).content
    assert "🥉 Cy · unfinished · 1 of 2" in race_post(club).content
    assert "ended unfinished" in cy.text


async def test_a_strike_passes_the_win_on_and_an_excluded_racer_is_not_listed(club):
    await referee(club, "race", count=1)
    await club.host.slash(club.channel, "setup exclude", player=club.cy)
    await run(club, club.cy, 1)
    ann = await run(club, club.ann, 2)
    await run(club, club.bo, 20)
    await referee(club, "close")
    assert "Cy" not in race_post(club).content
    assert "whole race" in said(await club.host.slash(club.channel, "setup strike", game=race_number(club)))
    await club.host.slash(club.channel, "setup strike", game=ann.number)
    await club.wait(1)
    (results,) = club.posts()
    assert "🥇 Bo · **20.0 s**\n- Ann · struck by an admin" in results.content
    assert "🥇 Bo" in await ranking(club, "race")
    await club.host.slash(club.channel, "setup strike", game=ann.number, struck=False)
    assert "🥇 Ann" in await ranking(club, "race")


@pytest.mark.parametrize("closed", [False, True])
async def test_a_void_takes_back_every_run(club, closed):
    await post(club, count=1)
    await run(club, club.ann, 2)
    await start(club, club.bo)
    if closed:
        await referee(club, "close")
    await referee(club, "void")
    assert ("voided" in race_post(club).content, labels_in(race_post(club))) == (True, [])
    assert [(await club.games_of(each))[0]["outcome"] for each in (club.ann, club.bo)] == ["void", "void"]
    assert "Nobody is ranked" in await ranking(club, "race")
    assert "no finished game" in said(await club.ann.slash(club.channel, "review"))


async def test_a_racer_cannot_referee_their_race(club):
    await referee(club, "race")
    await start(club, club.host)
    for command in ("close", "void", "log"):
        assert "a race that you have entered" in said(await referee(club, command))


async def test_options_that_do_not_fit_are_refused_and_post_nothing(club):
    refusals = {
        "has 0 Haps": {"grids": grid_code(deal(Deck.CLASSIC, range(1), Random(1)))},
        "grid 1 is from another": {"grids": CODE, "deck": "finale"},
        "`count` is 1": {"grids": f"{CODE} {CODE}", "count": 1},
        "at most 10 grids": {"grids": " ".join([CODE] * 11)},
        "give `at` too": {"timezone": "Seoul"},
        "can't enter it": {"grids": CODE, "players": mentions(club.host)},
        "is a bot": {"players": mentions(club.env.bot.user)},
    }
    for words, options in refusals.items():
        assert words in said(await referee(club, "race", **options))
    assert club.posts() == []


async def test_close_ends_a_hunt_and_asks_which_game_where_there_are_two(club):
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    await club.ann.send(club.channel, f"hap {haps_in(hunt)[0]}")
    await post(club)
    question = (await referee(club, "close")).response
    assert labels_in(question) == [["Game 2", "Game 1"]]
    await club.host.click(question, label="Game 1")
    assert "The hunt has closed\nScores: Ann **1**" in club.last().content
    await referee(club, "close")
    assert "Nobody raced" in race_post(club).content
    assert "no open puzzle, race or hunt" in said(await referee(club, "close"))
