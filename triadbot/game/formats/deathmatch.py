"""The Death Match: a race to call Gyul, then chances to list every Hap of the grid."""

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
)
from triadbot.game.cards import Deck
from triadbot.game.formats.match import Match, Phase
from triadbot.game.grid import SOME_HAPS, deal

STANDARD_CHANCE = MINUTE
STANDARD_PREPARATION = 30 * MINUTE


@dataclass(frozen=True, slots=True)
class DeathMatchRules:
    preparation: int = STANDARD_PREPARATION
    chance: int = STANDARD_CHANCE
    race: int = SECOND
    idle: int = 30 * MINUTE
    wins: int = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class DeathMatch(Match):
    rules: DeathMatchRules
    prepared_from: int
    last_post_at: int
    phase: Phase = Phase.PREPARATION
    gyuls: tuple[Action, ...] = ()
    held: tuple[Action, ...] = ()
    """Lists posted before the race was settled."""
    chance_from: int | Start = Start.ANNOUNCEMENT

    @property
    def rated(self) -> bool:
        return self.rules.chance == STANDARD_CHANCE

    @property
    def rooms_locked(self) -> bool:
        return not self.ending and self.phase is not Phase.PREPARATION

    def _wait(self) -> Wait:
        match self.phase:
            case Phase.PREPARATION:
                return Wait(self.rules.preparation, self.prepared_from)
            case Phase.RACE:
                return Wait(self.rules.race, Start.NOW, self.turn)
            case Phase.TURN:
                return Wait(0 if self.held else self.rules.chance, self.chance_from, self.turn, grace=SECOND)
        return Wait(self.rules.idle, self.last_post_at, grace=SECOND)

    def due(self, at: int, rng: Random) -> Action:
        match self.phase:
            case Phase.BREAK:
                return Action(Kind.DEAL, at, grids=(deal(Deck.DEATHMATCH, SOME_HAPS, rng),))
            case Phase.RACE:
                return Action(Kind.SETTLE, at, min(self.gyuls, key=lambda gyul: gyul.at).seat)
            case Phase.TURN:
                return self.held[0] if self.held else Action(Kind.TIMEOUT, at, self.on_turn)
        return Action(Kind.TIMEOUT, at)

    def _note(self, action: Action) -> Self:
        posted = action.kind in (Kind.POST, Kind.READY, Kind.GYUL, Kind.LIST)
        return replace(self, last_post_at=max(self.last_post_at, action.at)) if posted else self

    def _play(self, action: Action) -> Step[Self]:
        match action:
            case Action(kind=Kind.POST):
                return Step(self, quiet=True)
            case Action(kind=Kind.GYUL):
                return self._gyul(action)
            case Action(kind=Kind.LIST):
                return self._list(action)
            case Action(kind=Kind.EDIT | Kind.DELETE, seat=int(seat)):
                # A pin or a preview repeats the time of an old edit, which falls before this round.
                if not self.in_round or action.at < self.round.dealt_at:
                    raise RefusedError(Refusal.NO_ROUND)
                return Step(self._win_round(1 - seat, action.at))
            case Action(kind=Kind.DEAL) if self.phase is Phase.BREAK:
                return Step(replace(self._deal(action, Phase.OPEN), gyuls=(), held=()))
            case Action(kind=Kind.SETTLE, seat=int(seat)) if self.phase is Phase.RACE:
                return Step(self._settle(seat))
            case Action(kind=Kind.TIMEOUT):
                return Step(self._time_out(action.at))
            case Action(kind=Kind.AFRESH):
                return Step(self._afresh(action.at), quiet=self.phase in (Phase.PREPARATION, Phase.RACE))
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _gyul(self, action: Action) -> Step[Self]:
        if self.phase is Phase.TURN:
            if action.seat != self.on_turn:
                raise RefusedError(Refusal.OUT_OF_TURN)
            raise RefusedError(Refusal.LIST_DUE)
        match = replace(self, gyuls=(*self.gyuls, action))
        if self.phase is Phase.OPEN:
            match = replace(match, phase=Phase.RACE, turn=self.turn + 1, chance_from=Start.NOW)
        return Step(match, quiet=True)

    def _settle(self, seat: int) -> Self:
        called_at = min(gyul.at for gyul in self.gyuls)
        # After a restart or a pause in mid-race, the minute since that post may be long gone.
        chance_from = called_at if self.chance_from is Start.NOW else Start.ANNOUNCEMENT
        held = tuple(each for each in self.held if each.seat == seat)[:1]
        return replace(self, phase=Phase.TURN, on_turn=seat, turn=self.turn + 1, chance_from=chance_from, held=held)

    def _list(self, action: Action) -> Step[Self]:
        if self.phase is not Phase.TURN:
            if all(gyul.seat != action.seat for gyul in self.gyuls):
                raise RefusedError(Refusal.GYUL_FIRST)
            return Step(replace(self, held=(*self.held, action)), Verdict.HELD, quiet=True)
        if action.seat != self.on_turn:
            raise RefusedError(Refusal.OUT_OF_TURN)
        if set(action.trios) != set(self.round.grid.haps):
            return Step(self._next_chance(), Verdict.WRONG)
        found = tuple(Find(hap, self.on_turn, action.at) for hap in self.round.grid.haps)
        return Step(self._with_round(found=found)._win_round(self.on_turn, action.at), Verdict.RIGHT)

    def _time_out(self, at: int) -> Self:
        if self.phase is Phase.PREPARATION:
            return replace(self, phase=Phase.READY, last_post_at=at)
        if self.phase is Phase.TURN and at - self.last_post_at < self.rules.idle:
            return self._next_chance()
        return self._end(Ending.IDLE, at)

    def _next_chance(self) -> Self:
        return replace(self._hand_over(), held=(), chance_from=Start.ANNOUNCEMENT)

    def _win_round(self, seat: int, at: int) -> Self:
        match = self._with_round(points=add_points(self.round.points, seat, 1))._take_break()
        return match._end(Ending.PLAYED_OUT, at, winner=seat) if match.scores[seat] == self.rules.wins else match

    def _afresh(self, at: int) -> Self:
        paused_for = 0 if self.paused_at is None else at - self.paused_at
        return replace(
            self,
            turn=self.turn + 1,
            chance_from=Start.ANNOUNCEMENT,
            last_post_at=max(self.last_post_at, at),
            prepared_from=self.prepared_from + paused_for,
        )
