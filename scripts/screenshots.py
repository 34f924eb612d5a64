"""Makes the pictures in docs/images: `python -m scripts.screenshots`. It needs Chromium and an emoji font."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw
from playwright.sync_api import Browser

from scripts.demo_page import PHONE, Demo, Window, open_browser, open_window
from triadbot.art.grids import grid_picture
from triadbot.game.cards import Deck
from triadbot.game.grid import SOLO_HAPS, deal

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
GAP, CORNER = 32, 28
SCALE = 2


def side_by_side(pngs: Sequence[bytes], name: str) -> None:
    """Saves pictures side by side with round corners, on a clear ground that suits a light page or a dark one."""
    images = [Image.open(BytesIO(png)).convert("RGB") for png in pngs]
    size = sum(each.width + GAP for each in images) - GAP, max(each.height for each in images)
    sheet, left = Image.new("RGBA", size), 0
    for image in images:
        shape = Image.new("L", image.size)
        ImageDraw.Draw(shape).rounded_rectangle((0, 0, image.width - 1, image.height - 1), CORNER, fill=255)
        sheet.paste(image, (left, 0), shape)
        left += image.width + GAP
    sheet.save(IMAGES / name, optimize=True)


def shot(window: Window) -> bytes:
    window.page.mouse.move(0, 0)
    window.page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    window.page.evaluate("document.activeElement.blur()")
    return window.page.screenshot()


def on_a_phone(browser: Browser, url: str) -> list[bytes]:
    """Returns screenshots of the first screen, a turn against the AI, and the end of a practice run."""
    cy = open_window(browser, f"{url}?as=Cy", PHONE, SCALE)
    cy.page.wait_for_function("() => !document.getElementById('status').textContent")
    first_screen = shot(cy)

    cy.go_to("games")
    cy.send("/practice deck:finale")
    for hap in cy.haps():
        # The picture of the answers shows how long each Hap took.
        cy.page.wait_for_timeout(2000)
        cy.press(*hap.split("-"))
    cy.press("Gyul")
    cy.press("Answers")
    cy.message("Only you can see this").get_by_role("img").wait_for()
    result = shot(cy)

    cy.send("/play level:easy")
    cy.press("Ready")
    cy.message("your turn")
    found = cy.page.get_by_role("article").last.inner_text()
    if hap := next((hap for hap in cy.haps() if hap not in found), None):
        cy.press(*hap.split("-"))
        cy.message(f"{hap} is a Hap")
    turn = shot(cy)
    cy.send("/resign")
    return [first_screen, turn, result]


def on_a_desktop(browser: Browser, url: str) -> bytes:
    """Returns a screenshot of a Death Match, as one of its players sees it."""
    ann, bo = (open_window(browser, f"{url}?as={name}", (1180, 720), SCALE) for name in ("Ann", "Bo"))
    for player in (ann, bo):
        player.go_to("games")
    ann.send("/challenge opponent:Bo format:deathmatch")
    bo.press("Accept")
    for player in (ann, bo):
        player.press("Ready")
    bo.grid.wait_for()
    bo.send("Gyul!")
    bo.message("list every Hap")
    bo.send("1 2 3, 4 7 12")
    ann.message("@Ann, list every Hap")
    # The bot deletes the previous board a moment later.
    ann.page.wait_for_timeout(3000)
    return shot(ann)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    side_by_side([grid_picture(deal(deck, SOLO_HAPS, Random(3))).png for deck in Deck], "decks.png")
    with tempfile.TemporaryDirectory() as directory, Demo(Path(directory)) as demo, open_browser() as browser:
        side_by_side(on_a_phone(browser, demo.url), "game.png")
        side_by_side([on_a_desktop(browser, demo.url)], "demo.png")


if __name__ == "__main__":
    main()
