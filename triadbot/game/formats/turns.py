"""Plays the matches in which two players take turns to call: show rules, the Finale, and house rules based on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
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
    Step,
    Verdict,
    Wait,
    add_points,
    is_lone_gyul,
    judge_gyul,
    judge_hap,
)
from triadbot.game.cards import Deck
from triadbot.game.coach import Story, story_of_calls
from triadbot.game.formats.match import Match, MatchRules, Phase, Round
from triadbot.game.formats.match_engine import MatchEngine
from triadbot.game.formats.readiness import Countdown, Readiness
from triadbot.game.formats.state import ScoredRules
from triadbot.game.grid import ANY_HAPS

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
    naming: int = 0
    """How long a player has to name three cards after typing just "hap" or pressing a first key.

    With 0, doing either does not commit the player to calling a Hap.
    """
    gyul_window: int = 0
    """How long a player gets to call Gyul after their right Hap, before the turn passes. With 0, they get no time."""
    extra_rounds: int = 1
    """The most extra rounds that are played to break a tie."""
    own_extra_rounds: int | None = None
    """The `extra_rounds` that the match would have outside a knockout, kept for a rematch. Otherwise it is None."""
    ready: int = 5 * MINUTE
    idle_rounds: int = 2
    """The match is abandoned after this many rounds in a row in which no person acts."""
    level: str | None = None
    """The AI's level, or None in a match between two people."""
    ai_seed: int = 0

    @property
    def clock(self) -> int:
        return self.turn


class Owed(Enum):
    """What the player whose turn it is may do next: make any call, name a Hap's cards, or only call Gyul."""

    ANY_CALL = auto()
    CARDS = auto()
    GYUL = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnMatch(MatchEngine):
    rules: TurnRules
    starter: int
    phase: Phase = Phase.READY
    owed: Owed = Owed.ANY_CALL
    passes: int = 0
    first_turn: bool = True

    @classmethod
    def begin(cls, rules: TurnRules, start: Action) -> Self:
        return cls(
            rules=rules,
            starter=start.seat or 0,
            grids=start.grids,
            readiness=Readiness(frozenset({AI_SEAT} if rules.level else ())),
            countdown=Countdown(start.at, rules.grace or rules.ready),
        )

    @property
    def deck(self) -> Deck:
        return self.rules.deck

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        may_follow_a_hap = self.rules.hap_keeps_turn or (self.rules.gyul_window > 0 and self.owed is not Owed.GYUL)
        return is_lone_gyul(actions) and self.in_round and may_follow_a_hap and bool(self.round.missed)

    def actions_for_press(self, seat: int | None, at: int) -> list[Action]:
        Match.actions_for_press(self, seat, at)
        if self.owed is Owed.GYUL:
            raise RefusedError(Refusal.ONLY_GYUL)
        # Most presses change nothing, and are not worth a write.
        matters = self.rules.naming or not self.round.played or (self.rules.most_time_outs and self.time_outs)
        return [Action(Kind.PRESS, at)] if matters and self.owed is Owed.ANY_CALL else []

    def bare_hap(self, at: int) -> list[Action]:
        return [Action(Kind.PRESS, at)] if self.rules.naming else []

    def calls_of(self, log: Sequence[Entry], seat: int) -> list[Entry]:
        """Returns a player's calls. Saying "hap" and naming no cards in time is listed as a wrong Hap with no cards."""
        told = [
            replace(entry, action=replace(entry.action, kind=Kind.HAP))
            if entry.action.kind is Kind.TIMEOUT and entry.verdict is Verdict.WRONG
            else entry
            for entry in log
        ]
        return Match.calls_of(self, told, seat)

    def _story(self, round_: Round, own: Sequence[Entry]) -> Story:
        # Not calling Gyul after a Hap is logged as a time-out with no verdict. It is no mistake, so it is left out.
        judged = [entry for entry in own if entry.verdict]
        story = story_of_calls(round_.grid, round_.dealt_at, round_.found, judged, over=round_.over)
        return replace(story, hap_keeps_turn=self.rules.hap_keeps_turn)

    def is_ai(self, seat: int | None) -> bool:
        return self.rules.level is not None and seat == AI_SEAT

    def _wait(self) -> Wait:
        return self.countdown.wait(self.turn)

    def _due(self, at: int, rng: Random) -> Action:
        if self.phase is Phase.BREAK:
            return self._next_grid(at, ANY_HAPS, rng)
        return Action(Kind.TIMEOUT, at, self.on_turn if self.phase is Phase.TURN else None)

    def _play(self, action: Action) -> Step[Self]:
        match action.kind, self.phase:
            case Kind.DEAL, Phase.BREAK:
                starter = (self.starter + len(self.rounds)) % 2
                dealt = replace(self._deal(action, Phase.TURN), on_turn=starter, passes=0, first_turn=True)
                return Step(replace(dealt, owed=Owed.ANY_CALL)._restart_clock(action.at))
            case Kind.AFRESH, _:
                return Step(self._restart_clock(action.at))
            case Kind.TIMEOUT, Phase.READY:
                return Step(self._lapse(action.at))
            case Kind.PRESS | Kind.HAP | Kind.GYUL | Kind.PASS | Kind.TIMEOUT, Phase.TURN:
                self._check_turn(action)
                match = self._note_presence(action)
                return match._press(action.at) if action.kind is Kind.PRESS else match._take_turn(action)
            case Kind.PRESS, _:
                raise RefusedError(Refusal.NO_ROUND)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _check_turn(self, action: Action) -> None:
        if action.seat != self.on_turn:
            raise RefusedError(Refusal.OUT_OF_TURN)
        if self.owed is Owed.CARDS and action.kind not in (Kind.HAP, Kind.TIMEOUT):
            raise RefusedError(Refusal.CARDS_DUE)
        if self.owed is Owed.GYUL and action.kind in (Kind.HAP, Kind.PRESS):
            raise RefusedError(Refusal.ONLY_GYUL)

    def _note_presence(self, action: Action) -> Self:
        if self.is_ai(action.seat):
            return self
        if action.kind is Kind.TIMEOUT:
            return replace(self, time_outs=self.time_outs + (self.owed is Owed.ANY_CALL))
        return replace(self._with_round(played=True), time_outs=0)

    def _press(self, at: int) -> Step[Self]:
        if not self.rules.naming:
            return Step(self, quiet=True)
        return Step(replace(self, owed=Owed.CARDS, countdown=Countdown(at, self.rules.naming, from_a_call=True)))

    def _take_turn(self, action: Action) -> Step[Self]:
        verdict, at = self._judge(action), action.at
        found = self.round.found
        if action.kind is Kind.HAP and verdict is Verdict.RIGHT:
            found += (Find(action.trios[0], self.on_turn, at),)
        points = add_points(self.round.points, self.on_turn, self.rules.points(action.kind, verdict))
        # A player who declines to call Gyul has just called a Hap, so their turn does not count as a pass.
        passes = self.passes + 1 if verdict is Verdict.PASSED and self.owed is Owed.ANY_CALL else 0
        match = self._with_round(found=found, points=points)
        match = replace(match, passes=passes, first_turn=False, owed=Owed.ANY_CALL)
        if match.time_outs == self.rules.most_time_outs:
            return Step(match._end(Ending.IDLE, at), verdict)
        if passes == self.rules.passes or (action.kind is Kind.GYUL and verdict is Verdict.RIGHT):
            return Step(match._take_break()._end_if_decided(at), verdict)
        if verdict is Verdict.RIGHT and (self.rules.hap_keeps_turn or self.rules.gyul_window):
            owed = Owed.ANY_CALL if self.rules.hap_keeps_turn else Owed.GYUL
            return Step(replace(match, owed=owed)._restart_clock(at), verdict)
        return Step(match._hand_over(Countdown(at, self.rules.turn)), verdict)

    def _judge(self, action: Action) -> Verdict | None:
        if action.kind is Kind.HAP:
            return judge_hap(self.round.grid, self.round.found, action.trios[0])
        if action.kind is Kind.GYUL:
            return judge_gyul(self.round.grid, self.round.found)
        if action.kind is Kind.TIMEOUT and self.owed is not Owed.ANY_CALL:
            return Verdict.WRONG if self.owed is Owed.CARDS else None
        return Verdict.PASSED

    def _restart_clock(self, at: int) -> Self:
        if self.phase is Phase.READY:
            return self._restart_wait(at, self.rules.grace or self.rules.ready)
        if self.owed is Owed.GYUL:
            return self._count_down(Countdown(at, self.rules.gyul_window))
        # A restart forgets which keys were pressed, so a player who was naming cards gets the whole turn back.
        millis = self.rules.turn + self.rules.first_turn_extra * self.first_turn
        return replace(self._count_down(Countdown(at, millis)), owed=Owed.ANY_CALL)

    def _end_if_decided(self, at: int) -> Self:
        idle, played = self.rules.idle_rounds, len(self.rounds)
        if played >= idle and not any(each.played for each in self.rounds[-idle:]):
            return self._end(Ending.IDLE, at)
        first, second = self.scores
        if played >= self.rules.rounds and first != second:
            return self._end(Ending.PLAYED_OUT, at, winner=int(second > first))
        return self._end(Ending.PLAYED_OUT, at) if played >= self.rules.rounds + self.rules.extra_rounds else self
