"""The Death Match: players take turns trying to list every Hap of a grid, and whoever calls Gyul first goes first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    CALLS,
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
)
from triadbot.game.calls import Call, Word
from triadbot.game.cards import Deck
from triadbot.game.coach import Story
from triadbot.game.formats.format import Format
from triadbot.game.formats.match import MatchRules, Phase, Round
from triadbot.game.formats.match_engine import MatchEngine
from triadbot.game.formats.policies import IN_TURNS, TWO_PLAYERS, Ranking
from triadbot.game.formats.readiness import Countdown
from triadbot.game.grid import SOME_HAPS


@dataclass(frozen=True, kw_only=True)
class DeathMatchRules(MatchRules):
    deck: Deck = Deck.DEATHMATCH
    preparation: int = 30 * MINUTE
    chance: int = MINUTE
    """How long a player has for one chance, which is one try at listing every Hap."""
    race: int = SECOND
    """How long the bot waits after a Gyul, in case the other player called Gyul earlier."""
    idle: int = 30 * MINUTE
    wins: int = 5
    most_failed: int | None = None
    """The match is a draw once this many chances in a row have failed. None means no limit."""
    free_edits_in_pause: bool = True

    @property
    def clock(self) -> int:
        return self.chance


@dataclass(frozen=True, slots=True, kw_only=True)
class DeathMatch(MatchEngine):
    rules: DeathMatchRules
    prepared_from: int
    last_post_at: int
    phase: Phase = Phase.PREPARATION
    gyuls: tuple[Action, ...] = ()
    held: tuple[Action, ...] = ()
    """The lists of Haps that players sent before the bot decided who called Gyul first. They are not judged yet."""
    race_interrupted: bool = False
    failed: int = 0
    """How many chances to list the Haps have failed in this round."""
    resumed_at: int = 0

    @classmethod
    def begin(cls, rules: DeathMatchRules, start: Action) -> Self:
        countdown = Countdown(start.at + rules.preparation, rules.grace or 0)
        return cls(rules=rules, grids=start.grids, countdown=countdown, prepared_from=start.at, last_post_at=start.at)

    @property
    def deck(self) -> Deck:
        return self.rules.deck

    @property
    def watches_posts(self) -> bool:
        return True

    @property
    def rooms_locked(self) -> bool:
        # If players choose when to meet, which may take days, their rooms stay open until the match begins.
        still_open = self.is_waiting if self.rules.any_time else self.phase is Phase.PREPARATION
        return not self.ending and not still_open

    def actions_for(self, calls: Sequence[Call], seat: int | None, at: int) -> list[Action]:
        trios = tuple(call for call in calls if not isinstance(call, Word))
        words = [Action(Kind(call), at) for call in dict.fromkeys(calls) if isinstance(call, Word)]
        if trios and self.phase is Phase.TURN:
            # A player who has the chance need not call Gyul again, so a Gyul in front of their list is ignored.
            words = [word for word in words if word.kind is not Kind.GYUL]
        return [*words, Action(Kind.LIST, at, trios=trios)] if trios else words

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        is_list = [action.kind for action in actions if action.kind is not Kind.POST] == [Kind.LIST]
        return is_list and self.phase in (Phase.OPEN, Phase.RACE) and all(gyul.seat != seat for gyul in self.gyuls)

    def calls_of(self, log: Sequence[Entry], seat: int) -> list[Entry]:
        own = [entry for entry in log if entry.action.seat == seat and entry.action.kind in CALLS]
        # A list that was held back during the race to call Gyul is in the log twice. Only the judged line is kept.
        judged = {entry.action for entry in own if entry.verdict is not Verdict.HELD}
        told = (entry for entry in own if entry.verdict is not Verdict.HELD or entry.action not in judged)
        return [Entry(entry.action) if entry.verdict is Verdict.HELD else entry for entry in told]

    def _story(self, round_: Round, own: Sequence[Entry]) -> Story:
        lists = [entry.action.trios for entry in own if entry.verdict in (Verdict.RIGHT, Verdict.WRONG)]
        haps = round_.grid.haps
        return Story(
            round_.grid,
            round_.dealt_at,
            round_.found,
            overlooked=tuple(hap for hap in haps if lists and hap not in lists[0]),
            wrong=tuple(dict.fromkeys(trio for each in lists for trio in each if trio not in haps)),
            time_outs=sum(entry.action.kind is Kind.TIMEOUT for entry in own),
            listed=True,
        )

    def _wait(self) -> Wait:
        match self.phase:
            case Phase.PREPARATION:
                return Wait(self.rules.preparation, self.prepared_from)
            case Phase.RACE:
                return Wait(self.rules.race, Start.NOW, self.turn)
            case Phase.TURN if self.held:
                return Wait(0, Start.NOW, self.turn)
            case Phase.TURN:
                return self.countdown.wait(self.turn)
            case Phase.READY if self.rules.grace:
                return self.countdown.wait(self.turn)
        return Wait(self.rules.idle, self.last_post_at, on_a_person=True)

    def _due(self, at: int, rng: Random) -> Action:
        match self.phase:
            case Phase.BREAK:
                return self._next_grid(at, SOME_HAPS, rng)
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
                self._check_posts_count(action.at)
                return Step(self._win_round(1 - seat, action.at))
            case Action(kind=Kind.REMOVAL):
                self._check_posts_count(action.at)
                return Step(self)
            case Action(kind=Kind.DEAL) if self.phase is Phase.BREAK:
                return Step(replace(self._deal(action, Phase.OPEN), gyuls=(), held=(), failed=0, time_outs=0))
            case Action(kind=Kind.SETTLE, seat=int(seat)) if self.phase is Phase.RACE:
                return Step(self._settle(seat, action.at))
            case Action(kind=Kind.TIMEOUT):
                return Step(self._time_out(action.at))
            case Action(kind=Kind.AFRESH):
                return Step(self._restart_clock(action.at), quiet=self.phase in (Phase.PREPARATION, Phase.RACE))
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _check_posts_count(self, at: int) -> None:
        """Raises RefusedError if editing or deleting a message at the time `at` does not cost a player the round.

        It costs nothing before the round in play was dealt, between rounds, or in a pause if the rules allow that.
        """
        # Discord reports an old edit again when a message is pinned or gets a preview, so the edit's time is checked.
        if not self.in_round or at < self.round.dealt_at:
            raise RefusedError(Refusal.NO_ROUND)
        if self.rules.free_edits_in_pause and (self.paused or at < self.resumed_at):
            raise RefusedError(Refusal.PAUSED)

    def _gyul(self, action: Action) -> Step[Self]:
        if self.phase is Phase.TURN:
            if action.seat != self.on_turn:
                raise RefusedError(Refusal.OUT_OF_TURN)
            raise RefusedError(Refusal.LIST_DUE)
        match = replace(self, gyuls=(*self.gyuls, action))
        if self.phase is Phase.OPEN:
            match = replace(match, phase=Phase.RACE, turn=self.turn + 1, race_interrupted=False)
        return Step(match, quiet=True)

    def _settle(self, seat: int, at: int) -> Self:
        """Gives `seat`, who called Gyul first, the first chance to list the Haps."""
        # The chance runs from the first Gyul. If a restart or a pause came in between, it runs from now instead.
        since = at if self.race_interrupted else min(gyul.at for gyul in self.gyuls)
        countdown = Countdown(since, self.rules.chance, from_a_call=not self.race_interrupted)
        held = tuple(each for each in self.held if each.seat == seat)[:1]
        return replace(self._count_down(countdown), phase=Phase.TURN, on_turn=seat, held=held)

    def _list(self, action: Action) -> Step[Self]:
        if self.phase is not Phase.TURN:
            if all(gyul.seat != action.seat for gyul in self.gyuls):
                raise RefusedError(Refusal.GYUL_FIRST)
            return Step(replace(self, held=(*self.held, action)), Verdict.HELD, quiet=True)
        if action.seat != self.on_turn:
            raise RefusedError(Refusal.OUT_OF_TURN)
        if set(action.trios) != set(self.round.grid.haps):
            return Step(replace(self, time_outs=0)._next_chance(action.at), Verdict.WRONG)
        found = tuple(Find(hap, self.on_turn, action.at) for hap in self.round.grid.haps)
        return Step(self._with_round(found=found)._win_round(self.on_turn, action.at), Verdict.RIGHT)

    def _time_out(self, at: int) -> Self:
        if self.phase is Phase.PREPARATION:
            grace = Countdown(at, self.countdown.millis)
            return replace(self, phase=Phase.READY, last_post_at=at, countdown=grace)._wait_for_the_asked()
        if self.phase is Phase.READY:
            return self._lapse(at)
        match, most = replace(self, time_outs=self.time_outs + 1), self.rules.most_time_outs
        silent = match.time_outs == most if most else at - self.last_post_at >= self.rules.idle
        return match._next_chance(at) if self.phase is Phase.TURN and not silent else self._end(Ending.IDLE, at)

    def _next_chance(self, at: int) -> Self:
        match = replace(self, held=(), failed=self.failed + 1)
        if match.failed == self.rules.most_failed:
            return match._take_break()._end(Ending.PLAYED_OUT, at)
        return match._hand_over(Countdown(at, self.rules.chance))

    def _win_round(self, seat: int, at: int) -> Self:
        match = self._with_round(points=add_points(self.round.points, seat, 1))._take_break()
        return match._end(Ending.PLAYED_OUT, at, winner=seat) if match.scores[seat] == self.rules.wins else match

    def _adjust(self, action: Action) -> Self:
        """Applies a referee's change to the number of rounds won. Refuses a change that would win the match."""
        match = MatchEngine._adjust(self, action)
        if max(match.scores) >= self.rules.wins:
            raise RefusedError(Refusal.WOULD_WIN)
        return match

    def _restart_clock(self, at: int) -> Self:
        match = replace(self, turn=self.turn + 1, race_interrupted=True)
        if self.phase is Phase.READY and self.rules.grace:
            match = self._restart_wait(at, self.rules.grace)
        elif self.phase is Phase.TURN:
            match = self._count_down(Countdown(at, self.rules.chance))
        if self.paused_at is not None:
            match = replace(match, prepared_from=self.prepared_from + at - self.paused_at, resumed_at=at)
        return replace(match, last_post_at=max(self.last_post_at, at))


DEATHMATCH = Format(
    "deathmatch",
    DeathMatchRules(),
    DeathMatch.begin,
    audience=TWO_PLAYERS,
    pace=IN_TURNS,
    ranking=Ranking.RATING,
    deck=Deck.DEATHMATCH,
)
