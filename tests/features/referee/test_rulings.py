"""A ruling must hit the match, and the round, that the referee means."""

import discord

from tests.club import labels_in, said


async def with_a_rematch(club):
    table = await club.match()
    await club.bo.slash(table.channel, "resign")
    await club.bo.click((await club.ann.click(table.last, label="Rematch")).response, label="Accept")
    return table, [game["id"] for game in await club.games_of(club.ann)]


async def outcomes(club):
    return [game["outcome"] for game in await club.games_of(club.ann)]


async def test_after_a_rematch_the_referee_is_asked_which_match_is_meant(club):
    table, (disputed, rematch) = await with_a_rematch(club)
    assert any(f"Game {disputed}" in each.content for each in club.posts(table.channel))
    asked = await club.host.slash(table.channel, "referee void")
    assert (asked.ephemeral, labels_in(asked.response)) == (True, [[f"Game {rematch}", f"Game {disputed}"]])
    assert await outcomes(club) == ["won", "playing"]
    await club.host.click(asked.response, label=f"Game {disputed}")
    assert await outcomes(club) == ["void", "playing"]
    assert "Host voided" in table.last.content
    await club.host.slash(table.channel, "referee pause")
    assert "paused" in table.last.content


async def test_a_number_reaches_a_match_from_anywhere_in_its_server_and_is_offered(club):
    table, (disputed, rematch) = await with_a_rematch(club)
    offered = await club.host.autocomplete(club.channel, "referee void", "game", "")
    assert [(each["value"], "Ann against Bo" in each["name"]) for each in offered] == [
        (rematch, True),
        (disputed, True),
    ]

    other = club.env.create_guild("Other")
    stranger, hall = club.join("Dee", other, manage_threads=True), other.create_text_channel("hall")
    assert await stranger.autocomplete(hall, "referee void", "game", "") == []
    assert "no game with that" in said(await stranger.slash(hall, "referee void", game=disputed))
    assert "not in game" in said(await club.host.slash(club.channel, "referee void", game=disputed, player=club.cy))
    junior, lounge = club.join("Eve"), club.guild.create_text_channel("lounge")
    club.overwrite(lounge, junior, allow=discord.Permissions(manage_threads=True).value)
    assert "where that game was played" in said(await junior.slash(lounge, "referee log", game=disputed))

    assert (await club.host.slash(club.channel, "referee void", game=disputed)).ephemeral
    assert (await outcomes(club), "voided" in table.last.content) == (["void", "playing"], True)


async def test_a_second_replay_names_its_round_and_waits_to_be_confirmed(club):
    table = await club.match(format="deathmatch")
    for _ in range(3):
        await table.win_list_round(club.ann)
    await club.host.slash(table.channel, "referee replay")
    assert "took back round 3" in table.last.content
    asked, twice = [(await club.host.slash(table.channel, "referee replay")).response for _ in range(2)]
    assert (await club.games_of(club.ann))[0]["score"] == 2
    await club.host.click(asked, label="Replay round 2")
    assert "no longer the last round" in said(await club.host.click(twice, label="Replay round 2"))
    assert (await club.games_of(club.ann))[0]["score"] == 1


async def test_the_log_counts_only_finished_rounds_and_names_the_referee(club):
    table = await club.match(format="deathmatch")
    for _ in range(2):
        await table.win_list_round(club.ann)
    await club.host.slash(table.channel, "referee replay")
    await club.wait(6.01)
    await club.host.slash(table.channel, "referee award", player=club.bo)
    result = await club.host.slash(table.channel, "referee log")
    log = (await result.response.attachments[-1].read()).decode()
    assert "1 finished round." in said(result)
    for words in (
        "referee Host: replay round 2",
        "referee Host: Bo award",
        "Round taken back",
        "Round 2, not finished",
    ):
        assert words in log


async def test_with_no_preparation_the_rooms_are_locked_from_the_start(club):
    room = club.guild.create_text_channel("allies")
    await club.host.slash(club.channel, "setup room", channel=room)
    await club.match(ready=False, format="deathmatch", prep=0)
    assert {club.ann.id, club.bo.id} <= club.overwrites(room).keys()


async def test_a_puzzle_is_offered_only_to_the_commands_that_take_one(club):
    await club.ann.slash(club.channel, "puzzle")
    await club.host.slash(club.channel, "referee puzzle")
    for command in ("referee log", "referee void"):
        offered = [each["name"] for each in await club.host.autocomplete(club.channel, command, "game", "")]
        assert offered == ["2 · in play · Puzzle", "1 · 2026-01-01 · Puzzle"]
    assert await club.host.autocomplete(club.channel, "referee pause", "game", "") == []
