"""Several pictures as one, because Discord's apps tile and crop the pictures of a message that has more than one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO

from PIL import Image

from triadbot.art.palette import blank
from triadbot.art.picture import ALT_LIMIT, Picture, finish, fit_alt

# A phone shrinks a picture to fit a box of about this width and height.
_PHONE_WIDTH, _PHONE_HEIGHT = 3, 4


# Every match opens with the same examples, and every server's scoreboard has the same pictures.
@lru_cache(maxsize=16)
def sheet_picture(*pictures: Picture) -> Picture:
    """Joins pictures in reading order, in whichever number of columns a phone shows largest.

    Each picture gets one line of the alt text.
    """
    images = [Image.open(BytesIO(each.png)) for each in pictures]
    layouts = ([images[at : at + n] for at in range(0, len(images), n)] for n in range(1, len(images) + 1))
    rows = min(layouts, key=_shrinkage)
    canvas, top = blank(_size(rows)), 0
    for row in rows:
        width, height = _size([row])
        left = (canvas.width - width) // 2
        for image in row:
            # A canvas holds palette indexes, and a plain paste would turn them into greys.
            canvas.paste(Image.frombytes(canvas.mode, image.size, image.tobytes()), (left, top))
            left += image.width
        top += height
    return finish(canvas, _alt_of_all([each.alt for each in pictures]), pictures[0].name)


def _size(rows: Sequence[Sequence[Image.Image]]) -> tuple[int, int]:
    width = max(sum(image.width for image in row) for row in rows)
    return width, sum(max(image.height for image in row) for row in rows)


def _shrinkage(rows: Sequence[Sequence[Image.Image]]) -> float:
    width, height = _size(rows)
    return max(width / _PHONE_WIDTH, height / _PHONE_HEIGHT)


def _alt_of_all(alts: Sequence[str]) -> str:
    """Joins alt texts within Discord's limit. They share it evenly, and long ones get what short ones don't need."""
    fitted, room = list(alts), ALT_LIMIT + 1
    for done, index in enumerate(sorted(range(len(alts)), key=lambda each: len(alts[each]))):
        fitted[index] = fit_alt(alts[index], room // (len(alts) - done) - 1)
        room -= len(fitted[index]) + 1
    return "\n".join(fitted)
