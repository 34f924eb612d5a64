"""The drill. All of its state is in its buttons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from discord import ButtonStyle

from triadbot.art import drill_picture
from triadbot.game.cards import Deck
from triadbot.game.coach import HapKind
from triadbot.game.drill import QUESTIONS, Question, question
from triadbot.game.grid import Grid
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import lines, stopwatch


@dataclass(frozen=True, slots=True)
class Drill:
    deck: Deck
    weak: HapKind | None
    seed: int
    marks: bool
    asked: int = 1
    right: int = 0

    @classmethod
    def read(cls, words: Sequence[str]) -> Drill:
        deck, differing, *numbers = words
        seed, marks, asked, right = map(int, numbers)
        weak = HapKind(Deck(deck), tuple(differing.split(","))) if differing else None
        return cls(Deck(deck), weak, seed, bool(marks), asked, right)

    def words(self) -> list[object]:
        differing = ",".join(self.weak.differing) if self.weak else ""
        return [self.deck, differing, self.seed, int(self.marks), self.asked, self.right]

    @property
    def question(self) -> Question:
        return question(self.deck, self.weak, self.seed, self.asked)


def drill_scene(drill: Drill, verdict: str | None = None) -> Post:
    asked = drill.question
    leaning = f"-# It leans toward your weak kind: Haps where {drill.weak}." if drill.weak else None
    text = lines(
        verdict, f"**Drill** · {drill.asked} of {QUESTIONS} · {drill.right} right", None if verdict else leaning
    )
    keys = [Button(str(number), route("pick", number, *drill.words())) for number in range(1, len(asked.choices) + 1)]
    return Post(text, [partial(drill_picture, asked.pair, asked.choices, marks=drill.marks)], [keys[:3], keys[3:]])


def after_pick(drill: Drill, number: int, millis: int) -> Post:
    """`millis` is the time since the first question was shown."""
    asked = drill.question
    picked = asked.choices[number - 1]
    if picked == asked.answer:
        verdict, drill = "✅ Right.", replace(drill, right=drill.right + 1)
    else:
        why = "; ".join(map(str, Grid((*asked.pair, picked)).spoilers((1, 2, 3))))
        verdict = f"❌ Not that one ({why}). It was **{asked.answer}**."
    if drill.asked < QUESTIONS:
        return drill_scene(replace(drill, asked=drill.asked + 1), verdict)
    again = Button("Drill again", route("drill", drill.deck), ButtonStyle.primary)
    text = lines(verdict, f"### {drill.right} of {QUESTIONS} right in {stopwatch(millis)}")
    return Post(text, buttons=[[again, Button("Practice", route("practice", drill.deck))]])
