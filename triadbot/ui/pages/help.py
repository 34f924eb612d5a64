"""How to play. The texts are in `data/help`, and the game's own renderer illustrates them."""

from __future__ import annotations

from functools import partial

from discord import ButtonStyle

from triadbot.art import drill_picture, face_down_picture, grid_picture
from triadbot.art.bracket import Contender, bracket_picture
from triadbot.features.solo.presenter import practice_button
from triadbot.game.cards import Deck, Look
from triadbot.game.drill import question
from triadbot.game.examples import example_grid, near_misses
from triadbot.language import tr, tr_as, tr_later, tr_lines
from triadbot.resources import help_text
from triadbot.ui.formats.common import solution
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.pages.examples import Example, example_of, short_example
from triadbot.ui.pages.figures import figures
from triadbot.ui.words import lines

# Short rows, so that none wraps on a phone.
_ROWS = (
    {
        "basics": tr_later("Basics"),
        "calls": tr_later("Calls"),
        "strategy": tr_later("Strategy"),
        "stats": tr_later("Stats"),
    },
    {
        "practice": tr_later("Practice"),
        "daily": tr_later("Daily"),
        "hunt": tr_later("Hunt"),
        "puzzle": tr_later("Puzzle"),
    },
    {"matches": tr_later("Matches"), "show": tr_later("Show rules"), "finale": tr_later("Finale")},
    {"deathmatch": tr_later("Death Match"), "tournaments": tr_later("Tournaments")},
    {"setup": tr_later("For admins"), "hosting": tr_later("For hosts"), "privacy": tr_later("Privacy")},
)
TOPICS = {topic: label for row in _ROWS for topic, label in row.items()}
ALL_TOPICS = "topics"


def page_text(topic: str) -> str:
    """Each line of a page is one message of the catalogue, and its figures come from the rules."""
    return tr_lines(help_text(topic), **figures(topic))


def help_page(topic: str, look: Look, privacy_url: str | None) -> Post:
    """A page has few buttons, or they would push its text off a phone's screen."""
    if topic == ALL_TOPICS:
        return Post(page_text(topic), buttons=[_topic_buttons(row) for row in _ROWS])
    rows = [[_lesson_button(), Button(tr_as("button", "All topics"), route("help", ALL_TOPICS))]]
    if topic == "basics":
        rows.append(_topic_buttons(_ROWS[-1]))
    if privacy_url and topic in ("basics", "privacy"):
        rows.append([Button(tr_as("button", "Privacy policy"), privacy_url)])
    example = _example(topic, look)
    return Post(lines(page_text(topic), example.text), example.drawings, rows)


def greeting(name: str) -> Post:
    return Post(page_text(name), buttons=[[_lesson_button(), practice_button()]])


def _topic_buttons(topics: dict[str, str]) -> list[Button]:
    return [Button(tr(label), route("help", topic)) for topic, label in topics.items()]


def _lesson_button() -> Button:
    return Button(tr_as("button", "First lesson"), route("lesson"), ButtonStyle.primary)


def _example(topic: str, look: Look) -> Example:
    classic = example_grid(Deck.CLASSIC)
    match topic:
        case "basics":
            return example_of(classic, {tr("Example"): (classic.haps[0], near_misses(classic)[0])}, look)
        case "finale" | "deathmatch":
            return short_example(Deck(topic), look)
        case "practice" | "hunt" | "calls":
            grid = partial(grid_picture, classic, look=look, caption=tr("Example"))
            return Example(tr("-# Example: can you find three Haps?"), [grid])
        case "show" | "puzzle" | "matches":
            return Example(tr("-# Example: a grid and all its Haps."), [solution(classic, tr("Example"), look)])
        case "daily":
            backs = partial(face_down_picture, Deck.CLASSIC, tr("Example"))
            return Example(tr("-# The grid is face down until you press **Play**."), [backs])
        case "strategy":
            asked = question(Deck.CLASSIC, None, seed=1, number=1)
            drill = partial(drill_picture, asked.pair, asked.choices, look=look)
            return Example(tr("-# Which card completes the Hap?"), [drill])
        case "tournaments":
            semis = [
                (Contender(1, "A", True), Contender(4, "D", False)),
                (Contender(2, "B", False), Contender(3, "C", True)),
            ]
            shown = tr("Example: a knockout of four, before its final.")
            return Example(
                f"-# {shown}", [partial(bracket_picture, [semis, [(Contender(1, "A"), Contender(3, "C"))]], shown)]
            )
    return Example("", [])
