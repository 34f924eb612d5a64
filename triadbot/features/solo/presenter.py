"""Builds the board of a practice run, which the Daily also uses, and a practice run's result."""

from __future__ import annotations

from functools import partial

from discord import ButtonStyle

from triadbot.art.trios import trios_picture
from triadbot.chat import board_parts
from triadbot.chat.post import Button, Post, route
from triadbot.chat.presenter import Presenter, Scene
from triadbot.chat.words import deck_line, format_name, lines, span, stamp, stopwatch
from triadbot.game.actions import Ending, Entry, Kind, Verdict
from triadbot.game.cards import USUAL_CARDS, DeckChoice, Look
from triadbot.game.codes import grid_code
from triadbot.game.formats.solo import Run, RunRules
from triadbot.language import tr, tr_as, tr_count
from triadbot.store import results
from triadbot.store.records import Record


class PracticePresenter(Presenter[Run]):
    def line(self, scene: Scene, state: Run, entry: Entry) -> str | None:
        if entry.action.kind is not Kind.HAP:
            return None
        cost = "" if entry.verdict is Verdict.RIGHT else f" · +{span(state.rules.penalty)}"
        return f"{board_parts.verdict_line(scene, entry, state.grid)}{cost}"

    async def render(self, scene: Scene, state: Run) -> Post:
        if state.ending:
            return await self.result(scene, state)
        heading = [f"**{scene.name(0)} · {self.title(scene)}**", tr("started {when}", when=stamp(state.shown_at))]
        heading += [tr("interrupted")] if state.interrupted else []
        heading += [tr("unranked")] if state.hinted or state.interrupted or not state.rules.rated else []
        cost = f" · {tr('Penalties: +{time}', time=span(state.penalties))}" if state.mistakes else ""
        text = lines(
            " · ".join(heading),
            scene.news,
            board_parts.found_so_far(state.found) + cost,
            _hint(scene, state),
            None if state.found or state.mistakes else board_parts.how_to_call(scene),
        )
        keys = board_parts.keypad(scene.record.id, state.deck, down=board_parts.own_keys(scene))
        return Post(
            text, [board_parts.InPlay(state.grid, scene.look)], [*keys, [board_parts.gyul_button(scene.record.id)]]
        )

    def title(self, scene: Scene) -> str:
        rules = scene.record.rules
        if isinstance(rules, RunRules) and rules.past_daily:
            return tr("Practice on Daily #{number}", number=rules.past_daily)
        return format_name(scene.record.format)

    async def result(self, scene: Scene, run: Run) -> Post:
        """Returns a practice run's result, kept to two lines since others are talking in the channel.

        The picture of the grid's Haps is left to the Answers button.
        """
        record = scene.record
        best = await scene.db.read(results.personal_best, record.players[0].user_id or 0, record.format, run.deck)
        outcome = [f"**{scene.name(0)}**", headline(run), penalties(run), _against_the_best(run, best)]
        small_print = [
            deck_line(run.deck_choice),
            board_parts.missed_line(run.grid, run.found),
            why_unranked(run),
            f"`/practice code:{grid_code(run.grid)}`",
            tr("Game {number}", number=record.id),
        ]
        again = Button(tr("Play again"), route("practice", run.deck_choice), ButtonStyle.primary)
        buttons = [again, Button(tr("Answers"), route("solution", record.id)), board_parts.review_button(record.id)]
        return Post(lines(" · ".join(outcome), f"-# {' · '.join(filter(None, small_print))}"), buttons=[buttons])


def answers_page(record: Record, run: Run, look: Look) -> Post:
    """Returns the private reply to the Answers button: a picture of a finished run's grid and its Haps."""
    rows = board_parts.found_rows(record, run.grid, run.found, None if run.interrupted else run.shown_at)
    text = tr("-# Friends can race this grid: `/practice code:{code}`", code=grid_code(run.grid))
    return Post(text, [partial(trios_picture, run.grid, rows, title=tr("Answers"), look=look)])


def practice_button(choice: DeckChoice = USUAL_CARDS) -> Button:
    return Button(tr_as("button", "Practice"), route("practice", choice))


def penalties(run: Run) -> str:
    if not run.mistakes:
        return tr("no penalties")
    return tr_count("{count} penalty (+{time})", "{count} penalties (+{time})", run.mistakes, time=span(run.penalties))


def headline(run: Run) -> str:
    (result,) = run.results()
    if result.millis is not None:
        return tr("✅ Gyul! Solved in {time}", time=stopwatch(result.millis))
    if run.solved:
        return tr("✅ Gyul! Solved · time interrupted")
    match run.ending:
        case Ending.PLAYED_OUT:
            return tr("❌ Gyul came too soon: the run has failed")
        case Ending.RESIGNED:
            return tr("🏳️ Run given up")
        case Ending.IDLE:
            return tr("💤 Run abandoned after {time}", time=span(run.rules.idle))
    return tr("Run abandoned")


def _hint(scene: Scene, run: Run) -> str | None:
    match run.hint:
        case (card,):
            return tr("💡 Card **{card}** is in a Hap to find.", card=card)
        case (first, second):
            return tr("💡 Cards **{first}** and **{second}** are in a Hap to find.", first=first, second=second)
    return tr("💡 There is no Hap left to hint at.") if scene.has(Kind.HINT) and not run.missed else None


def _against_the_best(run: Run, best: int | None) -> str:
    (result,) = run.results()
    if best is None:
        return tr("Personal best: none yet")
    if result.ranked and result.millis == best:
        return tr("🏅 **New personal best!**")
    ties = result.millis is not None and stopwatch(result.millis) == stopwatch(best)
    return tr("Personal best: {time}", time=stopwatch(best, exact=ties))


def why_unranked(run: Run) -> str | None:
    if run.solved and run.interrupted:
        return tr("This run is unranked: I was offline for a part of it.")
    if run.hinted:
        return tr("This run is unranked: a hint was used.")
    if run.rules.past_daily:
        return tr("This run is unranked: that Daily's answers are public.")
    return tr("This run is unranked: the grid came from a code.") if run.rules.from_code else None
