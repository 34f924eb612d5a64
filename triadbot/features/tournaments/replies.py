"""Private replies to a tournament's commands and buttons."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from discord import ButtonStyle

from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import lines, plain, stamp
from triadbot.errors import PlayerError
from triadbot.features.tournaments.queries import ListedTournament
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.tournaments.entries import CHECK_IN, check_is_in, takes_back_leavers
from triadbot.game.tournaments.standings import knocked_out
from triadbot.game.tournaments.state import BEFORE_THE_START, Stage, TournamentRefusal, TournamentRefusedError
from triadbot.language import tr, tr_as, tr_later

_REFUSALS = {
    TournamentRefusal.OVER: tr_later("That tournament is over."),
    TournamentRefusal.STARTED: tr_later("That tournament has already started."),
    TournamentRefusal.TOO_FEW: tr_later("A tournament needs at least two entrants, so this one has not started."),
    TournamentRefusal.FULL: tr_later("That tournament is full."),
    TournamentRefusal.HALF_PLAYED: tr_later("Half of its rounds have begun, so nobody new can join."),
    TournamentRefusal.ALREADY_IN: tr_later("You are already in this tournament."),
    TournamentRefusal.NOT_IN: tr_later("You are not in this tournament."),
    TournamentRefusal.DROPPED: tr_later(
        "A host has dropped you from this tournament, so only a host can add you again."
    ),
    TournamentRefusal.OWN_RIVAL: tr_later(
        "You have entered this tournament, so you can't drop your own opponent or any other rival. Ask another host."
    ),
    TournamentRefusal.NEXT_MATCH_BEGUN: tr_later(
        "The winner's next match has begun, so this result can no longer change."
    ),
    TournamentRefusal.REPLAY_BEGUN: tr_later("The match that replaces this void one has begun. Rule on that one."),
    TournamentRefusal.FROZEN: tr_later("That tournament ended over a day ago, and its standings are final."),
}
_ABOUT_ANOTHER = {
    TournamentRefusal.ALREADY_IN: tr_later("**{name}** is already in this tournament."),
    TournamentRefusal.NOT_IN: tr_later("**{name}** is not in this tournament."),
}


@contextmanager
def refusals_explained(about: str | None = None) -> Iterator[None]:
    """Turns a TournamentRefusedError into a PlayerError that says why in words.

    `about` names the person whom a host tried to add or drop.
    """
    try:
        yield
    except TournamentRefusedError as error:
        if about and error.refusal in _ABOUT_ANOTHER:
            raise PlayerError(tr(_ABOUT_ANOTHER[error.refusal], name=plain(about))) from error
        raise PlayerError(tr(_REFUSALS[error.refusal])) from error


def labels(listed: Sequence[ListedTournament]) -> dict[ListedTournament, str]:
    """Returns the text that picks each tournament in the option `name`: its name, plus " #id" if that is ambiguous."""
    holders = Counter(each.name.casefold() for each in listed)
    return {
        each: _numbered(each) if holders[each.name.casefold()] > 1 or re.search(r" #\d+$", each.name) else each.name
        for each in listed
    }


def _numbered(tournament: ListedTournament) -> str:
    return f"{tournament.name} #{tournament.id}"


def chosen(listed: Sequence[ListedTournament], name: str | None) -> ListedTournament:
    """Returns the tournament that a command's option `name` means. If `name` is None, every one listed fits.

    An unfinished tournament is preferred, and then the newest. Raises PlayerError if none fits, or if several
    unfinished tournaments do.
    """
    if not listed:
        raise PlayerError(tr("I found no tournament here. A host can make one with `/tournament create`."))
    fitting = listed
    if name is not None:
        wanted = " ".join(name.split()).casefold()
        numbered = [each for each in listed if _numbered(each).casefold() == wanted]
        fitting = numbered or [each for each in listed if each.name.casefold() == wanted]
        if not fitting:
            names = _offer(listed, [each for each in listed if each.live] or listed[:5])
            raise PlayerError(
                tr("No tournament here is called “{name}”. Try {names}.", name=plain(name[:70]), names=names)
            )
    if len(live := [each for each in fitting if each.live]) > 1:
        raise PlayerError(
            tr("Several tournaments are going. Choose one with `name`: {names}", names=_offer(listed, live))
        )
    return fitting[0]


def _offer(listed: Sequence[ListedTournament], offered: Sequence[ListedTournament]) -> str:
    label_of = labels(listed)
    return ", ".join(f"**{plain(label_of[each])}**" for each in offered)


def added(record: TournamentRecord, user_id: int) -> str:
    text = tr("{player} is in **{name}**.", player=f"<@{user_id}>", name=plain(record.name))
    if record.state.seed_of(user_id) in knocked_out(record.state):
        return lines(text, tr("They lost their last match, so they play on only if you void it or award it to them."))
    return text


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


def confirm_leaving(record: TournamentRecord, user_id: int) -> Post:
    with refusals_explained():
        check_is_in(record.state, user_id)
    if takes_back_leavers(record.state):
        way_back = tr("**Join** brings you back while a round remains.")
    else:
        way_back = tr("Only a host can bring you back.")
    question = tr("Leave **{name}**? You lose any match that is waiting for you.", name=plain(record.name))
    buttons = [
        Button(tr_as("button", "Leave"), route("tournament-leave-now", record.id), ButtonStyle.danger),
        Button(tr_as("button", "Stay"), route("tournament-stay")),
    ]
    return Post(lines(question, way_back), buttons=[buttons])


def left(record: TournamentRecord) -> str:
    name = plain(record.name)
    if record.state.stage in BEFORE_THE_START:
        return tr("You have left **{name}**.", name=name)
    if record.state.stage is Stage.RUNNING and takes_back_leavers(record.state):
        return tr("You have left **{name}**. Your results stand, and **Join** brings you back.", name=name)
    return tr("You have left **{name}**. Your results stand, and a match that has begun is played out.", name=name)


def started(record: TournamentRecord) -> str:
    return tr("**{name}** has started, and its matches are opening.", name=plain(record.name))


def extended(record: TournamentRecord, closes: int | None) -> str:
    name = plain(record.name)
    if record.state.stage in BEFORE_THE_START:
        return tr("**{name}** now starts {time}.", name=name, time=stamp(record.starts_at or 0, "F"))
    if closes:
        return tr("This round of **{name}** is now open until {time}.", name=name, time=stamp(closes, "F"))
    return tr("In this round of **{name}**, each match that has not begun waits that much longer.", name=name)
