"""What is worth a message of its own, since an edit notifies nobody."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from zlib import crc32

from triadbot.game.tournaments import entries, rounds, systems
from triadbot.game.tournaments.standings import champion
from triadbot.game.tournaments.state import LIVE, Pairing, PairingResult, Stage, System
from triadbot.language import tr, tr_as
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.outbound.post import Button, Post, notifying, route
from triadbot.ui.pages.tournaments.message import ending_line, entry_buttons
from triadbot.ui.pages.tournaments.wording import Names
from triadbot.ui.words import lines, plain, stamp

_MENTIONS_A_MESSAGE = 64


@dataclass(frozen=True, slots=True)
class Announcement:
    subject: str
    version: str
    """It is announced again when this changes."""
    post: Post


def announcements(record: TournamentRecord) -> list[Announcement]:
    """All that should have been announced by now."""
    state, names = record.state, Names(record.state)
    never_met = (each for each in state.pairings if each.result is PairingResult.NEVER_TOGETHER)
    found = [_never_together(record, each, names) for each in never_met]
    if state.stage is Stage.RUNNING:
        found += _withdrawals(record)
    if state.stage is Stage.CHECK_IN:
        found += _check_in(record)
    return found if state.stage in LIVE else [*found, _ending(record)]


def held_up(record: TournamentRecord, reason: str) -> Announcement:
    """Each reason is told once a round. Only its checksum is stored, since it may name a player."""
    what = tr("A match can't open yet. It opens once this is put right, or a host can `/tournament drop` a player.")
    post = _addressed(record.host_id, lines(_title(record), what, reason))
    return Announcement(f"held up {crc32(reason.encode())}", str(record.state.round), post)


def _title(record: TournamentRecord) -> str:
    return f"🏆 **{plain(record.name)}**"


def _check_in(record: TournamentRecord) -> list[Announcement]:
    waited_for = [each.user_id for each in entries.unconfirmed(record.state) if each.user_id]
    call = tr("It starts {wait}. Press **Check in**, or you will be left out.", wait=stamp(record.starts_at or 0))
    found = []
    for start in range(0, len(waited_for), _MENTIONS_A_MESSAGE):
        some = waited_for[start : start + _MENTIONS_A_MESSAGE]
        text = lines(_title(record), call, " ".join(f"<@{user_id}>" for user_id in some))
        post = Post(text, buttons=[entry_buttons(record)[:1]], notify=notifying(*some))
        found.append(Announcement(f"check-in {start}", str(record.starts_at), post))
    return found


def _withdrawals(record: TournamentRecord) -> list[Announcement]:
    """One for each match that someone missed, unless it was in the last round."""
    state, absent = record.state, defaultdict[Pairing, list[int]](list)
    for seed, pairing in rounds.missed_matches(state).items():
        if pairing.round != state.rounds:
            absent[pairing].append(state.entrant(seed).user_id or 0)
    text, buttons = tr("You missed your match, so you have been withdrawn."), []
    if entries.takes_back_leavers(state):
        text = lines(text, tr("Press **Join** to be paired in the next round."))
        buttons = [entry_buttons(record)[:1]]
    found = []
    for pairing, user_ids in absent.items():
        mentions = " ".join(f"<@{user_id}>" for user_id in user_ids)
        post = Post(lines(_title(record), text, mentions), buttons=buttons, notify=notifying(*user_ids))
        found.append(Announcement(f"missed {pairing.game_id}", "", post))
    return found


def _never_together(record: TournamentRecord, pairing: Pairing, names: Names) -> Announcement:
    what = tr(
        "**{first}** and **{second}** were both ready, but never together (game {game}).",
        first=names[pairing.first],
        second=names[pairing.second],
        game=pairing.game_id,
    )
    if record.state.system is System.KNOCKOUT:
        outcome = tr(
            "**{name}** goes on, unless a host uses `/referee award` before the next match begins.",
            name=names[systems.goes_on(pairing)],
        )
    else:
        outcome = tr("It is a draw, unless a host uses `/referee award` within a day.")
    post = _addressed(record.host_id, lines(_title(record), what, outcome))
    return Announcement(f"game {pairing.game_id}", "", post)


def _ending(record: TournamentRecord) -> Announcement:
    state, winner = record.state, champion(record.state)
    corrected = tr("A host's ruling has changed the result.") if "ending" in record.announced else None
    text = lines(_title(record), corrected, ending_line(record))
    post = _addressed(state.entrant(winner).user_id if winner else None, text)
    if state.round:
        post = replace(post, buttons=[[Button(tr_as("button", "Results"), route("tournament-page", record.id))]])
    return Announcement("ending", f"{state.stage} {winner}", post)


def _addressed(user_id: int | None, text: str) -> Post:
    return Post(lines(text, f"<@{user_id}>"), notify=notifying(user_id)) if user_id else Post(text)
