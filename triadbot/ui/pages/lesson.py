"""The first lesson: a Hap, a near miss and a Gyul, in about a minute."""

from __future__ import annotations

from functools import partial

from discord import ButtonStyle

from triadbot.art import grid_picture, trios_picture
from triadbot.game.cards import Deck
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import trio_of, write_trio
from triadbot.ui.formats.common import solution
from triadbot.ui.outbound.post import Button, Drawing, Post, route
from triadbot.ui.pages.examples import explained
from triadbot.ui.words import lines, write_trios

_GRID = example_grid(Deck.CLASSIC)
_NEAR_MISS = near_misses(_GRID)[0]
_RULE = "Three cards are a **Hap** when shape, colour and background are each **all the same** or **all different**."

HAP, NEAR_MISS, THIRD_CARD, GYUL, DONE = range(1, 6)


def lesson_scene(step: int, marks: bool, verdict: str | None = None) -> Post:
    first, second, last = _GRID.haps
    heading = f"**Lesson · step {step} of {GYUL}**"
    grid: Drawing = partial(grid_picture, _GRID, marks=marks, caption="Lesson")

    def offer(*labels: object, style: ButtonStyle = ButtonStyle.secondary) -> list[Button]:
        return [Button(str(label), route("learn", step, label), style) for label in labels]

    if step == HAP:
        shown = partial(trios_picture, _GRID, [explained(_GRID, first)], title="A Hap", marks=marks)
        text = lines(heading, _RULE, f"Cards **{write_trio(first)}** are one.")
        return Post(text, [shown], [offer("Next", style=ButtonStyle.primary)])
    if step == NEAR_MISS:
        asked = f"Cards **{write_trio(_NEAR_MISS)}** are a near miss. Which feature splits **two and one**?"
        features = [feature.name.capitalize() for feature in _GRID.deck.features]
        return Post(lines(verdict, heading, asked), [grid], [offer(*features)])
    if step == THIRD_CARD:
        asked = f"Any two cards have just one partner. Which card makes a Hap with **{second[0]}** and **{second[1]}**?"
        return Post(lines(verdict, heading, asked), [grid], [offer(*range(row, row + 3)) for row in (1, 4, 7)])
    if step == GYUL:
        asked = f"Found: {write_trios(_GRID.haps)}. When you see no more, say so by calling **Gyul**."
        told = f"{verdict} One more is here: **{write_trio(last)}**."
        return Post(lines(told, heading, asked), [grid], [offer("Gyul", style=ButtonStyle.success)])
    text = lines(
        "### ✅ Gyul! That's the whole game.",
        "In a game, press three numbers to call a Hap, and **Gyul** when none is left.",
        "Try a short match against the easy AI, or practise with no opponent.",
    )
    play = Button("Play the AI", route("play", "show", "easy", 1), ButtonStyle.primary)
    return Post(
        text, [solution(_GRID, "All the Haps", marks)], [[play, Button("Practice", route("practice", _GRID.deck))]]
    )


def after_choice(step: int, choice: str, marks: bool) -> Post:
    """A wrong choice is explained, and the step is asked again."""
    if step == NEAR_MISS:
        comparison = next(each for each in _GRID.compare(_NEAR_MISS) if each.feature == choice.lower())
        verdict = (
            f"✅ Yes ({comparison}). One split spoils it." if comparison.spoils else f"That one is fine ({comparison})."
        )
        return lesson_scene(step + comparison.spoils, marks, verdict)
    if step == THIRD_CARD:
        pair = _GRID.haps[1][:2]
        if int(choice) in pair:
            return lesson_scene(step, marks, f"You have card {choice} already.")
        trio = trio_of((*pair, int(choice)))
        if why := "; ".join(map(str, _GRID.spoilers(trio))):
            return lesson_scene(step, marks, f"❌ {write_trio(trio)} is not a Hap ({why}).")
        return lesson_scene(GYUL, marks, f"✅ **{write_trio(trio)}** is a Hap.")
    return lesson_scene(step + 1, marks)
