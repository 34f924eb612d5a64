"""Private replies to a tournament's commands and buttons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from triadbot.errors import PlayerError
from triadbot.game.tournaments.entries import CHECK_IN, takes_back_leavers
from triadbot.game.tournaments.state import BEFORE_THE_START, Stage, TournamentRefusal, TournamentRefusedError
from triadbot.language import tr, tr_later
from triadbot.store.tournament_lists import ListedTournament
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.words import plain, stamp

_REFUSALS = {
    TournamentRefusal.OVER: tr_later("That tournament is over."),
    TournamentRefusal.STARTED: tr_later("That tournament has already started."),
    TournamentRefusal.FULL: tr_later("That tournament is full."),
    TournamentRefusal.HALF_PLAYED: tr_later("Half of its rounds have begun, so nobody new can join."),
    TournamentRefusal.ALREADY_IN: tr_later("You are already in this tournament."),
    TournamentRefusal.NOT_IN: tr_later("You are not in this tournament."),
    TournamentRefusal.DROPPED: tr_later(
        "A host has dropped you from this tournament, so only a host can add you again."
    ),
    TournamentRefusal.OWN_OPPONENT: tr_later("You can't drop your own opponent. Ask another host."),
    TournamentRefusal.NEXT_MATCH_BEGUN: tr_later(
        "The winner's next match has begun, so this result can no longer change."
    ),
    TournamentRefusal.FROZEN: tr_later("That tournament ended over a day ago, and its standings are final."),
}
_ABOUT_ANOTHER = {
    TournamentRefusal.ALREADY_IN: tr_later("**{name}** is already in this tournament."),
    TournamentRefusal.NOT_IN: tr_later("**{name}** is not in this tournament."),
}


@contextmanager
def refusals_explained(about: str | None = None) -> Iterator[None]:
    """`about` names the person whom a host has asked about."""
    try:
        yield
    except TournamentRefusedError as error:
        if about and error.refusal in _ABOUT_ANOTHER:
            raise PlayerError(tr(_ABOUT_ANOTHER[error.refusal], name=plain(about))) from error
        raise PlayerError(tr(_REFUSALS[error.refusal])) from error


def chosen(listed: Sequence[ListedTournament], name: str | None) -> ListedTournament:
    """The tournament of that name, or else the only live one, or else the last."""
    if not listed:
        raise PlayerError(tr("This server has no tournament. A host can make one with `/tournament create`."))
    live = [each for each in listed if each.live]
    names = ", ".join(f"**{plain(each.name)}**" for each in live or listed[:5])
    if name is None:
        if len(live) > 1:
            raise PlayerError(tr("Several tournaments are going. Choose one with `name`: {names}", names=names))
        return listed[0]
    wanted = " ".join(name.split()).casefold()
    if found := next((each for each in listed if each.name.casefold() == wanted), None):
        return found
    raise PlayerError(tr("No tournament here is called “{name}”. Try {names}.", name=plain(name[:60]), names=names))


def joined(record: TournamentRecord) -> str:
    name, stage = plain(record.name), record.state.stage
    if stage is Stage.RUNNING:
        return tr("You are in **{name}**, and will be paired in its next round.", name=name)
    if stage is Stage.CHECK_IN:
        return tr("You have checked in for **{name}**. You will be notified of your match.", name=name)
    if record.starts_at and not record.hours:
        opens = stamp(record.starts_at - CHECK_IN)
        return tr("You are in **{name}**. Come back to check in {wait}: I will call you.", name=name, wait=opens)
    return tr("You are in **{name}**. You will be notified of your match.", name=name)


def left(record: TournamentRecord) -> str:
    name = plain(record.name)
    if record.state.stage in BEFORE_THE_START:
        return tr("You have left **{name}**.", name=name)
    if record.state.stage is Stage.RUNNING and takes_back_leavers(record.state):
        return tr("You have left **{name}**. Your results stand, and **Join** brings you back.", name=name)
    return tr("You have left **{name}**. Your results stand, and a match that has begun is played out.", name=name)


def started(record: TournamentRecord) -> str:
    if record.state.stage is Stage.TOO_FEW:
        return tr("**{name}** has too few entrants, so it has closed.", name=plain(record.name))
    return tr("**{name}** has started, and its matches are opening.", name=plain(record.name))


def extended(record: TournamentRecord) -> str:
    name = plain(record.name)
    if record.state.stage in BEFORE_THE_START:
        return tr("**{name}** now starts {time}.", name=name, time=stamp(record.starts_at or 0, "F"))
    if record.round_closes_at:
        return tr(
            "This round of **{name}** is now open until {time}.", name=name, time=stamp(record.round_closes_at, "F")
        )
    return tr("In this round of **{name}**, each match that has not begun waits that much longer.", name=name)
