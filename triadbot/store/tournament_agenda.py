"""A tournament's changes, stored together with the agenda items that act on them."""

from __future__ import annotations

from sqlalchemy import Connection, exists, select, update

from triadbot.game.tournaments.entries import CHECK_IN
from triadbot.game.tournaments.state import BEFORE_THE_START, PairingResult, Stage
from triadbot.store import agenda, people, tournament_lists, tournaments
from triadbot.store.agenda import Item
from triadbot.store.records import Player
from triadbot.store.tables.tournaments import entrants, pairings
from triadbot.store.tables.tournaments import tournaments as rows
from triadbot.store.tournaments import TournamentRecord

START = "tournament start"
MATCHES = "tournament matches"
MESSAGE = "tournament message"
CALL_OFF = "tournament call-off"
"""Its key is a game's id. The others' is the tournament's."""


class NoLongerPairedError(Exception):
    """While its match waited for a thread, a pairing was settled or taken back."""


def create(db: Connection, draft: TournamentRecord, show_at: int) -> TournamentRecord:
    record = tournaments.create(db, draft)
    _put_start(db, record)
    agenda.put(db, Item(MESSAGE, str(record.id), show_at, record.place.guild_id))
    return record


def save(db: Connection, before: TournamentRecord, after: TournamentRecord, now: int, joining: Player | None) -> None:
    tournaments.save(db, before, after)
    if joining:
        people.remember_name(db, after.place.guild_id, joining)
    if next_step_at(after) != next_step_at(before):
        _put_start(db, after)
    wake(db, after.id, now)
    kept = {each.game_id for each in after.state.pairings if not each.pending or after.state.stage is Stage.RUNNING}
    for pairing in before.state.pending:
        if pairing.game_id and pairing.game_id not in kept:
            agenda.put(db, Item(CALL_OFF, str(pairing.game_id), now, after.place.guild_id))


def link(db: Connection, game_id: int, *, pairing_id: int, now: int) -> None:
    """In the transaction that stores a pairing's match. Raising undoes that too."""
    running = exists().where(rows.c.id == pairings.c.tournament_id, rows.c.stage == Stage.RUNNING.value)
    deleted = exists().where(
        entrants.c.tournament_id == pairings.c.tournament_id,
        entrants.c.seed.in_([pairings.c.first, pairings.c.second]),
        entrants.c.user_id.is_(None),
    )
    waiting = update(pairings).filter_by(id=pairing_id, game_id=None, result=PairingResult.PLAYING.value)
    linked = waiting.where(running, ~deleted).values(game_id=game_id).returning(pairings.c.tournament_id)
    if (tournament_id := db.scalar(linked)) is None:
        raise NoLongerPairedError
    wake(db, tournament_id, now)


def abandon(db: Connection, game_id: int, now: int) -> None:
    """For a game that can't be read, and so will have no ending to hear of."""
    waiting = update(pairings).filter_by(game_id=game_id, result=PairingResult.PLAYING.value)
    if tournament_id := db.scalar(
        waiting.values(result=PairingResult.ABANDONED.value).returning(pairings.c.tournament_id)
    ):
        wake(db, tournament_id, now)


def wake(db: Connection, tournament_id: int, now: int) -> None:
    """Has its matches and its message brought into line with what is stored."""
    guild_id, stage = db.execute(select(rows.c.guild_id, rows.c.stage).filter_by(id=tournament_id)).one()
    for kind in (MATCHES, MESSAGE) if stage == Stage.RUNNING else (MESSAGE,):
        agenda.put_again(db, Item(kind, str(tournament_id), now, guild_id))


def wake_for(db: Connection, user_id: int) -> None:
    """Before a person is deleted, so that their tournaments go on without them and lose their name."""
    for tournament_id in tournament_lists.entered_by(db, user_id):
        wake(db, tournament_id, agenda.OVERDUE)


def next_step_at(record: TournamentRecord) -> int | None:
    """When the clock opens the check-in, or starts the tournament."""
    if record.starts_at is None or record.state.stage not in BEFORE_THE_START:
        return None
    return record.starts_at - (CHECK_IN if record.state.stage is Stage.SIGN_UP and not record.hours else 0)


def _put_start(db: Connection, record: TournamentRecord) -> None:
    if (due_at := next_step_at(record)) is None:
        agenda.remove(db, START, str(record.id))
    else:
        agenda.put(db, Item(START, str(record.id), due_at, record.place.guild_id))
