"""The pages of a drill, a quiz that asks which card completes a Hap.

All of a drill's state is in the ids of its buttons, so nothing is stored.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from discord import ButtonStyle

from triadbot.art.drill import drill_picture, miss_picture
from triadbot.card_words import describe_card, describe_kind, why_not
from triadbot.chat.board_parts import escaped
from triadbot.chat.post import Button, Post, route, unknown_button
from triadbot.chat.words import lines, stopwatch
from triadbot.features.solo.presenter import practice_button
from triadbot.game.cards import DeckChoice, Look
from triadbot.game.coach import HapKind
from triadbot.game.designs import Design
from triadbot.game.drill import QUESTIONS, Miss, Question, question
from triadbot.game.grid import Grid
from triadbot.language import tr, tr_as

_VERSION = 2
"""Each button's id ends with this number, and a button with another number is refused.

Raise it after any change that makes the same seed give different questions.
"""


@dataclass(frozen=True, slots=True)
class Drill:
    choice: DeckChoice
    weak: HapKind | None
    seed: int
    look: Look
    asked: int = 1
    right: int = 0

    @classmethod
    def read(cls, words: Sequence[str], choice: DeckChoice, design: Design | None) -> Drill:
        """Rebuilds a drill from the parts of a button's id. It is the reverse of the method `Drill.words`.

        The caller has already read the first part, which names the deck, into `choice` and `design`.
        """
        if words[-1] != str(_VERSION) or len(words) != 7:
            raise unknown_button()
        _choice, differing, *numbers = words
        seed, marks, asked, right, _version = map(int, numbers)
        weak = HapKind(choice.deck, tuple(differing.split(","))) if differing else None
        return cls(choice, weak, seed, Look(marks=bool(marks), design=design), asked, right)

    def words(self) -> list[object]:
        """Returns the drill's state as the parts of a button's id."""
        differing = ",".join(self.weak.differing) if self.weak else ""
        return [self.choice, differing, self.seed, int(self.look.marks), self.asked, self.right, _VERSION]

    @property
    def question(self) -> Question:
        return question(self.choice.deck, self.weak, self.seed, self.asked)


def drill_page(drill: Drill, verdict: str | None = None, miss: Miss | None = None) -> Post:
    """Returns the message that asks the drill's current question, with a button for each card on offer.

    `verdict` is a line on the previous answer. If that answer was wrong, it is passed as `miss` and drawn too.
    """
    asked = drill.question
    weak = describe_kind(drill.weak) if drill.weak and not verdict else None
    text = lines(
        verdict,
        tr("**Drill** · {number} of {total} · {right} right", number=drill.asked, total=QUESTIONS, right=drill.right),
        tr("Which card completes the Hap?"),
        weak and tr("-# It leans toward your weak kind of Hap: {kind}.", kind=weak),
    )
    keys = [Button(str(number), route("pick", number, *drill.words())) for number in range(1, len(asked.choices) + 1)]
    picture = partial(drill_picture, asked.pair, asked.choices, look=drill.look, miss=miss)
    return Post(text, [picture], [keys[:3], keys[3:]])


def after_pick(drill: Drill, number: int, millis: int) -> Post:
    """Judges the choice of card `number`, and returns the next question or the final score.

    `millis` is the time that the drill has taken so far.
    """
    asked = drill.question
    picked = asked.choices[number - 1]
    miss = None if picked == asked.answer else Miss(asked.pair, picked)
    verdict, right = _explain(miss, escaped(drill.look.design)) if miss else tr("✅ Right."), drill.right + (not miss)
    if drill.asked < QUESTIONS:
        return drill_page(replace(drill, asked=drill.asked + 1, right=right), verdict, miss)
    score = tr("### {right} of {total} right in {time}", right=right, total=QUESTIONS, time=stopwatch(millis))
    buttons = [
        Button(tr_as("button", "Drill again"), route("drill", drill.choice), ButtonStyle.primary),
        practice_button(drill.choice),
    ]
    return Post(lines(verdict, score), [partial(miss_picture, miss, look=drill.look)] if miss else [], [buttons])


def _explain(miss: Miss, design: Design | None) -> str:
    answer = describe_card(miss.answer, design)
    why = why_not(Grid((*miss.pair, miss.picked)), (1, 2, 3), design)
    return tr("❌ Not that one ({why}). It was **{card}**.", why=why, card=answer)
