"""Builds the pages of `/help`. Their texts are in `data/help`, and their pictures are drawn as in a game."""

from __future__ import annotations

from functools import partial

from discord import ButtonStyle, Permissions

from triadbot import __version__
from triadbot.art.bracket import Contender, bracket_picture
from triadbot.art.drill import drill_picture
from triadbot.art.grids import face_down_picture, grid_picture
from triadbot.art.lanes import Lane, lanes_picture
from triadbot.chat.board_parts import solution
from triadbot.chat.examples import Example, example_of, short_example
from triadbot.chat.permissions import TO_REFEREE
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import lines
from triadbot.features.matches.planning import FURTHEST_AHEAD, LAPSES_AFTER, REMINDER
from triadbot.features.privacy.deletion import KEPT_AFTER_LEAVING
from triadbot.features.solo.presenter import practice_button
from triadbot.game.actions import DAY, HOUR, MINUTE, SECOND
from triadbot.game.cards import Deck, Look
from triadbot.game.daily import DAYS_FOR_A_FREEZE, MOST_FREEZES
from triadbot.game.drill import question
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.house import BUILT_IN
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.match import GRACE
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.races import RACE, RUSH, TIME_FOR_A_GRID
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.game.formats.state import ScoredRules
from triadbot.game.formats.terms import EASY_SHOW_TURN, QUICK_ROUNDS
from triadbot.game.formats.turns import TurnRules
from triadbot.game.ratings import PROVISIONAL_MATCHES
from triadbot.language import tr, tr_as, tr_later, tr_lines
from triadbot.resources import help_text

# The rows of buttons are short, so that none wraps on a phone.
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
    {
        "rush": tr_later("Rush"),
        "matches": tr_later("Matches"),
        "show": tr_later("Show rules"),
        "finale": tr_later("Finale"),
    },
    {"deathmatch": tr_later("Death Match"), "tournaments": tr_later("Tournaments"), "race": tr_later("Race")},
    {"setup": tr_later("For admins"), "hosting": tr_later("For hosts"), "privacy": tr_later("Privacy")},
)
TOPICS = {topic: label for row in _ROWS for topic, label in row.items()}
ALL_TOPICS = "topics"
_OFFERED_WITH = {"setup": Permissions(manage_guild=True), "hosting": TO_REFEREE}
"""A reader gets a button for one of these topics only if they hold its permission. Anyone can ask for it by name."""


def page_text(topic: str) -> str:
    """Returns a help page's text, translated line by line, with the numbers of today's rules filled in."""
    return tr_lines(help_text(topic), **figures(topic))


def help_page(topic: str, look: Look, privacy_url: str | None, held: Permissions) -> Post:
    """Returns a help page with its example. `held` is the reader's permissions, which decide the topics offered.

    A page has few buttons, since more would push its text off a phone's screen.
    """
    if topic == ALL_TOPICS:
        return Post(page_text(topic), buttons=[_topic_buttons(row, held) for row in _ROWS])
    all_topics = Button(tr_as("button", "All topics"), route("help", ALL_TOPICS))
    rows = [[_lesson_button(), all_topics]]
    if topic == "basics":
        rows = [[_lesson_button(), practice_button(), all_topics], _topic_buttons(_ROWS[-1], held)]
    if privacy_url and topic in ("basics", "privacy"):
        rows.append([Button(tr_as("button", "Privacy policy"), privacy_url)])
    example = _example(topic, look)
    version = f"-# Triad Hunt {__version__}" if topic == "basics" else None
    return Post(lines(page_text(topic), example.text, version), example.drawings, rows)


def greeting(name: str) -> Post:
    return Post(page_text(name), buttons=[[_lesson_button(), practice_button()]])


def _topic_buttons(topics: dict[str, str], held: Permissions) -> list[Button]:
    offered = (each for each in topics if held.administrator or held >= _OFFERED_WITH.get(each, Permissions.none()))
    return [Button(tr(topics[topic]), route("help", topic)) for topic in offered]


def _lesson_button() -> Button:
    return Button(tr_as("button", "First lesson"), route("lesson"), ButtonStyle.primary)


def _example(topic: str, look: Look) -> Example:
    classic = example_grid(Deck.CLASSIC)
    match topic:
        case "basics":
            return example_of(classic, {tr("Example"): (classic.haps[0], near_misses(classic)[0])}, look)
        case "finale" | "deathmatch":
            return short_example(Deck(topic), look)
        case "practice" | "hunt" | "calls" | "rush":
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
        case "race":
            lanes = [Lane("B", "", 3, time="2:41.5"), Lane("A", "", 2, running=True), Lane("C", "", 1, running=True)]
            shown = tr("Example: a race of three grids, which B has finished.")
            return Example(f"-# {shown}", [partial(lanes_picture, lanes, 3, shown)])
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


def figures(topic: str) -> dict[str, int]:
    """Returns the numbers for a help page's placeholders. They are read from the rules, so help is never outdated."""
    hunt, puzzle, duel, rush = HUNT.usual, PUZZLE.usual, DEATHMATCH.usual, RUSH.usual
    return {
        "practice": {"penalty": PRACTICE.usual.penalty // SECOND, "idle": PRACTICE.usual.idle // MINUTE},
        "daily": {"penalty": DAILY.usual.penalty // SECOND, "days": DAYS_FOR_A_FREEZE, "freezes": MOST_FREEZES},
        "first-daily": {"penalty": DAILY.usual.penalty // SECOND},
        "matches": {
            "lapses": LAPSES_AFTER // MINUTE,
            "stale": (SHOW.usual.ready_lasts or 0) // MINUTE,
            "days": FURTHEST_AHEAD // DAY,
            "reminder": REMINDER // MINUTE,
            "grace": GRACE // MINUTE,
            "naming": BUILT_IN["tv"].naming or 0,
        },
        "show": {**_turns(SHOW.usual), "easy": EASY_SHOW_TURN // SECOND, "quick": QUICK_ROUNDS},
        "finale": {**_turns(FINALE.usual), "first": (FINALE.usual.turn + FINALE.usual.first_turn_extra) // SECOND},
        "deathmatch": {"minutes": duel.preparation // MINUTE, "seconds": duel.chance // SECOND, "wins": duel.wins},
        "hunt": {
            **_points(hunt),
            "race": hunt.race // SECOND,
            "quiet": hunt.quiet // MINUTE,
            "callers": hunt.fewest_ranked,
        },
        "puzzle": {"hap": puzzle.hap, "wrong": puzzle.wrong, "hours": puzzle.open_for // HOUR, "grids": PUZZLE.grids},
        "race": {
            "grids": RACE.grids,
            "minutes": RACE.usual.open_for // MINUTE,
            "wrong": RACE.usual.wrong // SECOND,
            "early": RACE.usual.early // SECOND,
            "limit": TIME_FOR_A_GRID // MINUTE,
        },
        "rush": {"minutes": rush.limit // MINUTE, "hap": rush.hap, "gyul": rush.gyul, "wrong": rush.wrong // SECOND},
        "stats": {"matches": PROVISIONAL_MATCHES},
        "privacy": {"days": KEPT_AFTER_LEAVING // DAY},
    }.get(topic, {})


def _points(rules: ScoredRules) -> dict[str, int]:
    return {"hap": rules.hap, "gyul": rules.gyul, "wrong": rules.wrong}


def _turns(rules: TurnRules) -> dict[str, int]:
    return {**_points(rules), "rounds": rules.rounds, "seconds": rules.turn // SECOND, "passes": rules.passes}
