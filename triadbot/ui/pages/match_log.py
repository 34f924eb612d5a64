"""A match's log for its referee. It holds only finished rounds, so it gives no answer away, nor a host's next grid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from triadbot.card_words import card_lines
from triadbot.game.actions import SECOND, Kind
from triadbot.game.coach import deals
from triadbot.game.formats.match import Match
from triadbot.game.grid import write_trio
from triadbot.language import tr, tr_count
from triadbot.store.records import Line, Record
from triadbot.ui.formats.common import solution
from triadbot.ui.formats.names import game_name
from triadbot.ui.outbound.post import Attachment, Post
from triadbot.ui.pages.log_lines import log_kind, log_name, log_time, log_verdict, referee_name
from triadbot.ui.words import write_trios

_MOST_PICTURES = 9
_UNTOLD = (Kind.DEAL, Kind.POST)


def log_page(record: Record, match: Match, referees: Mapping[int, str]) -> Post:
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
    text = [head, "", *_told(record, record.lines[:start], None, referees)]
    rounds = {(each.dealt_at, each.grid): (number, each) for number, each in enumerate(match.rounds, 1)}
    pictures = []
    for entries in dealt:
        deal, (grid,) = entries[0].action, entries[0].action.grids
        lines, start = record.lines[start : start + len(entries)], start + len(entries)
        number, round_ = rounds.get((deal.at, grid), (0, None))
        if round_ and not round_.over and not match.ending:
            text += ["", *_told(record, [line for line in lines if line.referee_id], None, referees)]
            continue
        if not round_:
            title = tr("Round taken back")
        elif not round_.over:
            title = tr("Round {number}, not finished", number=number)
        else:
            title = tr("Round {number}", number=number)
            pictures.append(solution(grid, title))
        haps = tr("Haps: {haps}", haps=write_trios(grid.haps)) if grid.haps else tr("Haps: none")
        text += ["", tr("{round}, dealt at {time}", round=title, time=log_time(deal.at)), *card_lines(grid), haps]
        text += _told(record, lines, deal.at, referees)
    log = Attachment(f"match-{record.id}.txt", "\n".join([*text, ""]).encode())
    said = tr_count(
        "The log of game {number}, with {count} finished round.",
        "The log of game {number}, with {count} finished rounds.",
        len(pictures),
        number=record.id,
    )
    return Post(said, pictures[-_MOST_PICTURES:], attachments=[log])


def _seconds(figure: object) -> str:
    return tr("{seconds} s", seconds=figure)


def _told(record: Record, lines: Sequence[Line], since: int | None, referees: Mapping[int, str]) -> list[str]:
    return [_line(record, line, since, referees) for line in lines if line.entry.action.kind not in _UNTOLD]


def _line(record: Record, line: Line, since: int | None, referees: Mapping[int, str]) -> str:
    action = line.entry.action
    numbers = {
        Kind.REPLAY: tr("round {number}", number=action.number),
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
    ]
    return " ".join(filter(None, words))
