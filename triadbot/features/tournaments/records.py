"""The database tables of tournaments, and the functions that save and load a tournament."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    Row,
    Table,
    Text,
    bindparam,
    delete,
    insert,
    select,
    true,
    update,
)

from triadbot.features.matches.plans import read_terms, write_terms
from triadbot.game.actions import Kind
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.terms import Terms
from triadbot.game.tournaments.standings import champion
from triadbot.game.tournaments.state import Entrant, Pairing, PairingResult, Stage, Status, System, Tournament
from triadbot.store.engines import ConflictError
from triadbot.store.records import Place, Record
from triadbot.store.tables import SERIAL, SHARED, is_member, members, metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),  # the host who created it
    Column("name", Text, nullable=False),
    Column("system", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Column("hours", Integer),
    Column("role_id", BigInteger),
    Column("starts_at", BigInteger),
    Column("stage", Text, nullable=False),
    Column("rounds", Integer),
    Column("round", Integer, nullable=False),
    Column("round_began_at", BigInteger, nullable=False),
    Column("extension", BigInteger, nullable=False),
    Column("ended_at", BigInteger),
    Column("champion", Integer),
    Column("message_id", BigInteger),
    Column("announced", Text, nullable=False),
    Column("dropped_rank_last", Boolean, nullable=False, server_default=true()),
    Index("tournaments_by_server", "guild_id", "id"),
    Index("tournaments_by_host", "user_id"),
    # An id is never used again, since buttons that were already sent carry it.
    sqlite_autoincrement=True,
    info=SHARED,
)

# Until the start, `seed` is the order of joining.
entrants = Table(
    "entrants",
    metadata,
    Column("tournament_id", BigInteger, ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("seed", Integer, primary_key=True),
    Column("user_id", BigInteger),
    Column("status", Text, nullable=False),
    Index("entrants_by_person", "user_id"),
    info=SHARED,
)

pairings = Table(
    "pairings",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("tournament_id", BigInteger, ForeignKey("tournaments.id", ondelete="CASCADE"), nullable=False),
    Column("round", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Column("first", Integer, nullable=False),
    Column("second", Integer),
    Column("result", Text, nullable=False),
    Column("winner", Integer),
    Column("favoured", Integer),
    Column("dealt", Boolean, nullable=False),
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="SET NULL")),
    # The place is stored before the match, so that after a crash the match opens in the same place.
    Column("channel_id", BigInteger),
    # A released version made a forum post for each match. This is its first message, which announced the match.
    Column("message_id", BigInteger),
    Column("void_game_id", BigInteger),
    Index("pairings_by_place", "tournament_id", "round", "number", unique=True),
    Index("pairings_by_game", "game_id"),
    Index("pairings_by_void_game", "void_game_id"),
    # An id is never used again, since a match that is still being opened refers to its pairing by that id.
    sqlite_autoincrement=True,
)

# The columns are described in `match_threads.MatchTable`.
tournament_tables = Table(
    "tournament_tables",
    metadata,
    Column("tournament_id", BigInteger, ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("parent_id", BigInteger, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("asked_at", BigInteger, nullable=False),
    Column("comes_at", BigInteger),
    Column("thread_id", BigInteger),
    Column("pairing_id", BigInteger),
    Column("used", Boolean, nullable=False),
)

# A tournament is loaded for each change and each message, and building a statement takes longer than running it.
_OWN_ROW = select(tournaments).filter_by(id=bindparam("id"))
_ENTRANTS = (
    select(entrants, members.c.name, members.c.username)
    .outerjoin(members, is_member(bindparam("guild_id"), entrants.c.user_id))
    .where(entrants.c.tournament_id == bindparam("id"))
    .order_by(entrants.c.seed)
)
_PAIRINGS = select(pairings).filter_by(tournament_id=bindparam("id")).order_by(pairings.c.round, pairings.c.number)


@dataclass(frozen=True, slots=True)
class PairingRecord:
    id: int
    channel_id: int | None = None
    """The id of the thread or channel where the pairing's match is played, or is about to open."""
    message_id: int | None = None


@dataclass(frozen=True, slots=True)
class TournamentRecord:
    """A stored tournament: its `state` under the rules, plus its name, channel, times and the terms of its matches."""

    name: str
    place: Place
    host_id: int | None
    terms: Terms
    state: Tournament
    hours: int | None = None
    role_id: int | None = None
    starts_at: int | None = None
    round_began_at: int = 0
    extension: int = 0
    """The milliseconds added to this round's time to get ready or, before the start, to the check-in."""
    id: int = 0
    message_id: int | None = None
    announced: Mapping[str, str] = field(default_factory=dict)
    """Maps the subject of each `Announcement` to the version that was last sent, so that none is sent twice."""
    pairings: Mapping[tuple[int, int], PairingRecord] = field(default_factory=dict)

    def match_terms(self, title: str) -> Terms:
        return self.terms.in_tournament(title, hours=self.hours, knockout=self.state.system is System.KNOCKOUT)

    @property
    def time_to_come(self) -> int:
        """The milliseconds that a player has to get ready in this round, counted from the opening of their match."""
        rules = self.match_terms(self.name).rules
        return (rules.preparation if isinstance(rules, DeathMatchRules) else 0) + (rules.grace or 0) + self.extension

    def extension_owed(self, match: Record) -> int:
        """Returns how many milliseconds of the round's extra time to get ready this match has not been given yet."""
        given = sum(entry.action.number or 0 for entry in match.log if entry.action.kind is Kind.EXTEND)
        return max(0, self.extension - given)


def create(db: Connection, record: TournamentRecord) -> TournamentRecord:
    values = {
        "guild_id": record.place.guild_id,
        "channel_id": record.place.channel_id,
        "user_id": record.host_id,
        "name": record.name,
        "system": record.state.system.value,
        "terms": write_terms(record.terms),
        "hours": record.hours,
        "role_id": record.role_id,
        "announced": "{}",
    }
    created = db.execute(insert(tournaments).returning(tournaments.c.id), values | _progress(record))
    return replace(record, id=created.scalar_one())


def save(db: Connection, before: TournamentRecord, after: TournamentRecord) -> None:
    """Writes what differs between two versions of a tournament.

    Raises ConflictError if an entrant's data was deleted or a match was opened since `before` was read. Either can
    happen at any time, since neither takes the tournament's lock.
    """
    db.execute(update(tournaments).filter_by(id=after.id), _progress(after))
    if before.state.entrants != after.state.entrants:
        _save_entrants(db, after.id, before.state, after.state)
    _save_pairings(db, before, after.state)


def _progress(record: TournamentRecord) -> dict[str, object]:
    state = record.state
    times = {"starts_at": record.starts_at, "round_began_at": record.round_began_at, "extension": record.extension}
    stage = {"stage": state.stage.value, "rounds": state.rounds, "round": state.round, "ended_at": state.ended_at}
    return {**times, **stage, "champion": champion(state)}


def _save_entrants(db: Connection, tournament_id: int, before: Tournament, after: Tournament) -> None:
    people = select(entrants.c.user_id).filter_by(tournament_id=tournament_id).order_by(entrants.c.seed)
    if list(db.scalars(people.with_for_update())) != [each.user_id for each in before.entrants]:
        raise ConflictError("the entrants have changed")
    kept = {seed for seed in after.seeds if seed in before.seeds and before.entrant(seed) == after.entrant(seed)}
    db.execute(delete(entrants).filter_by(tournament_id=tournament_id).where(entrants.c.seed.not_in(kept)))
    rows = [
        {"tournament_id": tournament_id, "seed": seed, "user_id": entrant.user_id, "status": entrant.status.value}
        for seed, entrant in enumerate(after.entrants, 1)
        if seed not in kept
    ]
    if rows:
        db.execute(insert(entrants), rows)


def _save_pairings(db: Connection, before: TournamentRecord, after: Tournament) -> None:
    # A match that is to be played again gets a new row, so that it is given another thread.
    old, new = (
        {(each.key, each.seeds, each.game_id): each for each in state.pairings} for state in (before.state, after)
    )
    for key, pairing in old.items():
        # On cancelling, unchanged pairings are written too, to detect a match that has just opened and must end.
        if new.get(key) != pairing or (pairing.pending and after.stage is Stage.CANCELLED):
            change = update(pairings).values(_pairing_values(new[key])) if key in new else delete(pairings)
            if not db.execute(change.filter_by(id=before.pairings[pairing.key].id, game_id=pairing.game_id)).rowcount:
                raise ConflictError("a match has been opened")
    if added := [{"tournament_id": before.id, **_pairing_values(new[key])} for key in new if key not in old]:
        db.execute(insert(pairings), added)


def _pairing_values(pairing: Pairing) -> dict[str, object]:
    return {each.name: getattr(pairing, each.name) for each in fields(pairing)} | {"result": pairing.result.value}


def note_venue(db: Connection, pairing_id: int, channel_id: int) -> None:
    db.execute(update(pairings).filter_by(id=pairing_id).values(channel_id=channel_id))


def note_message(db: Connection, tournament_id: int, message_id: int) -> None:
    db.execute(update(tournaments).filter_by(id=tournament_id).values(message_id=message_id))


def note_announced(db: Connection, tournament_id: int, announced: Mapping[str, str]) -> None:
    db.execute(update(tournaments).filter_by(id=tournament_id).values(announced=json.dumps(announced)))


def load(db: Connection, tournament_id: int) -> TournamentRecord | None:
    while row := db.execute(_OWN_ROW, {"id": tournament_id}).first():
        record = _load(db, row)
        # The reads share no snapshot, so a round that begins between them would be only half seen.
        if db.execute(_OWN_ROW, {"id": tournament_id}).first() == row:
            return record
    return None


def _load(db: Connection, row: Row[Any]) -> TournamentRecord:
    entered = db.execute(_ENTRANTS, {"id": row.id, "guild_id": row.guild_id}).all()
    paired = db.execute(_PAIRINGS, {"id": row.id}).all()
    state = Tournament(
        system=System(row.system),
        stage=Stage(row.stage),
        rounds=row.rounds,
        entrants=tuple(map(_entrant, entered)),
        pairings=tuple(map(_pairing, paired)),
        round=row.round,
        ended_at=row.ended_at,
        dropped_rank_last=row.dropped_rank_last,
    )
    return TournamentRecord(
        name=row.name,
        place=Place(row.guild_id, row.channel_id),
        host_id=row.user_id,
        terms=read_terms(row.terms),
        state=state,
        hours=row.hours,
        role_id=row.role_id,
        starts_at=row.starts_at,
        round_began_at=row.round_began_at,
        extension=row.extension,
        id=row.id,
        message_id=row.message_id,
        announced=json.loads(row.announced),
        pairings={
            (each.round, each.number): PairingRecord(each.id, each.channel_id, each.message_id) for each in paired
        },
    )


def _entrant(row: Row[Any]) -> Entrant:
    """Builds an entrant from a row. Someone who deleted their data counts as having left, unless they were dropped."""
    status = Status(row.status) if row.user_id or row.status == Status.DROPPED else Status.LEFT
    return Entrant(row.user_id, row.name or "", status, row.username or "")


def _pairing(row: Row[Any]) -> Pairing:
    outcome = PairingResult(row.result), row.winner, row.favoured, row.dealt, row.game_id, row.void_game_id
    return Pairing(row.round, row.number, row.first, row.second, *outcome)
