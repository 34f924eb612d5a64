import re
from itertools import combinations
from random import Random

from tests.club import said
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.game.actions import Action, Kind
from triadbot.game.cards import Deck
from triadbot.game.codes import grid_code
from triadbot.game.grid import SOLO_HAPS, Grid, deal, write_trio
from triadbot.play.judging import Request
from triadbot.store.records import Player

HOUR = 3600
GRIDS = [deal(Deck.CLASSIC, SOLO_HAPS, Random(seed)) for seed in range(6)]
NO_HAPS = deal(Deck.CLASSIC, range(1), Random(1))
HAP, SECOND_HAP = map(write_trio, GRIDS[0].haps[:2])


def codes(*grids):
    return " ".join(map(grid_code, grids))


def as_file(*grids):
    return "grids.txt", "\n\n".join("\n".join(grid.lines()) for grid in grids).encode()


async def referee(club, command, person=None, channel=None, **options):
    return await (person or club.host).slash(channel or club.channel, f"referee {command}", **options)


async def host(club, channel=None, **options):
    """Has the host open a puzzle, and returns the puzzle's post."""
    await referee(club, "puzzle", channel=channel, **{"grids": codes(GRIDS[0]), **options})
    return club.last(channel)


async def answer(club, person, cards=HAP, channel=None, **options):
    return said(await person.slash(channel or club.channel, "answer", **{"grid": 1, "cards": cards, **options}))


async def log_text(club, **options):
    return (await (await referee(club, "log", **options)).response.attachments[-1].read()).decode()


def number_in(post):
    return int(re.search(r"Game (\d+)", post.content)[1])


async def test_only_the_host_sees_the_answers_and_the_post_is_no_response_to_their_command(club):
    grids = [*GRIDS[:4], NO_HAPS]
    result = await referee(club, "puzzle", grids=codes(*grids[:2]), file=as_file(*grids[2:]), title="Week *3* @here")
    assert result.ephemeral
    assert HAP in said(result)
    assert "Grid 5: no Haps" in said(result)
    assert not is_in_play(result.response)
    post = club.posts()[0]
    assert list(map(grid_in, club.posts())) == grids
    assert post.interaction_metadata is None
    assert post.content.startswith("## Week \\*3\\* @\u200bhere\n")
    assert not re.search(r"\d-\d-\d", post.content)

    form = await club.ann.click(post, label="Answer")
    assert len(form.modal["components"]) == 5
    assert f"Grid 5: {HAP}" in said(await club.ann.submit_modal(form, {"1": HAP, "2": "", "3": "", "4": "", "5": HAP}))


async def test_with_no_grids_three_are_dealt(club):
    result = await referee(club, "puzzle")
    assert [len(each.attachments) for each in club.posts()] == [1] * 3
    assert ", ".join(haps_in(club.last())) in said(result)


async def test_the_deadline_and_penalty_hold_over_days_and_a_crash(club):
    post = await host(club, hours=72, penalty=3)
    assert "wrong **−3**" in post.content
    await answer(club, club.ann, f"{HAP}, {wrong_in(post)}")
    await club.restart(down_for=48 * HOUR)
    await club.wait(24 * HOUR - 10)
    assert "seen its answers" in await answer(club, club.host)
    await answer(club, club.bo)
    assert club.last().id == post.id
    await club.wait(11)
    assert "🥇 Bo · **1**\n🥈 Ann · **−2**" in club.last().content
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="puzzle"))


async def test_equal_scores_go_by_the_last_real_change(club):
    await host(club)
    for person, cards in ((club.ann, SECOND_HAP), (club.bo, HAP), (club.cy, HAP), (club.ann, HAP), (club.bo, HAP)):
        await club.wait(1)
        await answer(club, person, cards)
    await referee(club, "close")
    assert "🥇 Bo · **1**\n🥈 Cy · **1**\n🥉 Ann · **1**" in club.last().content
    assert "no open puzzle" in said(await referee(club, "close"))


async def test_a_grid_of_twelve_cards_takes_its_own_numbers(club):
    grid = deal(Deck.DEATHMATCH, SOLO_HAPS, Random(1))
    await host(club, grids=codes(grid))
    assert "Grid 1: 4-7-12" in await answer(club, club.ann, "4 7 12")
    assert "only 1 grid" in await answer(club, club.ann, grid=2)


async def test_the_fullest_grids_and_a_crowd_still_fit_in_their_messages(club):
    fullest = Grid.from_indexes(Deck.DEATHMATCH, [27, 28, 29, *range(9)])
    post = await host(club, grids=codes(*[fullest] * 5), title="*" * 80)
    many = ", ".join(map(write_trio, list(combinations(range(1, 13), 3))[-45:]))
    form = await club.ann.click(post, label="Answer")
    assert "left out" in said(await club.ann.submit_modal(form, dict.fromkeys("12345", many)))
    (game,) = club.parts.games.live
    for user_id in range(1, 41):
        listed = Action(Kind.ANSWER, game.record.started_at, trios=fullest.haps, number=1)
        with club.as_the_bot():
            await club.parts.games.act(game, Request([listed], Player(user_id, "_" * 32)))
    await club.env.settle()
    (file,) = (await referee(club, "entries")).response.attachments
    assert len((await file.read()).splitlines()) == 1 + 41
    await referee(club, "close")
    assert club.last().content.endswith(f"Game {game.id}")
    assert "more. Review" in club.last().content


async def test_a_grid_with_no_hap_can_be_revealed_and_reviewed(club):
    await host(club, grids=codes(NO_HAPS), penalty=0)
    await answer(club, club.ann)
    await referee(club, "close")
    assert "Grid 1: no Haps\n**Ranking**, out of 0\n🥇 Ann · **0**" in club.last().content
    assert f"❌ {HAP}" in said(await club.ann.click(club.last(), label="Review"))


async def test_bad_grids_are_refused_in_private_and_the_members_puzzle_stays(club):
    await club.ann.slash(club.channel, "puzzle")
    post = club.last()
    for cause, options in {
        "at most 5 grids": {"grids": codes(*GRIDS)},
        "one deck": {"grids": codes(GRIDS[0], deal(Deck.FINALE, SOLO_HAPS, Random(1)))},
        "code": {"grids": "nonsense"},
        "64": {"file": ("grids.txt", b"x" * (64 * 1024 + 1))},
        "text": {"file": ("grids.txt", b"\x89PNG\r\n")},
    }.items():
        result = await referee(club, "puzzle", **options)
        assert result.ephemeral
        assert cause in said(result)
        assert club.last().id == post.id


async def test_it_takes_the_place_of_a_members_puzzle_but_never_of_another_hosts(club):
    await club.ann.slash(club.channel, "puzzle")
    post = await host(club)
    assert ["The puzzle's answers" in each.content for each in club.posts()] == [True, False]
    assert "`/referee close`" in said(await referee(club, "puzzle"))
    assert grid_in((await club.ann.slash(club.channel, "puzzle")).response) == grid_in(post)


async def test_a_scheduled_puzzle_does_not_reveal_a_hosts(club):
    await club.host.slash(club.channel, "setup schedule", channel=club.channel, time="09:00", post="puzzle")
    post = await host(club, hours=72)
    await club.wait(25 * HOUR)
    await club.sweep()
    assert club.last().id == post.id


async def test_a_host_cannot_enter_even_after_deleting_their_data(club):
    post = await host(club)
    assert "can't enter" in said(await club.host.click(post, label="Answer"))
    await club.delete_data(club.host)
    await club.restart()
    assert "can't enter" in await answer(club, club.host)
    await referee(club, "close")
    assert (await club.export(club.host))["puzzle_hosts"] == []


async def test_only_holders_of_the_role_may_answer_from_anywhere(club):
    role = club.guild.create_role("Entrants")
    dee = club.guild.add_member(club.env.create_user("Dee"), roles=[role])
    post, room = await host(club, role=role), club.guild.create_text_channel("room")
    assert f"<@&{role.id}>" in post.content
    assert club.notified(post) == []
    assert "only for holders" in said(await club.ann.click(post, label="Answer"))
    for channel in (club.channel, room):
        assert "only for holders" in await answer(club, club.ann, channel=channel)
    assert f"<#{club.channel.id}>\nGrid 1: {HAP}" in await answer(club, dee, channel=room)


async def test_nobody_reaches_a_puzzle_that_they_cannot_see(club):
    hidden = club.guild.create_text_channel("hidden")
    club.overwrite(hidden, club.ann, deny=1024)
    number = number_in(await host(club, hidden))
    other = club.env.create_guild("Other")
    stranger, theirs = club.join("Stranger", other), other.create_text_channel("general")
    await club.env.settle()
    for options in ({}, {"game": number}):
        assert "no puzzle" in await answer(club, club.ann, **options)
        assert "no puzzle" in await answer(club, stranger, channel=theirs, **options)
    assert "saved" in await answer(club, club.bo)


async def test_with_several_puzzles_open_the_entrant_chooses(club):
    league, room = (club.guild.create_text_channel(name) for name in ("league", "room"))
    await club.ann.slash(club.channel, "puzzle")
    number = number_in(await host(club, league))
    asked = await club.bo.slash(room, "answer", grid=1, cards=HAP)
    assert "nothing was saved" in said(asked)
    assert await club.games_of(club.bo) == []
    form = await club.bo.click(asked.response, label=f"Game {number}")
    assert HAP in said(await club.bo.submit_modal(form, {"1": HAP}))
    assert SECOND_HAP in await answer(club, club.bo, SECOND_HAP, room, game=number)
    assert [game["id"] for game in await club.games_of(club.bo)] == [number]


async def test_entries_and_the_log_tell_who_and_when_but_nothing_of_what_until_the_reveal(club):
    post = await host(club)
    assert "Nobody has answered" in said(await referee(club, "entries"))
    for person in (club.ann, club.bo):
        await answer(club, person, f"{HAP}, {wrong_in(post)}")
    await club.host.slash(club.channel, "setup exclude", player=club.bo)
    entries, log = await referee(club, "entries"), await log_text(club)
    assert entries.ephemeral
    assert re.findall(r"- (\w+) · <t:\d+:f>", said(entries)) == ["Ann"]
    assert "Ann answer" in log
    assert not re.search(r"\b\d-\d-\d\b", said(entries) + log)

    await referee(club, "close")
    log = await log_text(club)
    assert f"Ann answer grid 1: {HAP} [right] {wrong_in(post)} [wrong]" in log
    assert "referee Host: close" in log
    assert log.endswith("\n1. Ann: 0\n")
    assert "Bo" not in log + club.last().content


async def test_a_puzzle_voided_in_play_gives_no_hap_away(club):
    post = await host(club)
    await answer(club, club.ann)
    await referee(club, "void")
    assert "voided" in club.last().content
    assert not club.last().attachments
    assert HAP not in club.last().content + await log_text(club)
    assert post.id not in [each.id for each in club.posts()]
    assert [game["outcome"] for game in await club.games_of(club.ann)] == ["void"]


async def test_voiding_a_revealed_puzzle_takes_back_exactly_what_it_gave(club):
    async def play():
        hap = haps_in((await club.ann.slash(club.channel, "puzzle")).response)[0]
        for person in (club.ann, club.bo):
            await answer(club, person, hap)
        await referee(club, "close")

    await play()
    await club.host.slash(club.channel, "setup exclude", player=club.bo)
    await play()
    await club.host.slash(club.channel, "setup exclude", player=club.bo, excluded=False)
    number = number_in(club.last())
    await club.restart()
    await referee(club, "void", channel=club.guild.create_text_channel("staff"), game=number)
    assert "voided" in club.last().content
    ranking = said(await club.cy.slash(club.channel, "leaderboard", board="puzzle"))
    assert ranking.count("**1** from 1 puzzle") == 2


async def test_a_referee_chooses_between_a_match_and_a_puzzle_in_one_channel(club):
    await club.host.slash(club.channel, "setup matches", threads=False)
    await club.match(ready=False)
    number = number_in(await host(club, title="Week 3"))
    asked = await referee(club, "void")
    assert "Week 3" in said(asked)
    await club.host.click(asked.response, label=f"Game {number}")
    assert "voided **Week 3**" in club.last().content
    assert [game["outcome"] for game in await club.games_of(club.ann)] == ["playing"]


async def test_void_does_not_guess_between_a_puzzle_and_a_match_that_waits_for_its_time(club):
    await club.host.slash(club.channel, "setup matches", threads=False)
    await referee(club, "start", first=club.ann, second=club.bo, at="in 2 hours")
    post = await host(club)
    assert f"give {number_in(post)} as `game`" in said(await referee(club, "void"))
    assert club.last().id == post.id


async def test_a_referee_who_has_entered_cannot_close_or_void_it(club):
    await host(club)
    rival = club.join("Rival", manage_threads=True)
    await answer(club, rival)
    for command in ("close", "void", "log"):
        assert "that you have entered" in said(await referee(club, command, rival))


async def test_the_commands_need_manage_threads(club):
    post = await host(club)
    for group in await club.env.bot.tree.fetch_commands():
        club.guild.set_command_permissions(group, {club.ann: True})
    for command in ("puzzle", "entries", "close", "export"):
        assert "Manage Threads" in said(await referee(club, command, club.ann))
    assert club.last().id == post.id
