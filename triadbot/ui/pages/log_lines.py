"""The pieces of a line in a referee's log. It is a text file, so nothing is escaped."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime

from triadbot.game.actions import RULINGS, SECOND, Kind, Verdict
from triadbot.language import tr, tr_as
from triadbot.store.records import Line, Record
from triadbot.ui.formats.names import seat_name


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


def referee_name(line: Line, referees: Mapping[int, str]) -> str | None:
    """None for a line that is no referee's."""
    if not line.referee_id and line.entry.action.kind not in RULINGS:
        return None
    name = " ".join(referees.get(line.referee_id or 0, "").split()) or line.referee_id or tr("Someone")
    return tr("referee {name}:", name=name)
