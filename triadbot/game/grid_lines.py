"""The lines of a post or a spreadsheet, cut into what may be cards."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from triadbot.game.card_text import LABELS, CardText, card_text
from triadbot.game.causes import Cause, Flaw, UnreadableError

# Sixty grids of twelve cards fit, with a heading for each. The limits keep the reading quick.
_MAX_LINES = 800
_LONGEST_LINE = 4000

# Soft hyphens, zero-width and direction marks, and a terminal's colour codes.
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\u20e3\ufeff]|\x1b\[[\d;]*m")
# "Grid 2:" in front of its cards, or the caption of a picture's alt text: "Answers: 1: red circle on black; 2: …".
_CAPTION = re.compile(r"[^;]{0,200}?: (?=1: )|\W*(?:grid|round|puzzle)(?: \w+)?[*_]*:")
_ROW_NAME = re.compile(r"\W*(?:row \w+|(?:top|middle|bottom)(?: row)?)[*_]*(?::|\W*$)")
_CELL_BREAK = re.compile(r"[,;|/\t]| {2,}| (?=\d{1,2}[:.)] )")
_NUMBER_COLUMNS = ("", "card", "no", "n", "number", "position", "pos")
_GRID_COLUMNS = ("grid", "round", "puzzle")


@dataclass(frozen=True, slots=True)
class _Header:
    """The first row of a table that has a column for each feature."""

    separator: str
    names: list[str]

    def row(self, line: str) -> tuple[str, str] | None:
        """A row's card with its features named, and its grid's name. Other columns, such as notes, are left out."""
        cells = _cells(line, self.separator)
        features = [(LABELS[name], cell) for name, cell in zip(self.names, cells, strict=False) if name in LABELS]
        if len(features) < sum(name in LABELS for name in self.names) or any(cells[len(self.names) :]):
            return None
        named = list(zip(self.names, cells, strict=False))
        number = next((f"{cell}: " for name, cell in named if name in _NUMBER_COLUMNS and cell.isdecimal()), "")
        grid = next((cell for name, cell in named if name in _GRID_COLUMNS), "")
        card = ", ".join(f"{feature}: {cell}" for feature, cell in features if cell)
        return (number + card, grid) if sum(bool(cell) for _, cell in features) > 1 else None


def card_texts(text: str) -> Iterator[CardText | None]:
    """Each card, title and remark in order, with None wherever a new grid may begin."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower()
    # Not `splitlines`, which also counts breaks that an editor does not.
    lines = re.split(r"\r\n|\r|\n", re.sub(" {3,}", "  ", plain))
    filled = [line for line in lines if line.strip()]
    if len(filled) > _MAX_LINES or max(map(len, filled), default=0) > _LONGEST_LINE:
        raise UnreadableError(Cause(Flaw.LONG_TEXT))
    header, grid_name = None, ""
    for number, line in enumerate(lines, 1):
        if not re.search(r"[^\W_]", line):
            yield None
        elif new_header := _header(line):
            header = new_header
            yield None
        elif header and (row := header.row(line)):
            if row[1] not in ("", grid_name):
                grid_name = row[1]
                yield None
            yield card_text(row[0], number)
        else:
            yield from _on_line(line, number)


def _cells(line: str, separator: str) -> list[str]:
    # A separator inside quotes is part of its cell.
    cells = re.findall(rf'( *"[^"]*" *|[^{separator}]*){re.escape(separator)}', line + separator)
    return [cell.strip(" \"'*_`").removesuffix(".0") for cell in cells]


def _header(line: str) -> _Header | None:
    for separator in "\t;,| ":
        names = [re.sub(r"\W", "", cell) for cell in _cells(line, separator)]
        features = {LABELS[name] for name in names if name in LABELS}
        if len(features) >= 3 and not card_text(line, 0).deck:
            # "Number" is a Death Match card's quantity only where no other column is.
            has_quantity = any(LABELS.get(name) == "quantity" and name != "number" for name in names)
            if has_quantity or "shading" not in features:
                names = ["card" if name == "number" else name for name in names]
            # Columns lined up with spaces can't be told from the words in them.
            return _Header(separator, names) if separator != " " else _Header("\t", names)
    return None


def _on_line(line: str, number: int) -> Iterator[CardText | None]:
    if (caption := _CAPTION.match(line)) and not card_text(caption[0], number).is_surely_card:
        line = line[caption.end() :]
        yield None
    if row_name := _ROW_NAME.match(line):
        line = line[row_name.end() :]
    cells = [cell for cell in _CELL_BREAK.split(line) if re.search(r"[^\W_]", cell)]
    cards = [card_text(each, number, item) for item, each in enumerate(_joined(cells), 1)]
    if sum(card.is_surely_card for card in cards) < 2:
        yield from [card_text(line, number)] if cells else []
        return
    # A number in front of only the first card is its row's.
    if all(card.number is None for card in cards[1:]):
        cards[0] = replace(cards[0], number=None)
    yield from cards


def _joined(cells: list[str]) -> Iterator[str]:
    """A cell may hold a card or only a part of one, as in "circle, red, black"."""
    card: list[str] = []
    for cell in cells:
        so_far = card_text(",".join(card), 0)
        if so_far.is_whole or len(card) > 5 or (so_far.is_surely_card and card_text(cell, 0).is_surely_card):
            yield ",".join(card)
            card = []
        card.append(cell)
    yield ",".join(card)
