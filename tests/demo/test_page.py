"""The page in Chromium. The tests share one demo, which starts from the first release's demo.db, and one browser."""

import csv
import json
import os
import re
import signal
import sqlite3
import time
from contextlib import closing
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from scripts.demo_page import BROWSER, DESKTOP, PATIENCE, PHONE, Demo, Window, open_browser, open_window
from tests.rig.forking import fork_of
from tests.rig.playing import midday_zone
from triadbot.art.grids import grid_picture
from triadbot.demo.server import GAMES
from triadbot.game.cards import Deck
from triadbot.game.grid import SOLO_HAPS, deal

pytestmark = pytest.mark.skipif(not BROWSER, reason="no Chromium on the PATH; .ci/run installs one")

# Presses buttons of the last message 50 ms apart, whatever the page is doing.
PRESS_QUICKLY = """async (labels) => {
    for (const label of labels) {
        [...document.querySelectorAll("#log button")].findLast((each) => each.textContent === label).click();
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
}"""
# Types the text and presses the key before the demo can answer.
TYPE_AND_PRESS = """(box, [text, key]) => {
    box.value += text;
    box.dispatchEvent(new Event("input"));
    box.dispatchEvent(new KeyboardEvent("keydown", { key }));
}"""
IS_UNCOVERED = """(element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const corners = [[left + 5, top + 5], [right - 5, top + 5], [left + 5, bottom - 5], [right - 5, bottom - 5]];
    return corners.every(([x, y]) => document.elementFromPoint(x, y) === element);
}"""


class ForkedDemo(Demo):
    """A demo that starts quickly, and whose replies a stall does not change. `test_process.py` starts a plain one."""

    zone = midday_zone()

    def start(self):
        self.errors.touch()
        printed = len(self.errors.read_text())
        command = [str(Path(__file__).parents[2] / "bot.py"), "demo", "--no-browser"]
        self._fork = fork_of(command, self.directory, {"TRIADBOT_TIMEZONE": self.zone}, self.errors)
        self._fork.start()
        while not (found := re.search(r"The demo is at (\S+)\n", self.errors.read_text()[printed:])):
            assert self._fork.is_alive(), self.errors.read_text()
            time.sleep(0.05)
        self.url = found[1]

    def stop(self):
        os.kill(self._fork.pid, signal.SIGINT)
        self._fork.join(PATIENCE / 1000)
        self._fork.kill()
        return self._fork.exitcode


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo")
    (home / "data").mkdir()
    with closing(sqlite3.connect(home / "data" / "demo.db")) as db:
        db.executescript(Path(__file__).with_name("first_demo.sql").read_text())
    with ForkedDemo(home) as demo:
        yield demo


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture
def window(demo, browser):
    errors, requests = [], []

    def window(name, size=DESKTOP, place=f"#{GAMES}"):
        opened = open_window(browser, f"{demo.url}?as={name}{place}", size)
        opened.page.context.on("weberror", lambda error: errors.append(error.error))
        opened.page.context.on("request", lambda request: requests.append(request.url))
        return opened

    yield window
    for context in browser.contexts:
        context.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(demo.url)] == []
    assert "Traceback" not in demo.errors.read_text()


def exported_games(window):
    downloads = window.page.locator("a[download]")
    before = downloads.count()
    window.send("/mydata export")
    with window.page.expect_download() as download:
        downloads.nth(before).click()
    return json.loads(download.value.path().read_text())["games"]


def board_places(window):
    board = window.page.get_by_role("article").last
    parts = [window.grid, *board.locator(".button").all()]
    assert all(part.evaluate(IS_UNCOVERED) for part in parts)
    return [part.bounding_box() for part in parts]


def test_on_a_phone_the_board_fits_and_stays_still_and_ten_quick_presses_all_count(window):
    cy = window("Cy", PHONE, place="")
    cy.page.locator("[data-start=practice]").click()
    cy.message("Cy · Practice")
    first, second, *_ = cy.haps()
    places = board_places(cy)
    expect(cy.page.locator("#spoken")).to_contain_text(cy.grid.get_attribute("alt"))

    cy.page.evaluate(PRESS_QUICKLY, [*f"{first}-{second}-{first}".split("-"), "5"])
    expect(cy.button("5")).to_contain_class("primary")
    cy.message("+10")
    assert board_places(cy) == places
    expect(cy.page.locator("#spoken")).to_contain_text(f"{second} is a Hap")
    assert [call["verdict"] == "right" for call in exported_games(cy)[-1]["calls"]] == [True, True, False]


def test_the_keypad_stays_still_while_the_others_chat_and_the_board_moves_below_their_talk(window):
    ivy = window("Ivy", PHONE)
    ivy.send("/practice")
    keypad = ivy.message("Ivy · Practice").locator(".buttons")
    hap, place = ivy.haps()[0], pytest.approx(keypad.bounding_box(), abs=1)

    def switch_the_chat():
        ivy.page.locator("#menu").click()
        ivy.page.get_by_role("switch", name="The others chat").click()
        ivy.page.keyboard.press("Escape")

    ivy.press(hap[0])
    switch_the_chat()
    expect(ivy.page.locator("#newest")).to_contain_text(re.compile("↓ (?!Triad Hunt)"))
    switch_the_chat()
    assert keypad.bounding_box() == place
    ivy.press(*hap.split("-")[1:])
    ivy.message(f"{hap} is a Hap")
    assert keypad.bounding_box() == place


def test_an_admin_gives_and_takes_a_role_and_its_commands_come_and_go_with_it(window):
    host, gus = window("Host"), window("Gus")
    expect(gus.page.get_by_role("combobox", name="Give or take a role")).to_be_hidden()
    host.page.get_by_role("combobox", name="Give or take a role").select_option("Hosts")
    has_role = host.page.get_by_role("checkbox", name="Gus: Hosts")
    has_role.click()
    expect(has_role).to_be_checked()
    gus.send("/referee entries")
    gus.message("used /referee entries")
    has_role.press("Space")
    expect(has_role).not_to_be_checked()
    gus.send("/referee entries")
    expect(gus.status).to_contain_text("Open a window as Host")


def test_the_setup_check_passes(window):
    host = window("Host")
    host.send("/setup check")
    expect(host.page.get_by_text("Press the button.", exact=True)).to_be_in_viewport()
    host.press("Press me")
    host.send("check")
    # On a busy machine, the check of the round trip may rightly fail.
    host.message(re.compile("9 passed|8 passed, 1 failed.*An edit took", re.DOTALL))


def test_three_pictures_go_with_one_command_and_become_a_deck_for_a_finale(window):
    outlines = {
        "png": [(10, 90), (50, 10), (90, 90)],
        "jpeg": [(10, 10), (90, 10), (90, 90), (10, 90)],
        "gif": [(10, 10), (30, 10), (30, 70), (90, 70), (90, 90), (10, 90)],
    }
    files = []
    for kind, outline in outlines.items():
        picture, data = Image.new("RGB", (100, 100), "white"), BytesIO()
        ImageDraw.Draw(picture).polygon(outline, "black")
        picture.save(data, kind)
        files.append({"name": f"my shape.{kind}", "mimeType": f"image/{kind}", "buffer": data.getvalue()})
    host = window("Host")
    host.page.locator("#file").set_input_files([*files, files[0]])
    expect(host.status).to_contain_text("three files at most")
    host.send("/deck save name:Camp shapes:tent,box,boot colours:red,yellow,blue backgrounds:white,grey,black")
    expect(host.message("used /deck save").get_by_role("img")).to_have_attribute("alt", re.compile("boot"))
    host.send("/play format:finale deck:Camp")
    host.message("Camp deck")
    host.press("Ready")
    expect(host.page.get_by_role("img", name=re.compile(r"^1: \w+ (tent|box|boot) on"))).to_be_visible()


def test_a_file_that_is_gone_before_the_browser_reads_it_is_named(window, tmp_path):
    host, file = window("Host"), tmp_path / "grids.txt"
    file.write_text("1: red circle on black")
    chooser = host.page.locator("#file")
    chooser.evaluate("(input) => { input.later = input.onchange; input.onchange = null; }")
    chooser.set_input_files(file)
    file.unlink()
    chooser.evaluate("(input) => { input.later({ target: input }); }")
    expect(host.status).to_contain_text("could not read grids.txt")
    expect(host.page.locator("#held")).to_be_empty()


def test_a_run_is_played_by_keyboard_alone_after_a_refused_command(window):
    di = window("Di", place="")
    keys = di.page.keyboard
    keys.press("Alt+ArrowDown")
    expect(di.box).to_be_focused()
    keys.type("/play level:chess\n")
    expect(di.status).to_contain_text("Choose normal, easy or hard")
    expect(di.box).to_have_value("/play level:chess")

    for typed, offered, key in (("/prac", "/practice", "Enter"), ("de", "deck:", "Tab"), ("fi", "Finale", "Tab")):
        keys.type(typed)
        expect(di.page.locator("#suggestions b")).to_have_text([offered])
        keys.press(key)
    keys.press("Enter")
    di.message("Di · Practice")
    *typed, last = di.haps()
    keys.type("".join(f"hap {hap}\n" for hap in [*typed, last]))
    di.message(f"{last} is a Hap")
    # The first of these reaches the file button.
    keys.press("Shift+Tab")
    keys.press("Shift+Tab")
    expect(di.button("Gyul")).to_be_focused()
    keys.press("Enter")
    di.message(re.compile("Di · .*no penalties.*Finale deck"))


def test_a_key_pressed_before_the_next_suggestions_come_takes_the_one_in_sight_only_if_it_still_fits(window):
    fay = window("Fay")
    fay.box.fill("/practice d")
    expect(fay.page.locator("#suggestions b")).to_have_text(["deck:"])
    fay.box.evaluate(TYPE_AND_PRESS, ["e", "Tab"])
    assert fay.box.input_value() == "/practice deck:"

    fay.box.fill("/sta")
    expect(fay.page.locator("#suggestions b").first).to_have_text("/stats")
    fay.box.evaluate(TYPE_AND_PRESS, ["ts", "Enter"])
    fay.message("used /stats")


def test_posts_stay_text_and_are_edited_deleted_and_marked_unread(window):
    eli, fay = window("Eli"), window("Fay")
    eli.go_to("lounge")
    eli.send("<img src=x onerror=alert(1)> **hello** @Fay")
    expect(fay.channel("lounge").locator(".badge")).to_have_text("1")
    fay.go_to("lounge")
    post = fay.message("<img src=x onerror=alert(1)> hello @Fay")
    expect(post.locator("strong")).to_have_text("hello")
    expect(fay.channel("lounge")).not_to_contain_class("unread")
    expect(post.get_by_role("button")).to_have_count(0)

    eli.message("hello @Fay")
    eli.box.press("ArrowUp")
    expect(eli.box).to_have_value(re.compile(r"\*\* @Fay$"))
    eli.send("goodbye")
    fay.message("goodbye (edited)")
    eli.message("goodbye").get_by_role("button", name="Delete").click()
    expect(fay.page.get_by_role("article")).to_have_count(0)

    fay.send("/setup show")
    expect(fay.status).to_contain_text("Open a window as Host")


def test_a_window_in_korean_gets_its_page_its_lesson_and_its_commands_in_korean(window):
    ivy = window("Ivy", place="")
    with ivy.page.expect_navigation():
        ivy.page.get_by_role("combobox", name="language").select_option("ko")
    expect(ivy.channel("games")).to_be_visible()
    expect(ivy.page.locator("#welcome")).not_to_contain_text(re.compile("[a-z]"))
    ivy.page.locator("[data-start=lesson]").click()
    expect(ivy.message("나에게만 보입니다").locator(".text")).to_contain_text(re.compile("[가-힣]"))
    ivy.box.fill("/review")
    expect(ivy.page.locator("#suggestions")).to_contain_text(re.compile("[가-힣]"))
    ivy.send("/setup show")
    expect(ivy.status).to_contain_text("명령어는")


def test_a_long_help_page_opens_at_its_top_on_a_phone(window):
    di = window("Di", size=PHONE)
    di.send("/help topic:Privacy")
    expect(di.message("What is kept").get_by_text("What is kept")).to_be_in_viewport()
    expect(di.button("All topics")).not_to_be_in_viewport()


def test_a_window_keeps_its_person_and_their_daily_through_a_reload_and_a_restart(demo, window):
    gus, host = window("Gus"), window("Host")
    host.box.fill("/setup schedule channel:daily time:9 timezone:berl")
    host.page.get_by_role("option", name="Berlin").click()
    expect(host.box).to_have_value(re.compile("timezone:Europe/Berlin $"))
    host.send("/setup matches private:true")
    host.message("private thread")
    gus.go_to("daily")
    gus.press("Play", "Start")
    expect(gus.message("Gus · Daily")).to_contain_text("Only you can see this")
    first, *rest = gus.haps()
    host.go_to("daily")
    host.page.reload()
    expect(host.button("Play")).to_be_visible()
    expect(host.grid).to_have_count(0)

    url = demo.url
    assert demo.stop() == 0
    expect(gus.status).to_contain_text("Reconnecting")
    gus.press(*first.split("-"))
    demo.start()
    assert demo.url == url
    gus.message(f"{first} is a Hap")
    gus.page.reload()
    gus.message(f"{first} is a Hap")
    gus.send(f"/hap {', '.join(rest)}")
    gus.send("/gyul")
    # On a busy machine the restart can take long enough to interrupt the run's time.
    gus.message("Gyul! Solved")

    # The demo chose where matches go only once, so the host's own choice has lasted.
    host.send("/setup show")
    expect(host.message("used /setup show")).to_contain_text("private thread")
    host.send("/setup matches forum:#matches")
    host.message(re.compile(r"used /setup matches.*#matches"))


def test_two_windows_play_a_death_match_in_a_forum_post_and_keep_their_old_history(window):
    ann, host = window("Ann", place=""), window("Host")
    with ann.page.context.expect_page() as opened:
        ann.page.get_by_role("button", name="Death Match").click()
    bo = Window(opened.value)
    bo.page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    bo.message("Death Match")
    bo.press("Decline")
    ann.message("declined")

    # A full match has half a minute of breaks, so the host sets one of a single round, on a grid from a file.
    grid = deal(Deck.DEATHMATCH, SOLO_HAPS, Random(1))
    cards = grid_picture(grid).alt
    host.send("/rules save name:short base:deathmatch rounds:1 seconds:300")
    host.message("used /rules save")
    host.box.fill("/referee start first:Ann second:Bo rules:short fil")
    with host.page.expect_file_chooser() as picker:
        host.page.get_by_role("option", name="file:").click()
    file = {"name": "a b.txt", "mimeType": "text/plain", "buffer": cards.replace("; ", "\n").encode()}
    picker.value.set_files([file, file | {"buffer": b"no grid"}])
    expect(host.box).to_have_value(re.compile("file:a b.txt $"))
    host.page.get_by_role("button", name="Remove 2-a b.txt").click()
    host.box.press("Enter")
    for player in (ann, bo):
        expect(player.page.locator("#title")).to_contain_text("Ann vs Bo")
        expect(player.channel("lounge")).to_be_attached()
        player.press("Ready")
    expect(ann.grid).to_have_attribute("alt", cards)
    expect(ann.channel("lounge")).not_to_be_attached()
    expect(host.channel("lounge")).to_be_attached()

    ann.send(f"gyul {ann.haps()[0]}")
    bo.message("@Bo, list every Hap")
    bo.press("Answer")
    form = bo.page.get_by_role("dialog").get_by_role("textbox")
    form.fill(", ".join(bo.haps()))
    board_places(bo)
    form.press("Enter")
    ann.message("Bo wins")
    expect(ann.channel("lounge")).to_be_attached()
    ann.go_to("matches")
    expect(ann.page.locator("#forum a")).to_contain_text(["Ann vs Bo"])

    for player, outcome in ((ann, "lost"), (bo, "won")):
        player.go_to("Triad Hunt")
        games = [(game["format"], game["outcome"]) for game in exported_games(player)]
        assert games == [("practice", "solved"), ("deathmatch", outcome)]


def test_one_person_holds_a_tournament_and_downloads_its_standings(window):
    host = window("Host")
    host.send("/tournament create name:Cup")
    host.send("who is in?")
    joiner = window("Eli", PHONE)
    joiner.message("who is in?")
    joiner.press("Join")
    joiner.message("1 entrant")
    # The post has grown by a line, and the log must still follow the newest message.
    host.send("one more, and we start")
    expect(joiner.message("one more, and we start")).to_be_in_viewport(ratio=0.9)
    joiner.page.close()
    for command in ("add Fay", "start"):
        host.send(f"/tournament {command}")
    host.go_to("Cup, table 1")
    with host.page.context.expect_page() as opened:
        host.page.get_by_role("link", name="Eli", exact=True).click()
    eli = Window(opened.value)
    expect(eli.page.locator("#title")).to_contain_text("Cup, table 1")
    expect(eli.button("Ready")).to_be_visible()
    eli.send("/resign")

    host.go_to("games")
    host.message("Fay is the champion")
    host.send("/tournament export")
    with host.page.expect_download() as download:
        host.page.get_by_role("link", name="standings.csv").click()
    assert download.value.suggested_filename == "standings.csv"
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == ["Fay", "Eli"]


def win_the_first_round(players, thread):
    """Has whoever starts find every Hap, and returns the score that this makes and the Haps."""
    for player in players.values():
        player.go_to(thread)
        player.press("Ready")
    name = re.search(r"@(\w+), your turn", player.message("your turn").inner_text())[1]
    haps = player.haps()
    players[name].send(f"/hap {' '.join(haps)} gyul")
    return re.compile(f"{len(haps) + 3} : 0|0 : {len(haps) + 3}"), haps


def test_someone_who_is_not_playing_follows_a_private_match_and_a_tournament(window):
    host, cy = window("Host"), window("Cy", PHONE)
    players = {name: window(name) for name in ("Di", "Gus")}
    host.send("/setup matches private:true")
    host.message(re.compile(r"used /setup matches.*private thread"))
    host.send("/rules save name:slow base:show rounds:2 seconds:300")
    host.message(re.compile(r"used /rules save.*slow"))

    host.send("/referee start first:Di second:Gus rules:slow")
    score, haps = win_the_first_round(players, "Di vs Gus")
    broadcast = cy.message("Round 2 is in play")
    expect(broadcast).to_contain_text(score)
    expect(broadcast).to_contain_text(", ".join(haps))
    expect(broadcast.get_by_role("img", name="Answers to round 1")).to_be_visible()
    players["Di"].message(re.compile("Round 2 of 2.*your turn", re.DOTALL))
    expect(cy.page.get_by_alt_text(players["Di"].grid.get_attribute("alt"))).to_have_count(0)
    expect(cy.channel("Di vs Gus")).not_to_be_attached()
    players["Di"].send("/resign")
    cy.message("Gus wins")

    for command in ("create name:Open rules:slow", "add Di", "add Gus", "start"):
        host.send(f"/tournament {command}")
    score, _ = win_the_first_round(players, "Open, table 1")
    expect(cy.message("used /tournament create")).to_contain_text(score)
    expect(cy.channel("Open, table 1")).not_to_be_attached()
    players["Gus"].send("/resign")
    cy.message("Di is the champion")
    host.send("/setup matches forum:#matches")
    host.message(re.compile(r"used /setup matches.*#matches"))
