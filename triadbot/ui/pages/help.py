"""How to play. The texts are in `data/help`, and the game's own renderer illustrates them."""

from __future__ import annotations

from functools import partial

from discord import ButtonStyle

from triadbot.art import drill_picture, face_down_picture, grid_picture
from triadbot.game.cards import Deck
from triadbot.game.drill import question
from triadbot.game.examples import example_grid
from triadbot.resources import help_text
from triadbot.ui.formats.common import solution
from triadbot.ui.outbound.post import Button, Drawing, Post, route
from triadbot.ui.pages.examples import short_example

TOPICS = {
    "basics": "Basics",
    "calls": "Typing calls",
    "practice": "Practice",
    "daily": "Daily",
    "show": "Show rules",
    "finale": "Finale",
    "deathmatch": "Death Match",
    "hunt": "Hunt",
    "puzzle": "Puzzle",
    "strategy": "Strategy",
    "hosting": "Hosting",
    "privacy": "Privacy",
}


def help_scene(topic: str, marks: bool, privacy_url: str | None) -> Post:
    topics = [Button(label, route("help", each), disabled=each == topic) for each, label in TOPICS.items()]
    first = [Button("First lesson", route("lesson"), ButtonStyle.primary)]
    first += [Button("Privacy policy", privacy_url)] if privacy_url else []
    rows = [topics[start : start + 3] for start in range(0, len(topics), 3)]
    return Post(help_text(topic), _pictures(topic, marks), [first, *rows])


def greeting(name: str) -> Post:
    lesson = Button("First lesson", route("lesson"), ButtonStyle.primary)
    return Post(help_text(name), buttons=[[lesson, Button("Practice", route("practice", Deck.CLASSIC))]])


def _pictures(topic: str, marks: bool) -> list[Drawing]:
    classic = example_grid(Deck.CLASSIC)
    match topic:
        case "basics":
            return short_example(Deck.CLASSIC, marks)
        case "finale":
            return short_example(Deck.FINALE, marks)
        case "deathmatch":
            return short_example(Deck.DEATHMATCH, marks)
        case "practice" | "hunt":
            return [partial(grid_picture, classic, marks=marks, caption="Example: can you find three Haps?")]
        case "show" | "puzzle":
            return [solution(classic, "Example: a grid and all its Haps", marks)]
        case "daily":
            return [partial(face_down_picture, Deck.CLASSIC, "Face down until you press Play")]
        case "strategy":
            asked = question(Deck.CLASSIC, None, seed=1, number=1)
            return [partial(drill_picture, asked.pair, asked.choices, marks=marks)]
    return []
