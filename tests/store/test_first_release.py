"""What the first release stored keeps its result, and the buttons that it posted still work."""

import logging
import sqlite3
from contextlib import closing

import pytest

from tests.club import said
from tests.rig.reading import grid_in, haps_in
from tests.store.first_release import KEPT, THEN, open_old_club
from tests.store.test_versions import replays_as_stored, within
from triadbot.store import games

RESULTS = "SELECT game_id, seat, outcome, score, millis, ranked FROM seats WHERE outcome IS NOT NULL"


def kept_rows(query):
    with closing(sqlite3.connect(f"{(KEPT / 'games.db').as_uri()}?immutable=1", uri=True)) as db:
        return db.execute(query).fetchall()


@pytest.fixture
async def club(home, caplog, monkeypatch):
    monkeypatch.setenv("TRIADBOT_DATABASE", "old.db")
    async with open_old_club(home / "old.db") as club:
        yield club
    records = caplog.get_records("setup") + caplog.get_records("call")
    assert [record.getMessage() for record in records if record.levelno >= logging.ERROR] == []


def test_the_recording_holds_every_kind_of_action_and_of_id():
    assert len(kept_rows("SELECT DISTINCT kind FROM actions")) == 25
    rows = [row for message in THEN["messages"].values() for row in message["components"]]
    with_ids = [*(key for row in rows for key in row["components"]), *THEN["forms"].values()]
    assert {each["custom_id"].split(":")[0] for each in with_ids} == set(THEN["routes"])


async def test_every_game_keeps_its_verdicts_and_results_and_every_person_their_export(club):
    for name, then in THEN["exports"].items():
        now = await club.export(club.people[name])
        for old_game, game in zip(then["games"], now["games"], strict=True):
            assert within(old_game, game), (old_game, game)
        assert [key for key in then if not within(then[key], now[key])] == []

    records = await club.parts.db.read(games.load_many, [game_id for (game_id,) in kept_rows("SELECT id FROM games")])
    results = {record.id: replays_as_stored(record).results() for record in records}
    for game_id, seat, *then in kept_rows(RESULTS):
        result = results[game_id][seat]
        assert [result.outcome, result.score, result.millis, result.ranked] == then, game_id


async def test_solo_and_channel_games_go_on_from_their_old_keypads(club):
    for case, person in {"live practice": club.bo, "live daily": club.cy, "live hunt": club.ann}.items():
        haps = haps_in(club.then[case])
        for label in [*"-".join(haps).split("-"), "Gyul"]:
            await club.press(person, case, label)
        game = await club.game(person, case)
        assert [call["verdict"] for call in game["calls"]] == ["right"] * (len(haps) + 1)
        assert game["outcome"] in ("solved", "finished")

    copy = await club.press(club.cy, "live puzzle", "Colour-blind")
    assert copy.ephemeral
    assert grid_in(copy.followups[-1]) == grid_in(club.then["live puzzle"], 2)
    hap = haps_in(club.then["live puzzle"], 1)[0]
    await club.submit_old_form(club.bo, "live puzzle", "puzzle", {"2": hap})
    assert [(call["grid"], call["cards"]) for call in (await club.game(club.bo, "live puzzle"))["calls"]] == [
        (2, [hap])
    ]


async def test_matches_go_on_from_their_old_keypads(club):
    for case in ("live show", "live finale", "live against the AI"):
        player, haps = club.on_turn(case), haps_in(club.then[case])
        for label in haps[0].split("-") if haps else ["Gyul"]:
            await club.press(player, case, label)
        assert (await club.game(player, case))["score"] == (1 if haps else 3)
    await club.press(club.ann, "live show", "Pass")
    assert (await club.game(club.ann, "live show"))["calls"][-1]["verdict"] == "passed"

    await club.submit_old_form(club.cy, "live chance", "list", {"1": ", ".join(haps_in(club.then["live chance"]))})
    assert (await club.game(club.cy, "live chance"))["score"] == 1
    await club.press(club.ann, "live deathmatch", "Gyul")
    await club.wait(1.01)
    await club.ann.slash(club.where("live deathmatch"), "hap", cards=", ".join(haps_in(club.then["live deathmatch"])))
    game = await club.game(club.ann, "live deathmatch")
    assert (game["score"], game["opponent_score"]) == (1, 1)

    for player in (club.ann, club.bo):
        await club.press(player, "live ready", "Ready")
    await club.wait(0.01)
    assert (await club.game(club.bo, "live ready"))["rounds"] == 1


async def test_a_button_that_is_no_longer_known_says_so(club):
    for person, message, label in ((club.cy, "challenge", "Accept"), (club.ann, "drill", "1")):
        assert "no longer does anything" in said(await club.press(person, message, label))


async def test_old_buttons_start_games(club):
    for person, message, label, started in (
        (club.ann, "practice result", "Play again", ("practice", "finale")),
        (club.ann, "lesson's end", "Play the AI", ("show", "classic")),
        (club.bo, "daily post", "Play", ("daily", "classic")),
    ):
        before = len(await club.games_of(person))
        await club.press(person, message, label)
        assert [(game["format"], game["deck"]) for game in (await club.games_of(person))[before:]] == [started]
    assert "Hunt" in said(await club.press(club.cy, "hunt result", "New hunt"))
    rematch = said(await club.press(club.bo, "match result", "Rematch"))
    assert club.ann.mention in rematch
    assert "20 s" in rematch


async def test_old_buttons_turn_pages(club):
    for person, message, label, expected in (
        (club.ann, "match result", "Review", "Round 1 of 3"),
        (club.ann, "review", "Next", "Round 2 of 3"),
        (club.ann, "review", "Drill", "1 of 10"),
        (club.ann, "help", "Privacy", "/mydata"),
        (club.ann, "help", "First lesson", "step 1 of"),
        (club.ann, "lesson", "Next", "step 2 of"),
        (club.ann, "ranking", "All time", "Bo"),
        (club.ann, "daily result", "Share here", "Daily #2"),
        (club.host, "schedule", "Post now", "Posted in"),
        (club.ann, "deletion", "Keep", "Nothing was deleted"),
    ):
        assert expected in said(await club.press(person, message, label)), (message, label)
    await club.press(club.ann, "deletion", "Delete")
    assert await club.games_of(club.ann) == []
