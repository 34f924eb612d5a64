"""Splits a grid that is written in words, in a message or a spreadsheet, into one piece of text for each card."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from triadbot.game.card_text import LABELS, CardText, Vocabulary, card_text
from triadbot.game.causes import Cause, Flaw, UnreadableError

# Sixty grids of twelve cards fit, with a heading for each. The limits keep the reading quick.
_MAX_LINES = 800
_LONGEST_LINE = 4000

# Soft hyphens, zero-width and direction marks, and a terminal's colour codes.
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\u20e3\ufeff]|\x1b\[[\d;]*m")
# A forum's `[color=red]` or a page's `<b>`, and their closing tags.
_TAG = re.compile(r"[\[<](?P<closes>/?)(?P<name>[a-z]\w{0,9}|\*)(?:[= ][^\[\]<>\r\n]{0,200})?/?[\]>]")
_TAGS_NEVER_CLOSED = ("*", "br", "hr")
_TAGS_THAT_STRIKE_OUT = ("s", "strike", "del")
_TAGS_THAT_END_A_CELL = ("td", "th", "li")
# "Grid 2:" in front of its cards, or the caption of a picture's alt text: "Answers: 1: red circle on black; 2: …".
_CAPTION = re.compile(r"[^;]{0,200}?: (?=1: )|\W*(?:grid|round|puzzle)(?: \w+)?[*_]*:")
_ROW_NAME = re.compile(r"\W*(?:row \w+|(?:top|middle|bottom)(?: row)?)[*_]*(?::|\W*$)")
_CELL_BREAK = re.compile(r"[,;|/\t]| {2,}| (?=\d{1,2}[:.)] )")
_NUMBER_COLUMNS = ("", "card", "no", "n", "number", "position", "pos")
_GRID_COLUMNS = ("grid", "round", "puzzle")
_NOTES_COLUMNS = ("note", "notes", "comment", "comments", "remark", "remarks", "memo")
_SEPARATORS = "\t;,|"


@dataclass(frozen=True, slots=True)
class _Header:
    """The column names and separator of a table that has a card on each row.

    The table either has a column for each feature, or describes the card in one column and has notes in another.
    """

    separator: str
    names: list[str]
    vocabulary: Vocabulary

    def row(self, line: str) -> tuple[str, str] | None:
        """Returns a row's card as text such as "shape: circle, colour: red", and its "grid" or "round" cell, if any.

        Other columns, such as notes, are left out. Returns None for a line that does not fit the table.
        """
        cells = _cells(line, self.separator)
        named = list(zip(self.names, cells, strict=False))
        features = [(LABELS[name], cell) for name, cell in named if name in LABELS]
        if len(features) < sum(name in LABELS for name in self.names) or any(cells[len(self.names) :]):
            return None
        number = next((f"{cell}: " for name, cell in named if name in _NUMBER_COLUMNS and cell.isdecimal()), "")
        grid = next((cell for name, cell in named if name in _GRID_COLUMNS), "")
        if not features:
            whole = [
                cell for name, cell in named if name not in _NOTES_COLUMNS and card_text(cell, self.vocabulary).is_whole
            ]
            return (number + whole[0], grid) if len(whole) == 1 else None
        card = ", ".join(f"{feature}: {cell}" for feature, cell in features if cell)
        return (number + card, grid) if sum(bool(cell) for _, cell in features) > 1 else None


def card_texts(text: str, vocabulary: Vocabulary) -> Iterator[CardText | None]:
    """Yields a CardText for each card, title and remark in the text, in order.

    It yields None where a new grid may begin, such as at a blank line.
    """
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower()
    # Not `splitlines`, which also counts breaks that an editor does not.
    lines = re.split(r"\r\n|\r|\n", re.sub(" {3,}", "  ", _without_tags(plain)))
    filled = [line for line in lines if line.strip()]
    if len(filled) > _MAX_LINES or max(map(len, filled), default=0) > _LONGEST_LINE:
        raise UnreadableError(Cause(Flaw.LONG_TEXT))
    header, grid_name = None, ""
    for number, line in _rows(lines, vocabulary):
        if not re.search(r"[^\W_]", line):
            yield None
        elif new_header := _header(line, vocabulary):
            header = new_header
            yield None
        elif header and (row := header.row(line)):
            if row[1] not in ("", grid_name):
                grid_name = row[1]
                yield None
            yield card_text(row[0], vocabulary, number)
        else:
            yield from _on_line(line, number, vocabulary)


def _without_tags(text: str) -> str:
    """Removes forum and HTML tags. A tag that is never closed is kept, since `[color=red]` may describe a card."""
    closed = {tag["name"] for tag in _TAG.finditer(text) if tag["closes"]}
    names = closed.union(_TAGS_NEVER_CLOSED).difference(_TAGS_THAT_STRIKE_OUT)

    def in_its_place(tag: re.Match[str]) -> str:
        if tag["name"] not in names:
            return tag[0]
        ends_a_cell = tag["name"] in (_TAGS_THAT_END_A_CELL if tag["closes"] else _TAGS_NEVER_CLOSED)
        return "\t" if ends_a_cell else ""

    return _TAG.sub(in_its_place, text)


def _rows(lines: list[str], vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    """Yields each line with its number. A table's row whose quoted cell has line breaks is joined into one line."""
    start, header = 0, None
    while start < len(lines):
        separators = header.separator if header else _SEPARATORS
        count = max(_lines_in_row(lines, start, each) for each in separators) if '"' in lines[start] else 1
        row = " ".join(lines[start : start + count])
        header = (_header(row, vocabulary) if row.strip() else None) or header
        if not header:
            count, row = 1, lines[start]
        yield start + 1, row
        start += count


def _lines_in_row(lines: list[str], start: int, separator: str) -> int:
    rest = (lines[each] for each in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    # If a quotation mark is never closed, the row is taken to be a single line.
    with suppress(csv.Error):
        next(reader)
        return reader.line_num
    return 1


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip(" \"'*_`").removesuffix(".0") for cell in cells]


def _header(line: str, vocabulary: Vocabulary) -> _Header | None:
    for separator in f"{_SEPARATORS} ":
        names = [re.sub(r"\W", "", cell) for cell in _cells(line, separator)]
        features = {LABELS[name] for name in names if name in LABELS}
        if len(features) >= 3 and not card_text(line, vocabulary).deck:
            # A "number" column holds a Death Match card's quantity, unless another column holds that.
            has_quantity = any(LABELS.get(name) == "quantity" and name != "number" for name in names)
            if has_quantity or "shading" not in features:
                names = ["card" if name == "number" else name for name in names]
            # Columns lined up with spaces can't be told from the words in them.
            return _Header(separator if separator != " " else "\t", names, vocabulary)
        if separator != " " and "card" in names and not set(names).isdisjoint(_NOTES_COLUMNS):
            return _Header(separator, ["card" if name in LABELS else name for name in names], vocabulary)
    return None


def _on_line(line: str, number: int, vocabulary: Vocabulary) -> Iterator[CardText | None]:
    """Yields a CardText for each card on a line outside a table, or one for the whole line if it has fewer than two.

    It first yields None if the line opens with a caption such as "Grid 2:", which starts a new grid.
    """
    if (caption := _CAPTION.match(line)) and not card_text(caption[0], vocabulary).is_surely_card:
        line = line[caption.end() :]
        yield None
    if row_name := _ROW_NAME.match(line):
        line = line[row_name.end() :]
    cells = [cell for cell in _CELL_BREAK.split(line) if re.search(r"[^\W_]", cell)]
    cards = [card_text(each, vocabulary, number, item) for item, each in enumerate(_joined(cells, vocabulary), 1)]
    if sum(card.is_surely_card for card in cards) < 2:
        yield from [card_text(line, vocabulary, number)] if cells else []
        return
    # If only the first card has a number in front of it, that is the number of the row.
    if all(card.number is None for card in cards[1:]):
        cards[0] = replace(cards[0], number=None)
    yield from cards


def _joined(cells: list[str], vocabulary: Vocabulary) -> Iterator[str]:
    """Joins neighbouring cells into whole cards, since a cell may hold only part of one, as in "circle, red, black"."""
    card: list[str] = []
    for cell in cells:
        so_far = card_text(",".join(card), vocabulary)
        if so_far.is_whole or len(card) > 5 or (so_far.is_surely_card and card_text(cell, vocabulary).is_surely_card):
            yield ",".join(card)
            card = []
        card.append(cell)
    yield ",".join(card)
