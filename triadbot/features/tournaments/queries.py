"""Finds tournaments, and stores each change together with the agenda items that act on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, exists, select, update

from triadbot.features.matches.tables import ratings
from triadbot.features.tournaments import records
from triadbot.features.tournaments.records import TournamentRecord, entrants, pairings, tournament_tables, tournaments
from triadbot.game.ratings import Rating
from triadbot.game.tournaments.entries import CHECK_IN
from triadbot.game.tournaments.state import BEFORE_THE_START, LIVE, PairingResult, Stage
from triadbot.store import agenda, people
from triadbot.store.agenda import Item
from triadbot.store.records import Player

_IS_LIVE = tournaments.c.stage.in_(sorted(stage.value for stage in LIVE))
_LISTED = select(tournaments.c.id, tournaments.c.name, tournaments.c.channel_id, _IS_LIVE)

# These are the kinds of agenda item. A call-off's key is a game's id, and the others' key is a tournament's id.
START = "tournament start"
MATCHES = "tournament matches"
MESSAGE = "tournament message"
CALL_OFF = "tournament call-off"


@dataclass(frozen=True, slots=True)
class ListedTournament:
    id: int
    name: str
    channel_id: int
    live: bool


def in_server(db: Connection, guild_id: int) -> list[ListedTournament]:
    """Lists a server's unfinished tournaments and then its ended ones, each newest first."""
    listed = _LISTED.where(tournaments.c.guild_id == guild_id).order_by(_IS_LIVE.desc(), tournaments.c.id.desc())
    return [ListedTournament(*row) for row in db.execute(listed)]


def of_game(db: Connection, game_id: int) -> int | None:
    is_its_game = (pairings.c.game_id == game_id) | (pairings.c.void_game_id == game_id)
    found: int | None = db.scalar(select(pairings.c.tournament_id).where(is_its_game))
    return found


def entered_by(db: Connection, user_id: int) -> list[int]:
    """Returns the ids of the tournaments that a person has entered, oldest first."""
    own = select(entrants.c.tournament_id).filter_by(user_id=user_id)
    return list(db.scalars(own.order_by(entrants.c.tournament_id)))


def titles(db: Connection, user_id: int, guild_id: int | None) -> list[str]:
    return [each.name for each in won_by(db, user_id, guild_id)]


def won_by(db: Connection, user_id: int, guild_id: int | None) -> list[ListedTournament]:
    """Lists the tournaments that someone has won in one server, or in all, newest first."""
    won = _LISTED.join(entrants).where(entrants.c.seed == tournaments.c.champion, entrants.c.user_id == user_id)
    here = [] if guild_id is None else [tournaments.c.guild_id == guild_id]
    return [ListedTournament(*row) for row in db.execute(won.where(*here).order_by(tournaments.c.id.desc()))]


def ratings_in(db: Connection, guild_id: int, format_key: str) -> Mapping[int, float]:
    """Maps each user id to that person's rating, or to a newcomer's rating if they have none."""
    rated = select(ratings.c.user_id, ratings.c.mu).filter_by(guild_id=guild_id, format=format_key)
    return defaultdict(lambda: Rating().mu, {row.user_id: row.mu for row in db.execute(rated)})


class NoLongerPairedError(Exception):
    """A pairing was decided or removed while its match was being opened."""


def create(db: Connection, draft: TournamentRecord, show_at: int) -> TournamentRecord:
    record = records.create(db, draft)
    _put_start(db, record)
    agenda.put(db, Item(MESSAGE, str(record.id), show_at, record.place.guild_id))
    return record


def save(db: Connection, before: TournamentRecord, after: TournamentRecord, now: int, joining: Player | None) -> None:
    records.save(db, before, after)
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
    """Links a new match to its pairing, in the transaction that stores the match.

    If the pairing no longer needs a match, this raises NoLongerPairedError, and so the match is not stored either.
    """
    running = exists().where(tournaments.c.id == pairings.c.tournament_id, tournaments.c.stage == Stage.RUNNING.value)
    deleted = exists().where(
        entrants.c.tournament_id == pairings.c.tournament_id,
        entrants.c.seed.in_([pairings.c.first, pairings.c.second]),
        entrants.c.user_id.is_(None),
    )
    waiting = update(pairings).filter_by(id=pairing_id, game_id=None, result=PairingResult.PLAYING.value)
    linked = waiting.where(running, ~deleted).values(game_id=game_id).returning(pairings.c.tournament_id)
    if (tournament_id := db.scalar(linked)) is None:
        raise NoLongerPairedError
    db.execute(
        update(tournament_tables).filter_by(tournament_id=tournament_id, pairing_id=pairing_id).values(used=True)
    )
    wake(db, tournament_id, now)


def abandon(db: Connection, game_id: int, now: int) -> None:
    """Marks a pairing as abandoned. It is used when the stored game can't be read, and so will never have a result."""
    waiting = update(pairings).filter_by(game_id=game_id, result=PairingResult.PLAYING.value)
    if tournament_id := db.scalar(
        waiting.values(result=PairingResult.ABANDONED.value).returning(pairings.c.tournament_id)
    ):
        wake(db, tournament_id, now)


def wake(db: Connection, tournament_id: int, now: int) -> None:
    """Asks the agenda to update a tournament's matches, threads and message to agree with what is stored."""
    guild_id = db.execute(select(tournaments.c.guild_id).filter_by(id=tournament_id)).scalar_one()
    for kind in (MATCHES, MESSAGE):
        agenda.put_again(db, Item(kind, str(tournament_id), now, guild_id))


def wake_for(db: Connection, user_id: int) -> None:
    """Schedules an update of every tournament that a person entered, so that it goes on once their data is deleted."""
    for tournament_id in entered_by(db, user_id):
        wake(db, tournament_id, agenda.OVERDUE)


def next_step_at(record: TournamentRecord) -> int | None:
    """Returns when the check-in opens or, after that, when the tournament starts. It is None if neither is due."""
    if record.starts_at is None or record.state.stage not in BEFORE_THE_START:
        return None
    return record.starts_at - (CHECK_IN if record.state.stage is Stage.SIGN_UP and not record.hours else 0)


def _put_start(db: Connection, record: TournamentRecord) -> None:
    if (due_at := next_step_at(record)) is None:
        agenda.remove(db, START, str(record.id))
    else:
        agenda.put(db, Item(START, str(record.id), due_at, record.place.guild_id))
