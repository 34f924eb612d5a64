"""Makes the pictures in docs/images: `python -m scripts.screenshots`. It needs Chromium."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image

from scripts.demo_page import DemoPage, open_demo
from triadbot.art import grid_picture
from triadbot.game.cards import Deck
from triadbot.game.grid import SOLO_HAPS, deal

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
GAP = 24


def side_by_side(pngs: Sequence[bytes], name: str) -> None:
    images = [Image.open(BytesIO(png)).convert("RGB") for png in pngs]
    size = sum(each.width + GAP for each in images) - GAP, max(each.height for each in images)
    sheet, left = Image.new("RGB", size, images[0].getpixel((images[0].width - 2, 2))), 0
    for image in images:
        sheet.paste(image, (left, 0))
        left += image.width + GAP
    sheet.quantize(dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


def shot(demo: DemoPage) -> bytes:
    # A pointer on a message would bring up its toolbar.
    demo.page.mouse.move(0, 0)
    demo.page.evaluate("document.activeElement.blur()")
    demo.page.wait_for_timeout(1000)
    return demo.last.screenshot()


def play(demo: DemoPage) -> list[bytes]:
    """A match in play, and the end of a run."""
    demo.run("practice", deck="Finale")
    for hap in demo.haps():
        demo.page.wait_for_timeout(4000)
        demo.type(f"hap {hap}")
    demo.type("gyul")
    result = shot(demo)
    demo.run("play", level="Easy")
    demo.press("Ready")
    demo.message("your turn")
    demo.type(f"hap {next(hap for hap in demo.haps() if hap not in demo.last.inner_text())}")
    return [shot(demo), result]


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    side_by_side([grid_picture(deal(deck, SOLO_HAPS, Random(3))).png for deck in Deck], "decks.png")
    with tempfile.TemporaryDirectory() as directory, open_demo(Path(directory), 440, 1050, scale=2) as demo:
        side_by_side(play(demo), "game.png")


if __name__ == "__main__":
    main()
