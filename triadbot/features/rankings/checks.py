"""Lets an admin inspect a suspected cheat's runs, strike a run from the rankings, or exclude the player from them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Index,
    Select,
    Table,
    Text,
    case,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from triadbot.errors import PlayerError
from triadbot.features.daily import attempts, scoreboard_queries
from triadbot.features.daily.standings import belongs_to, is_struck
from triadbot.features.daily.tables import daily_runs, daily_shares
from triadbot.features.races import queries as races
from triadbot.features.races.queries import racers, rush_scores
from triadbot.game.actions import Outcome
from triadbot.game.daily import oldest_open
from triadbot.game.formats.policies import Ranking
from triadbot.game.formats.races import RACE, RACE_RUN, RUSH
from triadbot.language import tr, tr_later
from triadbot.play.games import Games
from triadbot.play.tasks import Clock
from triadbot.store import games as stored
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.games import load_many
from triadbot.store.records import Player, Record
from triadbot.store.tables import (
    PERSONAL,
    SERIAL,
    SHARED,
    games,
    insert_new,
    key_column,
    members,
    metadata,
    seats,
    strikes,
    tallies,
)

# Each row is an inspection or a strike, with the admin who made it.
checks_made = Table(
    "checks_made",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("act", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("checks_made_by_person", "user_id"),
    sqlite_autoincrement=True,
    info=SHARED,
)

# The player who was checked is in a table of their own, so that neither person's export names the other.
checks_received = Table(
    "checks_received",
    metadata,
    key_column("check_id"),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("game_id", BigInteger),
    Index("checks_received_by_person", "user_id", "guild_id"),
    info=PERSONAL,
)

RUNS_INSPECTED = 30
_SERIES_INSPECTED = 4
_CHECKS_SHOWN = 4
_NOT_A_RANKED_RUN = tr_later(
    "Game {game} is not a ranked run in this server. `/setup inspect` lists a player's runs by number."
)
_CANNOT_BE_STRUCK = {
    Ranking.RATING: tr_later("Game {game} is a match. `/referee void` cancels a match and its result."),
    Ranking.POINTS: tr_later("Game {game} has many players' results. `/setup exclude` takes one player out."),
}


class Act(StrEnum):
    INSPECTED = "inspected"
    STRUCK = "struck"
    RESTORED = "restored"


@dataclass(frozen=True, slots=True)
class Check:
    act: Act
    admin_id: int | None
    at: int
    game_id: int | None = None


@dataclass(frozen=True, slots=True)
class InspectedRun:
    record: Record
    struck: bool
    field: int
    """This counts the other people, anywhere, who solved the same Daily. It is 0 for a practice run."""
    field_median: int | None


@dataclass(frozen=True, slots=True)
class RankedRun:
    game_id: int
    user_id: int
    name: str
    format: str
    deck: str
    day: int | None
    millis: int | None
    """This is the solving time. It is None for a rush, and for a racer's run that is unfinished or in an open race."""
    score: int | None = None
    struck: bool = False


def _ranked_runs(guild_id: int) -> Select[Any]:
    """Selects the ranked practice runs that were played in a server, and the ranked Dailies that count there."""
    columns = select(seats.c.game_id, seats.c.user_id, games.c.format, games.c.deck, games.c.day, seats.c.millis)
    return columns.join_from(seats, games).where(seats.c.ranked, seats.c.millis.is_not(None), belongs_to(guild_id))


def _ranked_series(guild_id: int) -> Select[Any]:
    """Selects a server's ranked rushes and its finished runs in races. A run's time is NULL until its race closes."""
    is_rush = exists().where(rush_scores.c.game_id == seats.c.game_id)
    racer = exists().where(racers.c.run_id == seats.c.game_id)
    millis = case((racer.where(racers.c.counted), seats.c.millis)).label("millis")
    is_run = racer & seats.c.outcome.in_([Outcome.SOLVED.value, Outcome.FINISHED.value])
    columns = select(*seats.c["game_id", "user_id", "score"], *games.c["format", "deck", "day"], millis)
    rows = columns.add_columns(is_struck(seats.c.game_id, guild_id).label("struck")).join_from(seats, games)
    return rows.where(games.c.guild_id + 0 == guild_id, is_rush | is_run)


def last_series(db: Connection, guild_id: int, user_id: int) -> list[RankedRun]:
    """Returns a person's latest rushes and races in a server, newest first."""
    own = _ranked_series(guild_id).where(seats.c.user_id == user_id).order_by(seats.c.game_id.desc())
    return [RankedRun(**row, name="") for row in db.execute(own.limit(_SERIES_INSPECTED)).mappings()]


def last_runs(db: Connection, guild_id: int, user_id: int) -> list[InspectedRun]:
    """Returns a person's latest ranked runs in a server, newest first, including any that were struck."""
    mine = _ranked_runs(guild_id).where(seats.c.user_id == user_id).order_by(seats.c.game_id.desc())
    rows = db.execute(mine.add_columns(is_struck(seats.c.game_id, guild_id).label("struck")).limit(RUNS_INSPECTED))
    struck = {row.game_id: bool(row.struck) for row in rows}
    records = load_many(db, list(struck))
    return [InspectedRun(each, struck[each.id], *_field(db, each.day, user_id)) for each in records]


def _field(db: Connection, day: int | None, user_id: int) -> tuple[int, int | None]:
    """Returns how many other people solved a Daily, and their median time."""
    if day is None:
        return 0, None
    others = (daily_runs.c.day == day, daily_runs.c.millis.is_not(None), daily_runs.c.user_id != user_id)
    size = db.scalar(select(func.count()).where(*others)) or 0
    middle = select(daily_runs.c.millis).where(*others).order_by(daily_runs.c.millis).offset(max(0, size - 1) // 2)
    times: list[int] = list(db.scalars(middle.limit(2 - size % 2)))
    return size, sum(times) // len(times) if times else None


def ranked_run(db: Connection, guild_id: int, game_id: int) -> RankedRun | None:
    for runs in (_ranked_runs(guild_id), _ranked_series(guild_id)):
        if row := db.execute(runs.where(seats.c.game_id == game_id)).mappings().first():
            name = db.scalar(select(members.c.name).filter_by(guild_id=guild_id, user_id=row.user_id))
            return RankedRun(**row, name=name or "")
    return None


def strike(db: Connection, guild_id: int, run: RankedRun, check: Check) -> bool:
    """Takes a run out of a server's rankings, or puts it back. Says whether that changed anything."""
    key, struck = {"game_id": run.game_id, "guild_id": guild_id}, check.act is Act.STRUCK
    if not (insert_new(db, strikes, key) if struck else db.execute(delete(strikes).filter_by(**key)).rowcount):
        return False
    sign, mine = -1 if struck else 1, {"guild_id": guild_id, "user_id": run.user_id}
    if run.format in (RACE_RUN.key, RUSH.key):
        races.strike(db, run.game_id, struck=struck)
    elif run.day is None:
        same = (seats.c.user_id == run.user_id, games.c.format == run.format, games.c.deck == run.deck)
        standing = _ranked_runs(guild_id).where(*same, ~is_struck(seats.c.game_id, guild_id)).subquery()
        changes = {"best_millis": db.scalar(select(func.min(standing.c.millis))), "ranked": tallies.c.ranked + sign}
        db.execute(update(tallies).filter_by(**mine, format=run.format, deck=run.deck).values(changes))
    else:
        db.execute(update(daily_shares).filter_by(**mine, day=run.day).values(millis=None if struck else run.millis))
        attempts.add_to_total(db, guild_id, run.user_id, run.millis or 0, sign)
        scoreboard_queries.outdate(db, guild_id, run.day)
        scoreboard_queries.outdate_champion(db, guild_id, check.at)
    record(db, guild_id, run.user_id, check)
    return True


def record(db: Connection, guild_id: int, user_id: int, check: Check) -> None:
    """Stores that an admin has inspected a player, or has struck or restored one of the player's runs."""
    made = {"guild_id": guild_id, "user_id": check.admin_id, "act": check.act.value, "at": check.at}
    check_id = db.execute(insert(checks_made).returning(checks_made.c.id), made).scalar_one()
    received = {"check_id": check_id, "guild_id": guild_id, "user_id": user_id, "game_id": check.game_id}
    db.execute(insert(checks_received), received)


def last_checks(db: Connection, guild_id: int, user_id: int) -> list[Check]:
    """Returns the latest times that admins inspected a player, or struck or restored one of the player's runs.

    Inspections are listed last, so that many of them can't push a strike off the list.
    """
    rows = (
        select(checks_made, checks_received.c.game_id)
        .join_from(checks_received, checks_made, checks_made.c.id == checks_received.c.check_id)
        .where(checks_received.c.user_id == user_id, checks_received.c.guild_id == guild_id)
        .order_by(checks_received.c.game_id.is_(None), checks_made.c.id.desc())
    )
    return [Check(Act(row.act), row.user_id, row.at, row.game_id) for row in db.execute(rows.limit(_CHECKS_SHOWN))]


def received_by(db: Connection, user_id: int) -> list[dict[str, Any]]:
    """Returns admins' actions on a person, for that person's export. The admins are not named."""
    columns = select(checks_received, checks_made.c.act, checks_made.c.at)
    own = columns.where(checks_made.c.id == checks_received.c.check_id, checks_received.c.user_id == user_id)
    return [dict(row) for row in db.execute(own).mappings()]


@dataclass(frozen=True, slots=True)
class Checks:
    db: Database
    clock: Clock
    games: Games

    async def inspect(
        self, guild_id: int, admin_id: int, user_id: int
    ) -> tuple[list[InspectedRun], list[RankedRun], list[Check]]:
        """Returns a person's last runs, their last rushes and races, and admins' earlier actions on them.

        It also records this inspection, if there was anything to show.
        """
        runs = await self.db.read_long(last_runs, guild_id, user_id)
        earlier = await self.db.read(last_checks, guild_id, user_id)
        series = await self.db.read_long(last_series, guild_id, user_id)
        if runs or series:
            await self.db.write(record, guild_id, user_id, Check(Act.INSPECTED, admin_id, self.clock.now()))
        return runs, series, earlier

    async def strike(self, guild_id: int, admin_id: int, game_id: int, *, struck: bool) -> tuple[RankedRun, bool]:
        """Takes a run out of a server's rankings or puts it back. Returns the run, and whether anything changed."""
        if not (run := await self.db.read(ranked_run, guild_id, game_id)):
            raise PlayerError(await self._why_not(guild_id, game_id))
        check = Check(Act.STRUCK if struck else Act.RESTORED, admin_id, self.clock.now(), game_id)
        changed = await self.db.write(strike, guild_id, run, check)
        return run, changed

    async def exclude(self, guild_id: int, player: Player, *, excluded: bool) -> None:
        await self.db.write(people.set_excluded, guild_id, player, excluded)
        await self.db.write(scoreboard_queries.outdate_recent, guild_id, oldest_open(self.clock.now()))
        await self.db.write(races.update_races_of, player.user_id or 0)
        await self.games.refresh_all(player.user_id or 0)

    async def _why_not(self, guild_id: int, game_id: int) -> str:
        """Explains why a game can't be struck, and names the command to use instead."""
        record = await self.db.read(stored.load, game_id)
        if not record or record.place.guild_id != guild_id:
            return tr(_NOT_A_RANKED_RUN, game=game_id)
        if record.format is RACE:
            return tr("Game {game} is a whole race. `/referee entries` lists each racer's own number.", game=game_id)
        return tr(_CANNOT_BE_STRUCK.get(record.format.ranking, _NOT_A_RANKED_RUN), game=game_id)
