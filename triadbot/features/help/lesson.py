"""The first lesson: a Hap, a near miss and a Gyul, in about a minute."""

from __future__ import annotations

from enum import StrEnum
from functools import partial

from discord import ButtonStyle

from triadbot.art.grids import grid_picture
from triadbot.card_words import describe_comparison, feature_name, why_not
from triadbot.chat.board_parts import solution
from triadbot.chat.examples import example_of
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import lines, write_trios
from triadbot.features.help.topics import page_text
from triadbot.features.matches.presenter import first_match_button
from triadbot.features.solo.presenter import practice_button
from triadbot.game.cards import Deck, Look
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import trio_of, write_trio
from triadbot.language import tr, tr_as

_GRID = example_grid(Deck.CLASSIC)
_NEAR_MISS = near_misses(_GRID)[0]

HAP, NEAR_MISS, THIRD_CARD, GYUL = range(1, 5)


class Course(StrEnum):
    """Says whether the lesson was opened alone or as a warm-up for a first Daily. Only the last page differs.

    Each value is the name that starts the ids of the lesson's buttons, so a press keeps the course.
    """

    LESSON = "learn"
    WARM_UP = "warmup"


def before_a_first_daily(look: Look) -> Post:
    """Returns the page that shows a newcomer how to play, before they use their one attempt at the Daily."""
    example = example_of(_GRID, {tr("Example"): (_GRID.haps[0], _NEAR_MISS)}, look)
    warm_up = Button(tr_as("button", "Warm up"), route(Course.WARM_UP, HAP, "next"), ButtonStyle.primary)
    return Post(lines(page_text("first-daily"), example.text), example.drawings, [[warm_up, _start_button()]])


def _start_button() -> Button:
    """Returns the button that begins a newcomer's attempt at today's Daily."""
    return Button(tr_as("button", "Start"), route("dailystart"), ButtonStyle.success)


def lesson_page(course: Course, step: int, look: Look, verdict: str | None = None) -> Post:
    """Returns the page for one step of the lesson. After the last step, GYUL, it returns the closing page.

    `verdict` is a line on the person's previous answer, shown above the question.
    """
    first, second, last = _GRID.haps
    heading = tr("**Lesson · step {number} of {total}**", number=step, total=GYUL)
    grid = partial(grid_picture, _GRID, look=look, caption=tr("Lesson"))

    def offer(label: str, choice: object, style: ButtonStyle = ButtonStyle.secondary) -> Button:
        return Button(label, route(course, step, choice), style)

    if step == HAP:
        example = example_of(_GRID, {tr("A Hap"): (first,)}, look)
        rule = tr(
            "Three cards are a **Hap** when shape, colour and background are each "
            "**all the same** or **all different**."
        )
        text = lines(heading, rule, tr("Cards **{trio}** are a Hap.", trio=write_trio(first)), example.text)
        return Post(text, example.drawings, [[offer(tr_as("button", "Next"), "next", ButtonStyle.primary)]])
    if step == NEAR_MISS:
        asked = tr(
            "Cards **{trio}** are a near miss: in one feature, **two match and the third differs**. Which feature?",
            trio=write_trio(_NEAR_MISS),
        )
        features = [offer(feature_name(each.name).capitalize(), each.name) for each in _GRID.deck.features]
        return Post(lines(verdict, heading, asked), [grid], [features])
    if step == THIRD_CARD:
        asked = tr(
            "Any two cards have just one partner. Which card makes a Hap with **{first}** and **{second}**?",
            first=second[0],
            second=second[1],
        )
        keys = [[offer(str(number), number) for number in range(row, row + 3)] for row in (1, 4, 7)]
        return Post(lines(verdict, heading, asked), [grid], keys)
    if step == GYUL:
        more = tr("One more is here: **{trio}**.", trio=write_trio(last))
        asked = tr("Found: {haps}. When you see no more, say so by calling **Gyul**.", haps=write_trios(_GRID.haps))
        gyul = offer(tr_as("button", "Gyul"), "gyul", ButtonStyle.success)
        return Post(lines(verdict, more, heading, asked), [grid], [[gyul]])
    if course is Course.WARM_UP:
        advice, first_button = tr("**Start** begins your one attempt at today's Daily, and its clock."), _start_button()
    else:
        advice = tr("Try a short match against the easy AI, or practise with no opponent.")
        first_button = first_match_button()
    text = lines(
        tr("### ✅ Gyul! That's the whole game."),
        tr("In a game, press three numbers to call a Hap, and **Gyul** when none is left."),
        advice,
    )
    buttons = [first_button, practice_button()]
    return Post(text, [solution(_GRID, tr("All the Haps"), look)], [buttons])


def after_choice(course: Course, step: int, choice: str, look: Look) -> Post:
    """Returns the next step after a right choice. A wrong choice is explained, and its step is asked again."""
    if step == NEAR_MISS:
        comparison = next(each for each in _GRID.compare(_NEAR_MISS) if each.feature == choice.lower())
        why = describe_comparison(comparison)
        if comparison.spoils:
            return lesson_page(course, THIRD_CARD, look, tr("✅ Yes ({why}). One split spoils it.", why=why))
        return lesson_page(course, step, look, tr("That one is fine ({why}).", why=why))
    if step == THIRD_CARD:
        pair = _GRID.haps[1][:2]
        if int(choice) in pair:
            return lesson_page(course, step, look, tr("You have card {number} already.", number=choice))
        trio = trio_of((*pair, int(choice)))
        if why := why_not(_GRID, trio):
            return lesson_page(
                course, step, look, tr("❌ {trio} is not a Hap ({why}).", trio=write_trio(trio), why=why)
            )
        return lesson_page(course, GYUL, look, tr("✅ **{trio}** is a Hap.", trio=write_trio(trio)))
    return lesson_page(course, step + 1, look)
