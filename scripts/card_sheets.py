"""Writes sheets of every card, to judge by eye: `python -m scripts.card_sheets FOLDER`."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image

from triadbot.art.grids import grid_picture
from triadbot.game.cards import Deck, Look
from triadbot.game.grid import Grid

PHONE_WIDTH = 300
DARK_THEME, LIGHT_THEME = "#313338", "#ffffff"
_GAP = 16


def _dichromat(red_share: float, blue_shift: float) -> Callable[[Image.Image], Image.Image]:
    """Returns a filter that roughly imitates red-green blindness, by mixing red and green in linear light."""
    mix = (red_share, 1 - red_share, 0, 0)
    matrix = (*mix, *mix, blue_shift, -blue_shift, 1, 0)
    to_linear = [round(255 * (value / 255) ** 2.2) for value in range(256)] * 3
    to_gamma = [round(255 * (value / 255) ** (1 / 2.2)) for value in range(256)] * 3
    return lambda image: image.point(to_linear).convert("RGB", matrix).point(to_gamma)


VISIONS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "colour": lambda image: image,
    "greyscale": lambda image: image.convert("L").convert("RGB"),
    "deuteranopia": _dichromat(0.293, -0.022),
    "protanopia": _dichromat(0.112, 0.004),
}


def on_a_phone(image: Image.Image) -> Image.Image:
    return image.resize((PHONE_WIDTH, round(image.height * PHONE_WIDTH / image.width)), Image.Resampling.LANCZOS)


def every_card(deck: Deck, marks: bool) -> list[Image.Image]:
    """Draws a whole deck as grids of the size used in play. The deck's first cards fill up the last grid."""
    cards, size = deck.cards * 2, deck.grid_size
    grids = (Grid(cards[start : start + size]) for start in range(0, len(deck.cards), size))
    return [Image.open(BytesIO(grid_picture(grid, look=Look(marks=marks)).png)).convert("RGB") for grid in grids]


def _sheet(rows: Sequence[Sequence[Image.Image]]) -> Image.Image:
    """Lays out rows of pictures, on Discord's dark and light backgrounds by turns."""
    across, down = (side + _GAP for side in rows[0][0].size)
    sheet = Image.new("RGB", (across * len(rows[0]), down * len(rows)))
    for row, images in enumerate(rows):
        sheet.paste(LIGHT_THEME if row % 2 else DARK_THEME, (0, row * down, sheet.width, (row + 1) * down))
        for column, image in enumerate(images):
            sheet.paste(image, (column * across + _GAP // 2, row * down + _GAP // 2))
    return sheet


def write_sheets(folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    sheets = {}
    for deck in Deck:
        for marks in (False, True):
            name, grids = f"{deck}-{'marked' if marks else 'plain'}", every_card(deck, marks)
            sheets[folder / f"{name}.png"] = _sheet([grids[start : start + 4] for start in range(0, len(grids), 4)])
            previews = [[on_a_phone(see(grid)) for grid in grids] for see in VISIONS.values()]
            sheets[folder / f"{name}-phone.png"] = _sheet(previews)
    for path, sheet in sheets.items():
        sheet.save(path, compress_level=1)
    return list(sheets)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Write sheets of every card. Phone rows: {', '.join(VISIONS)}.")
    parser.add_argument("folder", type=Path)
    for path in write_sheets(parser.parse_args().folder):
        print(path)


if __name__ == "__main__":
    main()
