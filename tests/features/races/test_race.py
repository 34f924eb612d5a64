import re
from unittest.mock import patch

import pytest

from tests.club import labels_in, said
from tests.features.races.racing import (
    EDIT_WAIT,
    mentions,
    post,
    press_start,
    race_post,
    ranking,
    referee,
    rows_in,
    run,
    start,
)
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.features.races import queries

MINUTE = 60


async def test_a_duel_closes_when_both_have_finished_with_standings_splits_and_answers(club):
    await post(club, count=2, hours=24, players=mentions(club.bo))
    first = race_post(club)
    assert club.notified(first) == [club.bo.id]
    assert "only for the players that it names" in await press_start(club, club.cy)
    ann = await run(club, club.ann, 20)
    assert "Finished in 40.0 s" in ann.text
    assert "of AI (normal)" in ann.text
    assert "once it has closed" in said(await ann.press("Review"))
    await club.wait(10 * 3600)
    assert "Ann · **40.0 s**" in race_post(club).content
    assert not re.search(r"\d-\d-\d", race_post(club).content)

    bo = await start(club, club.bo)
    await bo.call(f"{wrong_in(bo.board)} gyul")
    assert "Grid 1 took 45.0 s · ▼ 25.0 s behind Ann" in said(await bo.clear(5))
    await bo.finish(5)
    (results,) = club.posts()
    assert results.id == first.id
    assert "🥇 Ann · **40.0 s** (20.0 s + 20.0 s)\n🥈 Bo · **50.0 s** (45.0 s + 5.0 s)" in results.content
    assert re.search(r"Grid 2: \d-\d-\d", results.content)
    assert "Your rank: **#2**" in said(await club.bo.click(results, label="My run"))
    assert "Review: Race** · Grid 1 of 2" in said(await club.bo.slash(club.channel, "review"))
    assert "🥇 Ann · **1** won of 1 race" in await ranking(club, "race")
    assert "**Race**: 1 played · 1 won" in said(await club.bo.slash(club.channel, "stats", player=club.ann))
    (game,) = await club.games_of(club.bo)
    assert (game["format"], game["outcome"], game["seconds"]) == ("race", "solved", 50)


async def test_racers_get_the_same_cards_in_other_places_and_may_type_their_calls(club):
    await post(club)
    ann, bo = await start(club, club.ann), await start(club, club.bo)
    mine, theirs = grid_in(ann.board), grid_in(bo.board)
    assert set(mine.cards) == set(theirs.cards)
    assert mine.cards != theirs.cards
    typed = await club.ann.send(club.channel, f"hap {haps_in(ann.board)[0]}")
    assert f"Found: {haps_in(ann.board)[0]}" in ann.text
    assert typed.id in club.env.backend.messages[club.channel.id]
    assert f"Found: {haps_in(ann.board)[0]}" in await press_start(club, club.ann)
    assert len(await club.games_of(club.ann)) == 1


async def test_the_message_stays_where_it_is_and_is_edited_once_for_a_crowd(club):
    await post(club)
    first = race_post(club)
    await club.cy.send(club.channel, "good luck")
    crowd = [club.join(f"Racer{number}") for number in range(17)]
    for person in crowd[:16]:
        await start(club, person)
    assert race_post(club).edited_at is None
    await club.wait(EDIT_WAIT)
    assert race_post(club).content.count("0 of 3 cleared") == 16
    await (await start(club, crowd[16])).clear(1)
    await club.wait(EDIT_WAIT)
    (shown,) = club.posts()
    assert (shown.id, shown.content.count(" of 3 cleared")) == (first.id, 10)
    assert "Racer16 · 1 of 3 cleared\n- Racer0" in shown.content
    assert "And 7 more racers" in shown.content
    assert shown.attachments[0].description.startswith("Lanes: Racer16: 1 of 3 cleared; ")
    await referee(club, "close")
    assert len(await rows_in(race_post(club).attachments[-1])) == 17


async def test_a_run_begun_in_time_is_played_out_and_those_who_stayed_away_come_last(club):
    await post(club, count=2, players=mentions(club.bo, club.cy))
    await (await start(club, club.ann)).clear(10)
    await club.wait(14 * MINUTE)
    bo = await start(club, club.bo)
    await club.wait(2 * MINUTE)
    assert "closes when the last run ends" in race_post(club).content
    assert "has closed" in await press_start(club, club.cy)
    await bo.finish(1)
    rows = race_post(club).content.splitlines()[1:4]
    assert rows[0].startswith("🥇 Bo · **2:02.0**")
    assert rows[1].startswith("🥈 Ann · unfinished · 1 of 2 cleared")
    assert rows[2].endswith("did not play")
    assert (await club.games_of(club.ann))[0]["outcome"] == "finished"


async def test_a_race_that_only_one_started_is_no_win(club):
    await post(club, count=1)
    await run(club, club.ann, 5)
    await club.wait(15 * MINUTE)
    assert "🥇 Ann" in race_post(club).content
    assert "Nobody is ranked" in await ranking(club, "race")


async def test_a_run_outlasts_its_interaction_and_a_short_crash(club):
    await post(club, count=10)
    ann = await start(club, club.ann)
    grid = grid_in(ann.board)
    await club.wait(16 * MINUTE)
    await club.restart()
    assert grid_in((await club.ann.slash(club.channel, "grid")).response) == grid
    assert "Grid 1 took 16:00.0" in said(await ann.clear(0))
    await club.wait(EDIT_WAIT)
    (shown,) = club.posts()
    assert "Ann · 1 of 10 cleared" in shown.content


@pytest.mark.parametrize("by_key", [True, False])
async def test_after_an_outage_the_grid_is_timed_afresh_in_new_places_and_the_run_stays_ranked(club, by_key):
    await post(club, count=2, players=mentions(club.bo))
    await run(club, club.bo, 30)
    ann = await start(club, club.ann)
    await ann.clear(10)
    before = grid_in(ann.board)
    await club.wait(5)
    await club.restart(down_for=40 * MINUTE)
    await (ann.press("1") if by_key else ann.call(wrong_in(ann.board)))
    assert "I was offline" in ann.text
    assert grid_in(ann.board) != before
    assert set(grid_in(ann.board).cards) == set(before.cards)
    await ann.clear(7)
    assert "🥇 Ann · **17.0 s**" in race_post(club).content
    assert said(await referee(club, "entries")).endswith("interrupted")


async def test_deleting_ones_data_removes_the_name_and_gives_no_second_run(club):
    await post(club, count=1)
    await run(club, club.ann, 5)
    await run(club, club.bo, 9)
    await club.delete_data(club.ann)
    await club.wait(EDIT_WAIT)
    assert "Ann" not in race_post(club).content
    assert "You have seen this race's grids" in await press_start(club, club.ann)
    await referee(club, "close")
    assert "🥇 Bo" in race_post(club).content
    assert not any(rows for key, rows in (await club.export(club.ann)).items() if key != "user_id")


async def test_the_limits_are_refused_in_words(club):
    for _ in range(5):
        await post(club)
    assert "5 open races, which is the limit" in said(await post(club))
    with patch.object(queries, "MOST_RACERS", 1):
        assert is_in_play((await start(club, club.ann)).board)
        assert "which is the limit" in await press_start(club, club.bo)
    assert await club.games_of(club.bo) == []


async def test_invitations_can_be_refused_and_notify_once_an_hour(club):
    await club.cy.slash(club.channel, "settings", challenges=False)
    assert "takes no invitations" in said(await post(club, players=mentions(club.cy)))
    assert "“Bo” is none" in said(await post(club, players="Bo"))
    assert club.posts() == []
    for notified in ([club.bo.id], []):
        await post(club, players=mentions(club.bo))
        assert (club.notified(race_post(club)), labels_in(race_post(club))) == (notified, [["Start"]])
