"""Writes CSV files that open cleanly in a spreadsheet: text stays text, and no Discord id is rounded."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import StringIO

from triadbot.game.actions import SECOND

Cell = str | int | float | None

# Without this mark, Excel reads the file in the computer's own code page.
_BYTE_ORDER_MARK = "\ufeff".encode()
_OPENS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def spreadsheet(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return _BYTE_ORDER_MARK + b"".join(map(row_bytes, (columns, *rows)))


def row_bytes(row: Sequence[Cell]) -> bytes:
    """Returns one row as a line of CSV, for a caller that adds rows until a file is full."""
    line = StringIO()
    csv.writer(line).writerow(map(_written, row))
    return line.getvalue().encode(errors="replace")


def id_cell(user_id: int | None) -> str | None:
    """Writes a Discord id as a mention, since a spreadsheet keeps only 15 digits of a number."""
    return None if user_id is None else f"<@{user_id}>"


def time_cell(at: int | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at // SECOND, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _written(cell: Cell) -> Cell:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, str) and (cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_OPENS_A_FORMULA)):
        return f"'{cell}"
    return cell
