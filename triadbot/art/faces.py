"""Draws the face of a card in full colour, with an empty tab above it for the card's number."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageDraw

from triadbot.art import palette
from triadbot.art.figures import FIGURES, SHAPES
from triadbot.art.palette import BLACK, STOCK, WHITE, Ink, ink_for, lightness, pattern_ink
from triadbot.art.pen import Pen
from triadbot.art.stencils import outlined, tinted
from triadbot.game.cards import Card, Deck, Look
from triadbot.game.designs import Design

# Green has the G, so grey goes by "silver".
LETTERS = {"red": "R", "yellow": "Y", "blue": "B", "green": "G", "grey": "S"}

BACKGROUNDS = {"black": BLACK, "grey": palette.GREY, "white": WHITE}
FIGURE_INKS = {
    "red": palette.RED,
    "yellow": palette.YELLOW,
    "blue": palette.BLUE,
    "green": palette.GREEN,
    "grey": palette.SILVER,
}
_LINE_INKS = {"red": palette.RED, "blue": palette.DEEP_BLUE, "green": palette.DEEP_GREEN}
# From the darkest background to the lightest.
PATTERNS = ("dots", "stripes", "squares")
_USUAL_PATTERNS = {
    "black": ("dots", palette.GREY),
    "grey": ("stripes", palette.SLATE),
    "white": ("squares", palette.SILVER),
}


@dataclass(frozen=True, slots=True)
class Cut:
    """The sizes in pixels at which a card is drawn, and `ground`, the colour behind the card.

    `tab` is the height of the tab that holds the card's number, and is part of `height`. `rim` is the border's width.
    """

    width: int
    height: int
    tab: int
    rim: int
    ground: Ink
    numbered: bool = True

    @property
    def tab_width(self) -> int:
        return self.tab * 3 // 2

    @property
    def radius(self) -> int:
        return self.rim * 2 + 2

    @property
    def window(self) -> tuple[int, int]:
        """The width and height of the card's face inside its rim."""
        return self.width - 2 * self.rim, self.height - self.tab - 2 * self.rim


def ink_of(card: Card) -> Ink:
    return (_LINE_INKS if card.deck is Deck.DEATHMATCH else FIGURE_INKS)[card.words[1]]


def draw_face(card: Card, cut: Cut, look: Look) -> Image.Image:
    if look.design:
        return _draw_designed_face(card, cut, look.design, look.marks)
    ink = ink_of(card)
    if card.deck is Deck.DEATHMATCH:
        _, colour, shading, shape = card.words
        face = draw_blank(cut, WHITE)
        _stack(face, cut, _shape(shape, shading, ink, cut), card.features[0] + 1)
    else:
        figure, colour, background = card.words
        face = draw_blank(cut, BACKGROUNDS[background], _USUAL_PATTERNS[background] if look.marks else None)
        letter = LETTERS[colour] if look.marks and card.deck is Deck.CLASSIC else ""
        _stack(face, cut, _figure(figure, ink, letter, cut), 1)
    # Only the classic figures have room for a letter. The others carry theirs on a second tab.
    if look.marks and card.deck is not Deck.CLASSIC:
        _add_letter_tab(face, LETTERS[colour], ink, cut)
    return face


def _draw_designed_face(card: Card, cut: Cut, design: Design, marks: bool) -> Image.Image:
    shape, colour, background = card.features
    ink, ground = ink_for(design.colours[colour]), ink_for(design.backgrounds[background])
    face = draw_blank(cut, ground, (patterns_of(design)[background], pattern_ink(ground)) if marks else None)
    _stack(face, cut, outlined(tinted(design.shapes[shape], ink, min(cut.window)), ground), 1)
    if marks:
        _add_letter_tab(face, design.letters[colour], ink, cut)
    return face


def patterns_of(design: Design) -> list[str]:
    """Returns the name of the pattern that marks each of a design's backgrounds for colour-blind players."""
    darkest_first = sorted(design.backgrounds, key=lambda each: lightness(each.rgb))
    return [PATTERNS[darkest_first.index(each)] for each in design.backgrounds]


def _add_letter_tab(face: Image.Image, letter: str, ink: Ink, cut: Cut) -> None:
    tab = _letter_tab(letter, ink, cut)
    face.paste(tab, (cut.width - cut.radius - tab.width, 0))


def draw_blank(cut: Cut, background: Ink, pattern: tuple[str, Ink] | None = None) -> Image.Image:
    frame, window = _frame(cut)
    blank = frame.copy()
    blank.paste(_pattern(*pattern, background, cut) if pattern else background, (cut.rim, cut.tab + cut.rim), window)
    return blank


@cache
def _frame(cut: Cut) -> tuple[Image.Image, Image.Image]:
    """Returns a picture of an empty card, and a mask of the area inside its rim."""
    stock = Pen((cut.width, cut.height), cut.ground)
    stock.rectangle(0, cut.tab, cut.width, cut.height, STOCK, cut.radius)
    if cut.numbered:
        stock.rectangle(0, 0, cut.tab_width, cut.tab + 2 * cut.radius, STOCK, cut.radius)
    window = Pen(cut.window)
    window.rectangle(0, 0, *cut.window, WHITE, cut.radius - cut.rim)
    return stock.image(), window.image().getchannel("A")


def _pattern(name: str, ink: Ink, background: Ink, cut: Cut) -> Image.Image:
    """Draws a background's colour-blind pattern: faint dots, upright stripes or squares."""
    # The pattern keeps to whole pixels, since smooth edges would cost more bytes than the figure does.
    unit = cut.rim // 2
    step = 12 * unit
    swatch = Image.new("RGB", (step, step), background)
    if name == "dots":
        swatch.paste(ink, (5 * unit, 5 * unit, 7 * unit, 7 * unit))
    elif name == "stripes":
        swatch.paste(ink, (5 * unit, 0, 7 * unit, step))
    else:
        swatch.paste(ink, (0, step // 2, step, step // 2 + unit))
        swatch.paste(ink, (step // 2, 0, step // 2 + unit, step))
    width, height = cut.window
    pattern = Image.new("RGB", cut.window)
    for top in range(height % step // 2 - step, height, step):
        for left in range(width % step // 2 - step, width, step):
            pattern.paste(swatch, (left, top))
    return pattern


def _stack(face: Image.Image, cut: Cut, sprite: Image.Image, count: int) -> None:
    """Pastes `count` copies of a shape in a column in the middle of the card."""
    top = (cut.tab + cut.height - count * sprite.height) // 2
    for place in range(count):
        face.paste(sprite, ((cut.width - sprite.width) // 2, top + place * sprite.height), sprite)


@cache
def _figure(name: str, ink: Ink, letter: str, cut: Cut) -> Image.Image:
    pen = Pen(cut.window, scale=min(cut.window) / 108, centred=True)
    FIGURES[name](pen, ink)
    if letter:
        pen.letter(0, 13 if name == "triangle" else 0, letter, 42, letter_ink(ink))
    return pen.image()


def _shape(name: str, shading: str, ink: Ink, cut: Cut) -> Image.Image:
    width, height = cut.window
    size = (width, (height - 2 * cut.rim) // 3)
    scale = min(width / 112, size[1] / 46)
    cover, edge = _shape_masks(name, size, scale)
    if shading != "solid":
        # Whole-pixel lines stay crisp, and are far enough apart to stay lines in a phone's preview.
        lines = Image.new("L", size)
        if shading == "lined":
            step = max(5, round(scale * 8.5))
            for left in range((width // 2 - step // 6) % step, width, step):
                ImageDraw.Draw(lines).rectangle((left, 0, left + round(step / 3) - 1, size[1]), 255)
        cover = ImageChops.darker(cover, lines)
    sprite = Image.new("RGB", size, ink)
    sprite.putalpha(ImageChops.lighter(cover, edge))
    return sprite


@cache
def _shape_masks(name: str, size: tuple[int, int], scale: float) -> tuple[Image.Image, Image.Image]:
    body, edge = (Pen(size, scale=scale, centred=True) for _ in range(2))
    body.fill(SHAPES[name], WHITE)
    edge.outline(SHAPES[name], WHITE, 4)
    return body.image().getchannel("A"), edge.image().getchannel("A")


@lru_cache(maxsize=128)
def _letter_tab(letter: str, ink: Ink, cut: Cut) -> Image.Image:
    width, edge = cut.tab + cut.rim, cut.rim // 2
    # At this size B and R look alike, as do blue and red in greyscale. So blue's tab is blue on white.
    paper, lettering = (WHITE, ink) if letter == "B" and letter_ink(ink) == WHITE else (ink, letter_ink(ink))
    pen = Pen((width, cut.tab), cut.ground)
    pen.rectangle(0, 0, width, 2 * cut.tab, STOCK, cut.rim + edge)
    pen.rectangle(edge, edge, width - edge, 2 * cut.tab, paper, cut.rim)
    pen.letter(width / 2, (cut.tab + edge) / 2, letter, cut.tab * 0.88, lettering)
    return pen.image()


def letter_ink(ink: Ink) -> Ink:
    return BLACK if lightness(ink) > 105 else WHITE
