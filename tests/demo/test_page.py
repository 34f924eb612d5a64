import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from scripts.demo_page import BROWSER, open_demo

pytestmark = pytest.mark.skipif(not BROWSER, reason="no Chromium on the PATH; .ci/run installs one")


@pytest.fixture
def demo(home):
    with open_demo(home) as page:
        yield page


def outcomes(home):
    with closing(sqlite3.connect(home / "data" / "demo.db")) as db:
        query = "SELECT format, deck, outcome FROM games JOIN seats ON id = game_id ORDER BY id, seat"
        return db.execute(query).fetchall()


def test_a_run_on_each_deck_is_played_and_stored(demo, home):
    for deck in ("Classic", "Finale", "Death Match"):
        demo.run("practice", deck=deck)
        first, *rest = demo.haps()
        for number in first.split("-"):
            demo.press(number)
        demo.type(f"hap {', '.join(rest)}")
        demo.press("Gyul")
        demo.message(f"{deck} deck · no penalties")
    assert outcomes(home) == [("practice", deck, "solved") for deck in ("classic", "finale", "deathmatch")]


def test_two_players_take_turns_on_a_clock_that_runs_in_real_time(demo, home):
    demo.run("challenge", opponent="Bo")
    demo.view_as("Bo")
    demo.press("Accept")
    demo.press("Ready")
    demo.view_as("Ann")
    demo.press("Ready")
    demo.message("ran out of time")
    demo.run("resign")
    demo.message("Bo wins")
    assert outcomes(home) == [("show", "classic", "lost"), ("show", "classic", "won")]


def test_an_admin_schedules_all_three_posts_and_two_players_take_part_in_each(demo, home):
    soon = datetime.now(UTC) + timedelta(seconds=85)
    for post in ("Daily", "Open hunt", "Three-grid puzzle"):
        demo.run("setup schedule", channel="game", time=f"{soon:%H:%M}", post=post)
    for words in ("Write down every Hap", "Anyone may call", "You get one attempt"):
        demo.message(words, within=120_000)
    for name in ("Ann", "Bo"):
        demo.view_as(name)
        demo.type("hap 1 2 3")
        demo.run("answer", grid="1", cards="1 2 3")
        demo.press("Play")
        demo.type(" ".join([*demo.haps(), "gyul"]))
        demo.message(re.compile(f"{name} solved Daily"))
    assert sorted(format_ for format_, *_ in outcomes(home)) == ["daily"] * 2 + ["hunt"] * 2 + ["puzzle"] * 2
