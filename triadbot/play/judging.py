"""Works out the verdicts and new state that a request would give a game, without changing or saving the game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from triadbot.game.actions import CALLS, Action, Entry, Kind, Refusal, RefusedError, Step, Verdict, Wait
from triadbot.game.calls import Call
from triadbot.game.formats.state import State
from triadbot.play.display import Reply
from triadbot.play.live import LiveGame
from triadbot.store.records import Line, Place, Player, Record, Way

TIMED = CALLS | {Kind.PRESS}
"""These kinds of action are refused if they are made before the turn starts or after it ends."""


@dataclass(frozen=True, slots=True)
class Request:
    """Holds the calls or actions that a game is asked to judge, and who made them.

    Typed text, commands, the keypad, the AI and deadlines all make requests.
    """

    actions: Sequence[Action] = ()
    player: Player | None = None
    """The person who acts. The actions get that person's seat, or a new seat if the game takes newcomers."""
    source_id: int | None = None
    """The id of the message or interaction. It makes an event that is delivered twice count once."""
    first_part: int = 0
    """The request's actions are numbered from this, and `source_id` with that number identifies a repeated event.

    A message and its deletion have the same id, so the deletion starts at a different number.
    """
    place: Place | None = None
    reply: Reply | None = None
    referee_id: int | None = None
    deal: int | None = None
    """For a press, how many times the game had dealt when the pressed keypad was shown."""
    wait: Wait | None = None
    """For a timer's request, what the game was waiting for when the timer was set."""
    calls: Sequence[Call] = ()
    """These calls are judged after `actions`. The game's state at that moment turns them into actions."""
    at: int = 0
    """When the calls were made."""
    way: Way | None = None

    def seat_in(self, record: Record) -> int | None:
        return record.seat_of(self.player.user_id) if self.player and self.player.user_id else None

    def actions_in(self, game: LiveGame) -> list[Action]:
        return [*self.actions, *game.state.actions_for(self.calls, self.seat_in(game.record), self.at)]


@dataclass(slots=True)
class Judgement:
    state: State
    lines: list[Line] = field(default_factory=list)
    news: list[Entry] = field(default_factory=list)
    joining: list[Player] = field(default_factory=list)
    asked_again: list[Action] = field(default_factory=list)
    """Calls that were not judged, since they repeat a call whose verdict was saved but not shown before a crash."""
    refusal: Refusal | None = None
    """Why an action was refused, if any was. The request's later actions do not count either."""

    @property
    def is_shown(self) -> bool:
        """Whether the board changes. If it does, the board serves as the response to the request."""
        return bool(self.news or self.asked_again)

    def take(self, action: Action, step: Step[State], request: Request | None = None, part: int = 0) -> None:
        entry = Entry(action, step.verdict)
        self.state = step.state
        source = (request.source_id, part) if request and request.source_id else None
        self.lines.append(Line(entry, source, request.referee_id, request.way) if request else Line(entry))
        if not step.quiet:
            self.news.append(entry)

    def run_on(self, now: int, rng: Random) -> None:
        """Applies each automatic action that follows with no delay, so that it is saved and shown with its cause."""
        while (wait := self.state.wait) and wait.millis == 0:
            action = self.state.due(now, rng)
            self.take(action, self.state.apply(action))


def judge(game: LiveGame, request: Request, now: int, rng: Random) -> Judgement:
    judgement = Judgement(game.state)
    if _is_stale(game, request):
        return judgement
    seat = request.seat_in(game.record)
    if request.player and seat is None:
        if not game.format.audience.admits(seat):
            return replace(judgement, refusal=Refusal.OVER)
        seat = len(game.record.players)
        judgement.joining.append(request.player)
    try:
        for part, each in enumerate(request.actions_in(game), request.first_part):
            action = each if seat is None else replace(each, seat=seat)
            check_keypad(judgement.state, request.deal)
            if (seat, action.trios) in game.untold_calls and _only_repeats(game, judgement.state, action):
                judgement.asked_again.append(action)
                continue
            step = judgement.state.apply(action)
            if request.player and not step.state.ending:
                _check_cap(game, judgement, seat)
            if action.kind in TIMED:
                _check_clock(game, judgement.state, action)
            judgement.take(action, step, request, part)
            judgement.run_on(now, rng)
    except RefusedError as error:
        judgement.refusal = error.refusal
    return judgement


def _is_stale(game: LiveGame, request: Request) -> bool:
    """Says whether to ignore a request, as its timer is out of date or its message or press was already judged."""
    if request.wait:
        # A call ahead of this request may have failed to be saved, and then the turn can only start afresh.
        is_unfair = game.deadline is not None and game.deadline.is_void and request.actions[0].kind is not Kind.AFRESH
        return is_unfair or request.wait != game.state.wait
    return request.source_id is not None and (request.source_id, request.first_part) in game.summary.sources


def _only_repeats(game: LiveGame, state: State, action: Action) -> bool:
    """Says whether a call that was repeated after a crash needs only its saved verdict shown, and no judging."""
    if action.kind is Kind.GYUL:
        # A Gyul that was wrong may be right by now, and in a match it has already cost its caller the turn.
        return not game.format.pace.has_turns and state.apply(action).verdict is Verdict.WRONG
    return action.kind is Kind.HAP


def check_keypad(state: State, deal: int | None) -> None:
    """Raises RefusedError for a press on the keypad of an earlier grid."""
    if not state.ending and deal not in (None, state.deals):
        raise RefusedError(Refusal.OLD_KEYPAD)


def _check_cap(game: LiveGame, judgement: Judgement, seat: int | None) -> None:
    most = game.format.pace.most_actions
    if len(game.record.lines) + len(judgement.lines) >= most:
        new = sum(line.entry.action.seat == seat for line in judgement.lines)
        if game.summary.actions_by_seat[seat] + new >= most:
            raise RefusedError(Refusal.TOO_MANY_CALLS)


def _check_clock(game: LiveGame, state: State, action: Action) -> None:
    """Raises RefusedError unless Discord's timestamp on the call is inside the turn.

    It does not matter how late the call reaches the bot.
    """
    if game.announcing or state.floor != game.state.floor or action.at < game.opens:
        raise RefusedError(Refusal.EARLY)
    if game.deadline and game.deadline.is_late(action.at):
        raise RefusedError(Refusal.LATE)
