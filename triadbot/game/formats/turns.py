"""Show rules and the Finale: one engine with two sets of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    MINUTE,
    SECOND,
    Action,
    Ending,
    Entry,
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
)
from triadbot.game.cards import Deck
from triadbot.game.formats.match import Match, MatchRules, Phase, Round
from triadbot.game.formats.state import ScoredRules
from triadbot.game.grid import ANY_HAPS, deal
from triadbot.game.review import Story, story_of_calls

AI_SEAT = 1


@dataclass(frozen=True, kw_only=True)
class TurnRules(MatchRules, ScoredRules):
    deck: Deck
    rounds: int
    hap_keeps_turn: bool
    passes: int
    """This many passes in a row, counted over both players, end a round."""
    turn: int = 10 * SECOND
    first_turn_extra: int = 0
    ready: int = 5 * MINUTE
    idle_rounds: int = 2
    """This many rounds in a row in which no person acts abandon the match."""
    level: str | None = None
    """The AI's level, if it has a seat."""
    ai_seed: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnMatch(Match):
    rules: TurnRules
    starter: int
    phase: Phase = Phase.READY
    passes: int = 0
    first_turn: bool = True

    @classmethod
    def begin(cls, rules: TurnRules, start: Action) -> Self:
        return cls(rules=rules, starter=start.seat or 0, ready=frozenset({AI_SEAT} if rules.level else ()))

    @property
    def deck(self) -> Deck:
        return self.rules.deck

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        is_gyul = [action.kind for action in actions] == [Kind.GYUL]
        return is_gyul and self.in_round and self.rules.hap_keeps_turn and bool(self.round.missed)

    def _story(self, round_: Round, own: Sequence[Entry]) -> Story:
        story = story_of_calls(round_.grid, round_.dealt_at, round_.found, own, over=round_.over)
        return replace(story, hap_keeps_turn=self.rules.hap_keeps_turn)

    def is_ai(self, seat: int | None) -> bool:
        return self.rules.level is not None and seat == AI_SEAT

    def _wait(self) -> Wait:
        if self.phase is Phase.READY:
            return Wait(self.rules.ready, Start.ANNOUNCEMENT, self.turn, on_a_person=True)
        millis = self.rules.turn + self.rules.first_turn_extra * self.first_turn
        return Wait(millis, Start.ANNOUNCEMENT, self.turn, on_a_person=True)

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
            points=add_points(self.round.points, self.on_turn, self.rules.points(action.kind, verdict)),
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
        idle = self.rules.idle_rounds
        if len(self.rounds) >= idle and not any(each.played for each in self.rounds[-idle:]):
            return self._end(Ending.IDLE, at)
        first, second = self.scores
        if len(self.rounds) >= self.rules.rounds and first != second:
            return self._end(Ending.PLAYED_OUT, at, winner=int(second > first))
        return self._end(Ending.PLAYED_OUT, at) if len(self.rounds) > self.rules.rounds else self
