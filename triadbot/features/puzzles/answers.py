"""Builds the private messages for someone who answers a puzzle: the form, the receipt, and a choice of puzzles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import discord

from triadbot.chat.causes import explain
from triadbot.chat.post import MOST_CHARACTERS, Box, Button, Post, form_of, in_rows, route
from triadbot.chat.words import fitted, lines, plain, write_trios
from triadbot.features.puzzles.entering import hosting_of
from triadbot.features.puzzles.presenter import answer_button, puzzle_name
from triadbot.game.calls import Entries
from triadbot.game.formats.puzzle import Puzzle
from triadbot.game.grid import Trio, write_trio
from triadbot.language import tr, tr_as
from triadbot.store.records import Place, Record

_ROOM_FOR_LISTS = 1200
_ROOM_FOR_A_NOTE = 80
_MOST_QUOTED = 200


def answer_form(record: Record, puzzle: Puzzle, user_id: int) -> discord.ui.Modal:
    hint = tr("Like 1 5 9, 2 4 6")
    boxes = [
        Box(tr_as("form", "Grid {number}", number=number), hint, "\n".join(map(write_trio, trios)))
        for number, trios in _saved(record, puzzle, user_id).items()
    ]
    return form_of(tr_as("form", "Your Haps"), route("answers", record.id), boxes)


def receipt(record: Record, puzzle: Puzzle, user_id: int, read: Mapping[int, Entries], place: Place) -> Post:
    """Shows an entrant their saved answers, with a warning for each part of what they sent that could not be read."""
    room = _ROOM_FOR_LISTS // len(puzzle.grids)
    text = lines(
        tr("**Your saved answers**"),
        f"-# {_where(record)}" if place.channel_id != record.place.channel_id else None,
        *(_listed(number, trios, room) for number, trios in _saved(record, puzzle, user_id).items()),
    )
    unread = [
        tr(
            "⚠️ Grid {number}, “{text}” was left out. {why}",
            number=number,
            text=plain(entry.text),
            why=explain(entry.cause),
        )
        for number, entries in read.items()
        for entry in entries.unreadable
    ]
    rest = tr("⚠️ {count} more were left out.", count="{}")
    warnings = fitted(unread, MOST_CHARACTERS - len(text) - _ROOM_FOR_A_NOTE, rest)
    return Post(lines(text, warnings), buttons=[[answer_button(record.id)]])


def which_puzzle(records: Sequence[Record], grid: int, cards: str) -> Post:
    """Asks which of several open puzzles an answer is for. It quotes the answer, so that the person can copy it."""
    text = lines(
        tr("Several puzzles are open to you, so nothing was saved. Choose one, or give its number as `game`."),
        tr("-# You sent for grid {number}: {cards}", number=grid, cards=plain(cards[:_MOST_QUOTED])),
        fitted([f"- {_where(record)}" for record in records], _ROOM_FOR_LISTS, "…"),
    )
    buttons = [Button(tr("Game {number}", number=each.id), route("puzzle", each.id)) for each in records]
    return Post(text, buttons=in_rows(buttons))


def _saved(record: Record, puzzle: Puzzle, user_id: int) -> dict[int, tuple[Trio, ...]]:
    seat = record.seat_of(user_id)
    return {number: puzzle.answered(seat, number) for number in range(1, len(puzzle.grids) + 1)}


def _listed(number: int, trios: Sequence[Trio], room: int) -> str:
    if not trios:
        return tr("Grid {number}: nothing yet", number=number)
    if len(haps := write_trios(trios)) > room:
        return tr("Grid {number}: too many to list here. **Answer** shows them all.", number=number)
    return tr("Grid {number}: {haps}", number=number, haps=haps)


def _where(record: Record) -> str:
    name = puzzle_name(hosting_of(record))
    return f"{name} · {tr('Game {number}', number=record.id)} · <#{record.place.channel_id}>"
