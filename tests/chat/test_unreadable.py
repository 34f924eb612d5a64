"""A game whose rows are damaged stops nothing else."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.club import said
from tests.rig.reading import is_in_play
from triadbot.cli.main import run_command


def damage(home, *statements):
    with closing(sqlite3.connect(home / "data" / "triadbot.db")) as db, db:
        for statement in statements:
            db.execute(statement)


async def doctor(capsys):
    await asyncio.to_thread(run_command, ["doctor"], None)
    return capsys.readouterr().out


async def test_each_kind_of_damage_sets_aside_its_own_game_alone(club, home, caplog, capsys):
    faults = [
        "UPDATE games SET numbers = '{' WHERE id = 1",
        "UPDATE games SET format = 'chess' WHERE id = 2",
        "UPDATE actions SET kind = 'dance' WHERE game_id = 3 AND seq = 1",
        "UPDATE actions SET grids = '1 2 x' WHERE game_id = 4 AND seq = 3",
        "UPDATE actions SET seat = 0 WHERE game_id = 5 AND kind = 'ready'",
        "DELETE FROM actions WHERE game_id = 6",
        "DELETE FROM seats WHERE game_id = 7 AND seat = 1",
    ]
    *_, sound = [await club.match() for _ in range(len(faults) + 1)]
    damage(home, *faults)
    before = await doctor(capsys)
    await club.restart()
    after = await doctor(capsys)

    for number in range(1, len(faults) + 1):
        assert f"Game {number} can't be read, and is set aside" in caplog.text
        assert f"Game {number} can't be read" in before
        assert f"Game {number} was set aside" in after
    assert "sound" not in before + after
    assert "Game 8" not in before + after
    await sound.command(sound.on_turn, "pass")
    games = await club.games_of(club.ann)
    assert [game["outcome"] for game in games] == ["abandoned"] * len(faults) + ["playing"]
    assert "passed" in sound.last.content
    assert [each["kind"] for each in games[0]["unreadable"]][-1] == "ready"


async def test_its_players_are_told_unless_it_is_private_and_get_their_rooms_and_their_daily_back(club, home):
    room = club.guild.create_text_channel("allies")
    await club.host.slash(club.channel, "setup room", channel=room)
    table = await club.match(format="deathmatch")
    old_board = table.last
    await club.start(club.ann, "daily")
    assert club.ann.id in club.overwrites(room)
    damage(home, "UPDATE games SET numbers = 'null'")
    before = len(club.posts())
    await club.restart()

    assert table.last.content.startswith("Game 1 can't go on")
    assert club.notified(table.last) == sorted([club.ann.id, club.bo.id])
    assert len(club.posts()) == before
    assert club.ann.id not in club.overwrites(room)
    assert is_in_play((await club.start(club.ann, "daily")).response)
    assert (await club.ann.click(old_board, label="Gyul")).ephemeral


@pytest.mark.parametrize("fault", ["UPDATE actions SET trios = 'x'", "UPDATE actions SET kind = 'ready'"])
async def test_a_damaged_finished_game_spoils_no_export_stats_or_review(club, home, fault):
    for _ in range(2):
        await club.solve(club.ann, seconds=4)
    damage(home, f"{fault} WHERE game_id = 2 AND kind = 'hap'")
    await club.restart()
    games = await club.games_of(club.ann)
    assert [(game["seconds"], "unreadable" in game) for game in games] == [(4, False), (4, True)]
    assert games[0].keys() <= games[1].keys()
    assert "Practice" in said(await club.ann.slash(club.channel, "stats"))
    assert "Review" in said(await club.ann.slash(club.channel, "review"))


@pytest.mark.parametrize("finished", [False, True])
@pytest.mark.parametrize(
    "fault", ["UPDATE games SET numbers = '{' WHERE id = 1", "DELETE FROM seats WHERE game_id = 1 AND seat = 1"]
)
async def test_a_referee_can_still_find_the_other_games(club, home, fault, finished):
    damaged, _ = await club.match(), await club.match()
    if finished:
        await club.bo.slash(damaged.channel, "resign")
    damage(home, fault)
    await club.restart()
    offered = await club.host.autocomplete(club.channel, "referee log", "game", "")
    assert [int(each["value"]) for each in offered] == [2]
    assert "There is no match here" in said(await club.host.slash(damaged.channel, "referee void"))
    assert (await club.host.slash(club.channel, "referee export")).response.attachments
