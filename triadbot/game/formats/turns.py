"""Show rules and the Finale: one engine with two sets of numbers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    MINUTE,
    SECOND,
    Action,
    Ending,
    Find,
    Kind,
    Refusal,
    RefusedError,
    Start,
    Step,
    Verdict,
    Wait,
    add_points,
    judge_gyul,
    judge_hap,
    points,
)
from triadbot.game.cards import Deck
from triadbot.game.formats.match import Match, Phase
from triadbot.game.grid import ANY_HAPS, deal

AI_SEAT = 1
QUICK_ROUNDS = 3
STANDARD_TURN = 10 * SECOND
IDLE_ROUNDS = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnRules:
    rounds: int
    hap_keeps_turn: bool
    passes: int
    """This many passes in a row, counted over both players, end a round."""
    turn: int = STANDARD_TURN
    first_turn_extra: int = 0
    ready: int = 5 * MINUTE
    level: str | None = None
    """The AI's level, if it has a seat."""
    ai_seed: int = 0


SHOW = TurnRules(rounds=5, hap_keeps_turn=True, passes=5)
# Finale turns strictly alternate, so four passes each are eight in a row.
FINALE = TurnRules(rounds=10, hap_keeps_turn=False, passes=8, first_turn_extra=5 * SECOND)


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnMatch(Match):
    rules: TurnRules
    deck: Deck
    starter: int
    phase: Phase = Phase.READY
    passes: int = 0
    first_turn: bool = True

    @property
    def rated(self) -> bool:
        return self.rules.level is None and self.rules.turn == STANDARD_TURN

    def is_ai(self, seat: int | None) -> bool:
        return self.rules.level is not None and seat == AI_SEAT

    def _wait(self) -> Wait:
        if self.phase is Phase.READY:
            return Wait(self.rules.ready, Start.ANNOUNCEMENT, self.turn, grace=SECOND)
        millis = self.rules.turn + self.rules.first_turn_extra * self.first_turn
        return Wait(millis, Start.ANNOUNCEMENT, self.turn, grace=SECOND)

    def due(self, at: int, rng: Random) -> Action:
        if self.phase is Phase.BREAK:
            return Action(Kind.DEAL, at, grids=(deal(self.deck, ANY_HAPS, rng),))
        return Action(Kind.TIMEOUT, at, self.on_turn if self.phase is Phase.TURN else None)

    def _play(self, action: Action) -> Step[Self]:
        match action.kind, self.phase:
            case Kind.DEAL, Phase.BREAK:
                starter = (self.starter + len(self.rounds)) % 2
                return Step(replace(self._deal(action, Phase.TURN), on_turn=starter, passes=0, first_turn=True))
            case Kind.AFRESH, _:
                return Step(self._afresh(action.at))
            case Kind.TIMEOUT, Phase.READY:
                return Step(self._end(Ending.IDLE, action.at))
            case Kind.HAP | Kind.GYUL | Kind.PASS | Kind.TIMEOUT, Phase.TURN:
                return self._take_turn(action)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _take_turn(self, action: Action) -> Step[Self]:
        if action.seat != self.on_turn:
            raise RefusedError(Refusal.OUT_OF_TURN)
        verdict = self._judge(action)
        found = self.round.found
        if action.kind is Kind.HAP and verdict is Verdict.RIGHT:
            found += (Find(action.trios[0], self.on_turn, action.at),)
        match = self._with_round(
            found=found,
            points=add_points(self.round.points, self.on_turn, points(action.kind, verdict)),
            played=self.round.played or not (action.kind is Kind.TIMEOUT or self.is_ai(action.seat)),
        )
        match = replace(match, passes=self.passes + 1 if verdict is Verdict.PASSED else 0, first_turn=False)
        if match.passes == self.rules.passes or (action.kind is Kind.GYUL and verdict is Verdict.RIGHT):
            return Step(match._take_break()._end_if_decided(action.at), verdict)
        keeps_turn = verdict is Verdict.RIGHT and self.rules.hap_keeps_turn
        return Step(match._afresh(action.at) if keeps_turn else match._hand_over(), verdict)

    def _judge(self, action: Action) -> Verdict:
        if action.kind is Kind.HAP:
            return judge_hap(self.round.grid, self.round.found, action.trios[0])
        return judge_gyul(self.round.grid, self.round.found) if action.kind is Kind.GYUL else Verdict.PASSED

    def _end_if_decided(self, at: int) -> Self:
        if len(self.rounds) >= IDLE_ROUNDS and not any(each.played for each in self.rounds[-IDLE_ROUNDS:]):
            return self._end(Ending.IDLE, at)
        first, second = self.scores
        if len(self.rounds) >= self.rules.rounds and first != second:
            return self._end(Ending.PLAYED_OUT, at, winner=int(second > first))
        return self._end(Ending.PLAYED_OUT, at) if len(self.rounds) > self.rules.rounds else self
