"""What only a puzzle's host or a referee sees: the grids with their answers, the entries, and the log."""

from __future__ import annotations

from collections.abc import Mapping

from triadbot.card_words import card_lines
from triadbot.features.puzzles.presenter import haps_line, puzzle_name, solutions
from triadbot.game.actions import Ending, Kind
from triadbot.game.cards import PLAIN
from triadbot.game.formats.puzzle import Puzzle
from triadbot.game.grid import write_trio
from triadbot.language import tr, tr_count
from triadbot.play.spreadsheets import id_cell, spreadsheet, time_cell
from triadbot.store.records import Line, Record
from triadbot.ui.outbound.post import Attachment, Post
from triadbot.ui.pages.log_lines import log_kind, log_name, log_time, log_verdict, referee_name
from triadbot.ui.words import fitted, lines, plain, stamp

_ROOM_FOR_ENTRIES = 1500


def entries_of(record: Record, puzzle: Puzzle) -> Post:
    """Who has answered and when, and nothing of what."""
    entries = sorted((puzzle.last_change(seat), seat) for seat in record.counted_seats)
    head = f"**{puzzle_name(puzzle.hosting)}** · {tr('Game {number}', number=record.id)}"
    if not entries:
        return Post(lines(head, tr("Nobody answered.") if puzzle.ending else tr("Nobody has answered yet.")))
    listed = [f"- {plain(log_name(record, seat))} · {stamp(at, 'f')}" for at, seat in entries]
    shown = fitted(listed, _ROOM_FOR_ENTRIES, tr("-# And {count} more, who are in the file.", count="{}"))
    total = tr_count(
        "{count} person has answered, and last made a change at:",
        "{count} people have answered, and last made a change at:",
        len(entries),
    )
    rows = [(id_cell(record.players[seat].user_id), record.players[seat].name, time_cell(at)) for at, seat in entries]
    file = Attachment("entries.csv", spreadsheet(("user_id", "name", "changed_at"), rows))
    return Post(lines(head, total, shown), attachments=[] if shown == lines(*listed) else [file])


def puzzle_log(record: Record, puzzle: Puzzle, referees: Mapping[int, str]) -> Post:
    """Until the reveal it holds no Hap and no answer, since a referee may still enter, or talk to those who have."""
    head = tr("Puzzle, game {number}. Times are Discord's, in UTC.", number=record.id)
    text = [head, *([puzzle.hosting.title] if puzzle.hosting and puzzle.hosting.title else [])]
    for number, grid in enumerate(puzzle.grids, 1):
        text += [
            "",
            haps_line(number, grid) if puzzle.revealed else tr("Grid {number}", number=number),
            *card_lines(grid),
        ]
    listed = {None, *record.counted_seats}
    text += ["", *(_line(record, puzzle, each, referees) for each in record.lines if each.entry.action.seat in listed)]
    if puzzle.ending is Ending.PLAYED_OUT:
        standings = puzzle.standings(record.counted_seats)
        text += ["", *(f"{each.rank}. {log_name(record, each.seat)}: {each.score}" for each in standings)]
    log = Attachment(f"puzzle-{record.id}.txt", "\n".join([*text, ""]).encode())
    if puzzle.revealed:
        said = tr("The log of game {number}, with everyone's answers.", number=record.id)
        return Post(said, solutions(puzzle, look=PLAIN), attachments=[log])
    said = tr("The log of game {number}. It has not been revealed, so the log holds no answers.", number=record.id)
    return Post(said, attachments=[log])


def _line(record: Record, puzzle: Puzzle, line: Line, referees: Mapping[int, str]) -> str:
    action = line.entry.action
    words = [log_time(action.at), referee_name(line, referees)]
    words += [log_name(record, action.seat) if action.seat is not None else None, log_kind(action.kind)]
    if action.kind is Kind.ANSWER and (number := action.number) and puzzle.revealed:
        words.append(tr("grid {number}:", number=number))
        words += [f"{write_trio(trio)} {log_verdict(puzzle.verdict(number, trio))}" for trio in action.trios]
    return " ".join(filter(None, words))
