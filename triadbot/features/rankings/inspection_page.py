"""Shows an admin someone's last ranked runs. The page points out what is unusual, and draws no conclusion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from unicodedata import east_asian_width

from triadbot.chat.post import MOST_CHARACTERS, Post
from triadbot.chat.words import format_name, lines, plain, span, stamp, stopwatch
from triadbot.features.daily.presenter import daily_name
from triadbot.features.rankings.checks import Act, Check, InspectedRun, RankedRun
from triadbot.game import evidence
from triadbot.game.actions import SECOND, Kind
from triadbot.game.evidence import Evidence, Unusual
from triadbot.game.formats.registry import FORMATS
from triadbot.language import tr, tr_as, tr_count, tr_later
from triadbot.store.records import Record, Way

_WAYS = {Way.KEYPAD: "k", Way.TYPED: "t", Way.COMMAND: "/", None: "?"}
_ACTS = {
    Act.INSPECTED: tr_later("-# {admin} inspected them {when}."),
    Act.STRUCK: tr_later("-# {admin} struck game {game} {when}."),
    Act.RESTORED: tr_later("-# {admin} put game {game} back {when}."),
}


def inspection_page(
    name: str, runs: Sequence[InspectedRun], series: Sequence[RankedRun], earlier: Sequence[Check]
) -> Post:
    if not runs and not series:
        return Post(tr("**{name}** has no ranked run in this server.", name=plain(name)))
    text = lines(
        _runs(name, runs) if runs else tr("**{name}**'s last rushes and races here", name=plain(name)),
        *(f"- {tr('Game {number}', number=each.game_id)} · {_result(each)}{' x' * each.struck}" for each in series),
        tr("-# This is no proof: good players are fast. `/setup strike` takes one result out."),
    )
    for line in map(_check_line, earlier):
        text += f"\n{line}" if len(text) + len(line) < MOST_CHARACTERS else ""
    return Post(text)


def _runs(name: str, runs: Sequence[InspectedRun]) -> str:
    found = [Evidence.of(run.record.replay(), run.field, run.field_median) for run in runs]
    return lines(
        tr_count(
            "**{name}**'s last ranked run here",
            "**{name}**'s last {count} ranked runs here",
            len(runs),
            name=plain(name),
        ),
        _table(runs, found),
        tr(
            "-# In seconds. Field: the others' median on that Daily. By: k keypad, t typed, / command, ? not recorded. "
            "! unusual, x struck."
        ),
        *_unusual(found) or [tr("Nothing stands out.")],
    )


def _result(run: RankedRun) -> str:
    what = daily_name(run.day) if run.day else format_name(FORMATS[run.format])
    if run.score is not None:
        return f"{what} · {tr('score {points}', points=run.score)}"
    return what if run.millis is None else f"{what} · {stopwatch(run.millis)}"


def strike_line(run: RankedRun, *, struck: bool, changed: bool) -> str:
    values = {"game": run.game_id, "result": f"{plain(run.name)} · {_result(run)}"}
    if struck and changed:
        return tr("Game {game} ({result}) is out of this server's rankings. `struck: False` puts it back.", **values)
    if struck:
        return tr("Game {game} ({result}) has been struck already.", **values)
    if changed:
        return tr("Game {game} ({result}) is back in this server's rankings.", **values)
    return tr("Game {game} ({result}) was not struck.", **values)


def _ways(record: Record) -> str:
    """Returns a symbol for each of keypad, typing and slash command that the player used to call Haps in a run."""
    return "".join(dict.fromkeys(_WAYS[line.way] for line in record.lines if line.entry.action.kind is Kind.HAP))


def _table(runs: Sequence[InspectedRun], found: Sequence[Evidence]) -> str:
    """Lays the runs out as a table in a code block that is narrow enough for a phone."""
    heading = [
        tr_as("column", "Game"),
        tr_as("column: time to the first Hap", "1st"),
        tr_as("column", "Total"),
        tr_as("column", "Field"),
        tr_as("column: errors", "Err"),
        tr_as("column: how they called", "By"),
    ]
    rows = [
        [
            str(run.record.id),
            *map(_seconds, (each.to_first_hap, each.total, each.field_median)),
            str(each.errors),
            _ways(run.record),
        ]
        for run, each in zip(runs, found, strict=True)
    ]
    marks = ["", *("!" * bool(each.unusual) + "x" * run.struck for run, each in zip(runs, found, strict=True))]
    widths = [max(map(_width, column)) for column in zip(heading, *rows, strict=True)]
    table = (
        " ".join([*map(_right_aligned, row, widths), mark]).rstrip()
        for row, mark in zip([heading, *rows], marks, strict=True)
    )
    return lines("```", *table, "```")


def _width(text: str) -> int:
    """Counts the columns that text takes in a code block, where a Korean letter takes two."""
    return sum(2 if east_asian_width(each) == "W" else 1 for each in text)


def _right_aligned(text: str, width: int) -> str:
    return " " * (width - _width(text)) + text


def _seconds(millis: int | None) -> str:
    return "-" if millis is None else f"{millis / SECOND:.{0 if millis >= 100 * SECOND else 1}f}"


def _unusual(found: Sequence[Evidence]) -> list[str]:
    counts = Counter(kind for each in found for kind in each.unusual)
    notes = {
        Unusual.QUICK_START: tr_count(
            "- In {count} run the first Hap came within {time}.",
            "- In {count} runs the first Hap came within {time}.",
            counts[Unusual.QUICK_START],
            time=span(evidence.QUICK_START),
        ),
        Unusual.QUICK_RUN: tr_count(
            "- {count} run took under {time} in all.",
            "- {count} runs took under {time} in all.",
            counts[Unusual.QUICK_RUN],
            time=span(evidence.QUICK_RUN),
        ),
        Unusual.FAR_AHEAD: tr_count(
            "- {count} run was over {times} times as fast as the field.",
            "- {count} runs were over {times} times as fast as the field.",
            counts[Unusual.FAR_AHEAD],
            times=evidence.TIMES_THE_FIELD,
        ),
    }
    return [note for kind, note in notes.items() if counts[kind]]


def _check_line(check: Check) -> str:
    admin = f"<@{check.admin_id}>" if check.admin_id else tr("Someone")
    return tr(_ACTS[check.act], admin=admin, game=check.game_id, when=stamp(check.at))
