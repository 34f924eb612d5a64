"""A design is a host's own shapes, colours and backgrounds, which are drawn in place of a 27-card deck's usual ones.

The design's first shape replaces the deck's first shape, and so on. Rules and grid codes know a card only by those
positions, so a design changes neither.
"""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field
from string import ascii_uppercase


@dataclass(frozen=True, slots=True)
class Shape:
    name: str
    stencil: bytes | None = field(default=None, repr=False)
    """The host's uploaded picture, as a greyscale PNG that is ready to be coloured (see `art/stencils.py`).

    If it is None, the bot draws its built-in shape of this name.
    """


@dataclass(frozen=True, slots=True)
class Colour:
    name: str
    rgb: tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Design:
    name: str
    shapes: tuple[Shape, ...]
    colours: tuple[Colour, ...]
    backgrounds: tuple[Colour, ...]
    needs_marks: bool = False
    """Whether everyone gets the colour-blind marks, because it takes full colour vision to tell the cards apart."""

    @property
    def words(self) -> tuple[tuple[str, ...], ...]:
        """The names of the shapes, of the colours and of the backgrounds."""
        return tuple(tuple(each.name for each in feature) for feature in (self.shapes, self.colours, self.backgrounds))

    @property
    def letters(self) -> tuple[str, ...]:
        """The letter that marks each colour for colour-blind players.

        It is the initial of the colour's name, or another letter from A to Z if an earlier colour has that initial.
        """
        choices = [_letters_for(colour.name) for colour in self.colours]
        initials = [each[:1] for each in choices]
        letters: list[str] = []
        for own in choices:
            free = [each for each in own[1:] + ascii_uppercase if each not in initials]
            letters.append(next(each for each in (*own[:1], *free) if each not in letters))
        return tuple(letters)


@dataclass(frozen=True, slots=True)
class OwnDeck:
    """The id and name of a stored design. The id means the same design even after its name is reused or deleted."""

    id: int
    name: str


def _letters_for(name: str) -> str:
    """Returns the letters that could mark a colour of this name, best first: "sea green" gives "SGSEAGREEN".

    Accents are removed, and anything but A to Z is left out.
    """
    capitals = unicodedata.normalize("NFKD", name).upper()
    initials = "".join(word[0] for word in capitals.split())
    return "".join(each for each in initials + capitals if each in ascii_uppercase)


# The shades are our own. They differ in lightness, so that colour-blind players can tell them apart.
FOURTH_SEASON = Design(
    "tv4",
    (Shape("sun"), Shape("moon"), Shape("star")),
    (Colour("orange", (252, 164, 28)), Colour("green", (0, 124, 52)), Colour("purple", (140, 52, 224))),
    (Colour("black", (16, 16, 16)), Colour("white", (252, 252, 252)), Colour("grey", (136, 136, 136))),
)
FOURTH_SEASON_DECK = OwnDeck(0, FOURTH_SEASON.name)
"""The id and name of the built-in `tv4` design. Its id is 0, as stored designs are numbered from 1."""
