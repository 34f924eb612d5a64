"""A match's log for its referee. It stops short of the round in play, whose answers it would give away."""

from __future__ import annotations

from datetime import UTC, datetime

from triadbot.game.actions import RULINGS, SECOND, Kind
from triadbot.game.formats.match import Match
from triadbot.game.grid import write_trio
from triadbot.game.review import deals
from triadbot.store.records import Line, Record
from triadbot.ui.formats.common import seat_name, solution
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import Attachment, Post
from triadbot.ui.words import count, write_trios

_MOST_PICTURES = 9
_UNTOLD = (Kind.DEAL, Kind.POST)


def log_scene(record: Record, match: Match) -> Post:
    dealt = deals(record.log)
    start = len(record.lines) - sum(map(len, dealt))
    names = " against ".join(_name(record, seat) for seat in range(len(record.players)))
    text = [f"{format_name(record.format)}, game {record.id}: {names}. Times are Discord's, in UTC.", ""]
    text += [_line(record, line, None) for line in record.lines[:start] if line.entry.action.kind not in _UNTOLD]
    numbers = {(each.dealt_at, each.grid): number for number, each in enumerate(match.rounds, 1)}
    pictures = []
    for entries in dealt[:-1] if match.in_round else dealt:
        deal, (grid,) = entries[0].action, entries[0].action.grids
        number = numbers.get((deal.at, grid))
        title = f"Round {number}" if number else "Round taken back"
        text += ["", f"{title}, dealt at {_time(deal.at)}", *grid.lines(), f"Haps: {write_trios(grid.haps) or 'none'}"]
        lines, start = record.lines[start : start + len(entries)], start + len(entries)
        text += [_line(record, line, deal.at) for line in lines if line.entry.action.kind not in _UNTOLD]
        pictures.append(solution(grid, title))
    log = Attachment(f"match-{record.id}.txt", "\n".join([*text, ""]).encode())
    return Post(f"The log of {count(len(pictures), 'finished round')}.", pictures[-_MOST_PICTURES:], attachments=[log])


def _name(record: Record, seat: int) -> str:
    return " ".join(seat_name(record.rules, record.players, seat).split())


def _line(record: Record, line: Line, since: int | None) -> str:
    action = line.entry.action
    words = [
        _time(action.at),
        f"(+{(action.at - since) / SECOND:.3f} s)" if since is not None else None,
        f"referee {line.referee_id or '(deleted)'}:" if line.referee_id or action.kind in RULINGS else None,
        _name(record, action.seat) if action.seat is not None and action.kind is not Kind.START else None,
        "won the race" if action.kind is Kind.SETTLE else action.kind.value,
        *map(write_trio, action.trios),
        f"message {action.number}" if action.number else None,
        f"[{line.entry.verdict}]" if line.entry.verdict else None,
    ]
    return " ".join(filter(None, words))


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at // SECOND, UTC):%Y-%m-%d %H:%M:%S}.{at % SECOND:03}"
