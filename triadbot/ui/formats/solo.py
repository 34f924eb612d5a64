"""A run in play, and the end of a practice run."""

from __future__ import annotations

from collections.abc import Collection

from discord import ButtonStyle

from triadbot.game.actions import Ending, Entry, Kind, Verdict
from triadbot.game.codes import grid_code
from triadbot.game.formats.solo import Run
from triadbot.store.records import Record
from triadbot.ui.formats.common import (
    InPlay,
    Scene,
    answers,
    gyul_button,
    how_to_call,
    keypad,
    news_lines,
    review_button,
    verdict_line,
)
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import count, found_line, lines, listed, span, stamp, stopwatch, write_trios


def run_buttons(record: Record, run: Run, pressed: Collection[int] = ()) -> list[list[Button]]:
    return [*keypad(record.id, run.grid, pressed=pressed), [gyul_button(record.id)]]


def run_scene(scene: Scene, run: Run) -> Post:
    title = "Practice" if scene.record.day is None else f"Daily #{scene.record.day}"
    unranked = " · unranked" if run.hinted or run.rules.from_code else ""
    text = lines(
        f"**{scene.name(0)} · {title}**{unranked} · started {stamp(run.shown_at)}",
        verdicts(scene, run),
        found_line(run.found) + (f" · Penalties: +{span(run.penalties)}" if run.mistakes else ""),
        _hint(scene, run),
        None if run.found or run.mistakes else how_to_call(scene),
    )
    return Post(text, [InPlay(run.grid, scene.marks)], run_buttons(scene.record, run))


def verdicts(scene: Scene, run: Run) -> str:
    def line_of(entry: Entry) -> str | None:
        if entry.action.kind is not Kind.HAP:
            return None
        cost = "" if entry.verdict is Verdict.RIGHT else f" · +{span(run.rules.penalty)}"
        return f"{verdict_line(scene, entry, run.grid)}{cost}"

    return news_lines(scene, line_of)


def _hint(scene: Scene, run: Run) -> str | None:
    if run.hint:
        cards = listed([f"**{number}**" for number in run.hint])
        return f"💡 {'Cards' if run.hint[1:] else 'Card'} {cards} {'are' if run.hint[1:] else 'is'} in a Hap to find."
    return "💡 There is no Hap left to hint at." if scene.has(Kind.HINT) and not run.missed else None


def penalties(run: Run) -> str:
    if not run.mistakes:
        return "no penalties"
    return f"{count(run.mistakes, 'penalty', 'penalties')} (+{span(run.penalties)})"


def headline(run: Run) -> str:
    (result,) = run.results()
    if result.millis is not None:
        return f"✅ Gyul! Solved in {stopwatch(result.millis)}"
    if run.ending is Ending.PLAYED_OUT:
        return "❌ Gyul came too soon: the run has failed"
    return {Ending.RESIGNED: "🏳️ Run given up", Ending.IDLE: f"💤 Run abandoned after {span(run.rules.idle)}"}.get(
        run.ending or Ending.ABANDONED, "Run abandoned"
    )


def practice_result(scene: Scene, run: Run, best: int | None) -> Post:
    (result,) = run.results()
    if result.ranked and result.millis == best:
        record = "🏅 **New personal best!**"
    else:
        record = f"Personal best: {stopwatch(best) if best is not None else 'none yet'}"
    unranked = "a hint was used" if run.hinted else "the grid came from a code" if run.rules.from_code else None
    text = lines(
        verdicts(scene, run),
        f"### {headline(run)}",
        f"**{scene.name(0)}** · {run.grid.deck.label} deck · {penalties(run)}",
        f"Missed: {write_trios(run.missed)}" if run.missed else None,
        record + (f" · This run is unranked: {unranked}." if unranked else ""),
        f"-# Friends can race this grid: `/practice code:{grid_code(run.grid)}`",
    )
    again = Button("Play again", route("practice", run.grid.deck), ButtonStyle.primary)
    picture = answers(run.grid, run.found, run.shown_at, "Answers", scene.marks)
    return Post(text, [picture], [[again, review_button(scene.record.id)]])
