"""What only a referee sees: the log of a match or a puzzle, and who has entered a puzzle."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from triadbot.card_words import card_lines
from triadbot.chat.board_parts import haps_line, solution, solutions
from triadbot.chat.post import Attachment, Post
from triadbot.chat.words import fitted, game_name, lines, plain, seat_name, stamp, write_trios
from triadbot.features.puzzles.presenter import puzzle_name
from triadbot.game.actions import RULINGS, SECOND, Ending, Kind, Verdict
from triadbot.game.cards import Look
from triadbot.game.coach import deals
from triadbot.game.formats.match import Match
from triadbot.game.formats.puzzle import Puzzle
from triadbot.game.grid import write_trio
from triadbot.language import tr, tr_as, tr_count
from triadbot.spreadsheets import Cell, id_cell, spreadsheet, time_cell
from triadbot.store.records import Line, Record

_MOST_PICTURES = 9
_UNTOLD = (Kind.DEAL, Kind.POST)

_ROOM_FOR_ENTRIES = 1500


def log_time(at: int) -> str:
    return f"{datetime.fromtimestamp(at // SECOND, UTC):%Y-%m-%d %H:%M:%S}.{at % SECOND:03}"


def log_name(record: Record, seat: int) -> str:
    return " ".join(seat_name(record.rules, record.players, seat).split())


def log_kind(kind: Kind) -> str:
    return {
        Kind.HAP: tr_as("log", "hap"),
        Kind.GYUL: tr_as("log", "gyul"),
        Kind.PASS: tr_as("log", "pass"),
        Kind.LIST: tr_as("log", "list"),
        Kind.READY: tr_as("log", "ready"),
        Kind.UNREADY: tr_as("log", "unready"),
        Kind.ANSWER: tr_as("log", "answer"),
        Kind.PRESS: tr_as("log", "press"),
        Kind.HINT: tr_as("log", "hint"),
        Kind.RESIGN: tr_as("log", "resign"),
        Kind.POST: tr_as("log", "post"),
        Kind.EDIT: tr_as("log", "edit"),
        Kind.DELETE: tr_as("log", "delete"),
        Kind.REMOVAL: tr_as("log", "post deleted, perhaps by the opponent"),
        Kind.PAUSE: tr_as("log", "pause"),
        Kind.RESUME: tr_as("log", "resume"),
        Kind.AWARD: tr_as("log", "award"),
        Kind.ADJUST: tr_as("log", "adjust"),
        Kind.REPLAY: tr_as("log", "replay"),
        Kind.VOID: tr_as("log", "void"),
        Kind.START: tr_as("log", "start"),
        Kind.SHOWN: tr_as("log", "shown"),
        Kind.DEAL: tr_as("log", "deal"),
        Kind.TIMEOUT: tr_as("log", "timeout"),
        Kind.AFRESH: tr_as("log", "afresh"),
        Kind.EXTEND: tr_as("log", "extend"),
        Kind.ASK_BACK: tr_as("log", "players asked back"),
        Kind.CLOSE: tr_as("log", "close"),
        Kind.UNSCHEDULE: tr_as("log", "unschedule"),
        Kind.ABANDON: tr_as("log", "abandon"),
        Kind.SETTLE: tr_as("log", "won the race"),
    }[kind]


def log_verdict(verdict: Verdict) -> str:
    word = {
        Verdict.RIGHT: tr_as("log", "right"),
        Verdict.WRONG: tr_as("log", "wrong"),
        Verdict.REPEATED: tr_as("log", "repeated"),
        Verdict.BEATEN: tr_as("log", "beaten"),
        Verdict.PASSED: tr_as("log", "passed"),
        Verdict.HELD: tr_as("log", "held"),
    }[verdict]
    return f"[{word}]"


def log_file(name: str, text: Sequence[str]) -> Attachment:
    return Attachment(f"{name}.txt", "\n".join([*text, ""]).encode())


def entries_post(head: str, listed: Sequence[str], columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Post:
    """Returns a post of `head` and then the entrants in `listed`. If they don't all fit, `rows` is attached as CSV."""
    shown = fitted(listed, _ROOM_FOR_ENTRIES, tr("-# And {count} more, who are in the file.", count="{}"))
    files = [] if shown == lines(*listed) else [Attachment("entries.csv", spreadsheet(columns, rows))]
    return Post(lines(head, shown), attachments=files)


def referee_name(line: Line, referees: Mapping[int, str]) -> str | None:
    """Returns the label "referee Ann:" for a line of the log that a referee made, or None for any other line."""
    if not line.referee_id and line.entry.action.kind not in RULINGS:
        return None
    name = " ".join(referees.get(line.referee_id or 0, "").split()) or line.referee_id or tr("Someone")
    return tr("referee {name}:", name=name)


def log_page(record: Record, match: Match, referees: Mapping[int, str]) -> Post:
    """Returns a match's log as a text file, with pictures of its finished rounds.

    Of a round in play it shows only the rulings. `referees` maps user ids to names.
    """
    dealt = deals(record.log)
    start = len(record.lines) - sum(map(len, dealt))
    first, second = (log_name(record, seat) for seat in (0, 1))
    head = tr(
        "{format}, game {number}: {first} against {second}. Times are Discord's, in UTC.",
        format=game_name(record),
        number=record.id,
        first=first,
        second=second,
    )
    text = [head, "", *log_lines(record, record.lines[:start], None, referees)]
    rounds = {(each.dealt_at, each.grid): (number, each) for number, each in enumerate(match.rounds, 1)}
    pictures = []
    for entries in dealt:
        deal, (grid,) = entries[0].action, entries[0].action.grids
        lines, start = record.lines[start : start + len(entries)], start + len(entries)
        number, round_ = rounds.get((deal.at, grid), (0, None))
        if round_ and not round_.over and not match.ending:
            text += [
                "",
                *log_lines(record, [line for line in lines if line.entry.action.kind in RULINGS], None, referees),
            ]
            continue
        if not round_:
            title = tr("Round taken back")
        elif not round_.over:
            title = tr("Round {number}, not finished", number=number)
        else:
            title = tr("Round {number}", number=number)
            pictures.append(solution(grid, title, Look(design=record.design)))
        haps = tr("Haps: {haps}", haps=write_trios(grid.haps)) if grid.haps else tr("Haps: none")
        text += [
            "",
            tr("{round}, dealt at {time}", round=title, time=log_time(deal.at)),
            *card_lines(grid, record.design),
            haps,
        ]
        text += log_lines(record, lines, deal.at, referees)
    log = log_file(f"match-{record.id}", text)
    said = tr_count(
        "The log of game {number}, with {count} finished round.",
        "The log of game {number}, with {count} finished rounds.",
        len(pictures),
        number=record.id,
    )
    return Post(said, pictures[-_MOST_PICTURES:], attachments=[log])


def _seconds(figure: object) -> str:
    return tr("{seconds} s", seconds=figure)


def log_lines(record: Record, lines: Sequence[Line], since: int | None, referees: Mapping[int, str]) -> list[str]:
    """Returns a game's actions as lines of text. With `since`, each also shows how many seconds after that it came."""
    return [_match_line(record, line, since, referees) for line in lines if line.entry.action.kind not in _UNTOLD]


def _match_line(record: Record, line: Line, since: int | None, referees: Mapping[int, str]) -> str:
    action = line.entry.action
    numbers = {
        Kind.REPLAY: tr("round {number}", number=action.number),
        Kind.ADJUST: f"{action.number or 0:+}",
        Kind.EXTEND: f"+{_seconds((action.number or 0) // SECOND)}",
    }
    words = [
        log_time(action.at),
        f"(+{_seconds(format((action.at - since) / SECOND, '.3f'))})" if since is not None else None,
        referee_name(line, referees),
        log_name(record, action.seat) if action.seat is not None and action.kind is not Kind.START else None,
        log_kind(action.kind),
        *map(write_trio, action.trios),
        numbers.get(action.kind, tr("message {id}", id=action.number)) if action.number else None,
        log_verdict(line.entry.verdict) if line.entry.verdict else None,
        f"({action.reason})" if action.reason else None,
    ]
    return " ".join(filter(None, words))


def entries_of(record: Record, puzzle: Puzzle) -> Post:
    """Lists who has answered a puzzle and when, without their answers."""
    entries = sorted((puzzle.last_change(seat), seat) for seat in record.counted_seats)
    head = f"**{puzzle_name(puzzle.hosting)}** · {tr('Game {number}', number=record.id)}"
    if not entries:
        return Post(lines(head, tr("Nobody answered.") if puzzle.ending else tr("Nobody has answered yet.")))
    listed = [f"- {plain(log_name(record, seat))} · {stamp(at, 'f')}" for at, seat in entries]
    total = tr_count(
        "{count} person has answered, and last made a change at:",
        "{count} people have answered, and last made a change at:",
        len(entries),
    )
    rows = [(id_cell(record.players[seat].user_id), record.players[seat].name, time_cell(at)) for at, seat in entries]
    return entries_post(lines(head, total), listed, ("user_id", "name", "changed_at"), rows)


def puzzle_log(record: Record, puzzle: Puzzle, referees: Mapping[int, str]) -> Post:
    """Returns a puzzle's log. Haps and answers are left out until the reveal, since a referee may still enter."""
    head = tr("Puzzle, game {number}. Times are Discord's, in UTC.", number=record.id)
    text = [head, *([puzzle.hosting.title] if puzzle.hosting and puzzle.hosting.title else [])]
    for number, grid in enumerate(puzzle.grids, 1):
        text += [
            "",
            haps_line(number, grid) if puzzle.revealed else tr("Grid {number}", number=number),
            *card_lines(grid, record.design),
        ]
    listed = {None, *record.counted_seats}
    text += [
        "",
        *(_puzzle_line(record, puzzle, each, referees) for each in record.lines if each.entry.action.seat in listed),
    ]
    if puzzle.ending is Ending.PLAYED_OUT:
        standings = puzzle.standings(record.counted_seats)
        text += ["", *(f"{each.rank}. {log_name(record, each.seat)}: {each.score}" for each in standings)]
    log = log_file(f"puzzle-{record.id}", text)
    if puzzle.revealed:
        said = tr("The log of game {number}, with everyone's answers.", number=record.id)
        return Post(said, solutions(puzzle.grids, Look(design=record.design)), attachments=[log])
    said = tr("The log of game {number}. It has not been revealed, so the log holds no answers.", number=record.id)
    return Post(said, attachments=[log])


def _puzzle_line(record: Record, puzzle: Puzzle, line: Line, referees: Mapping[int, str]) -> str:
    action = line.entry.action
    words = [log_time(action.at), referee_name(line, referees)]
    words += [log_name(record, action.seat) if action.seat is not None else None, log_kind(action.kind)]
    if action.kind is Kind.ANSWER and (number := action.number) and puzzle.revealed:
        words.append(tr("grid {number}:", number=number))
        words += [f"{write_trio(trio)} {log_verdict(puzzle.verdict(number, trio))}" for trio in action.trios]
    return " ".join(filter(None, words))
