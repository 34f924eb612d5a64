"""Stores who is in each race and how they did, and each rush's score."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    Row,
    Select,
    Table,
    Text,
    bindparam,
    delete,
    exists,
    false,
    func,
    insert,
    select,
    update,
)

from triadbot.errors import PlayerError
from triadbot.features.matches import invitations
from triadbot.game.actions import Outcome
from triadbot.game.cards import Deck
from triadbot.game.formats.races import Progress, Race, RaceRules, RaceRun, Rush, ranks
from triadbot.language import tr
from triadbot.store import agenda, people
from triadbot.store.agenda import Item
from triadbot.store.games import load
from triadbot.store.records import Player, Record
from triadbot.store.tables import (
    KEPT,
    PERSONAL,
    SERIAL,
    SHARED,
    game_id_column,
    games,
    insert_new,
    is_member,
    key_column,
    members,
    metadata,
    seats,
    strikes,
)

RACE_DUE = "race"
"""This kind of agenda item closes a race if it is over, and otherwise updates its message."""
MOST_RACERS = 500

# There is a row for each person who was invited to a race or has started it. `game_id` is the race's number.
racers = Table(
    "racers",
    metadata,
    Column("id", SERIAL, primary_key=True),
    game_id_column(),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("notify", Boolean, nullable=False, server_default=false()),
    Column("run_id", BigInteger),
    Column("started_at", BigInteger),
    # These are filled in when the run ends.
    Column("splits", Text),
    Column("haps", Integer),
    Column("mistakes", Integer),
    Column("millis", BigInteger),
    Column("interrupted", Boolean, nullable=False, server_default=false()),
    Column("struck", Boolean, nullable=False, server_default=false()),
    # These are filled in when the race ends. Someone who is excluded or deleted by then is not counted.
    Column("counted", Boolean),
    Column("rank", Integer),
    Column("won", Boolean, nullable=False, server_default=false()),
    Index("racers_by_race", "game_id", "user_id", unique=True),
    Index("racers_by_run", "run_id"),
    Index("racers_by_person", "user_id"),
    Index("racers_by_server", "guild_id"),
    sqlite_autoincrement=True,
    info=SHARED,
)

# Whoever has seen a race's grids can't start it, even after deleting their data. The row goes when the race ends.
race_grids_seen = Table(
    "race_grids_seen",
    metadata,
    game_id_column(primary_key=True),
    key_column("user_id"),
    Index("race_grids_seen_by_person", "user_id"),
    info=KEPT,
)

# There is a row for each ranked rush.
rush_scores = Table(
    "rush_scores",
    metadata,
    game_id_column(primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("deck", Text, nullable=False),
    Column("score", Integer, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("rush_scores_by_server", "guild_id", "deck", "at"),
    Index("rush_scores_by_person", "user_id"),
    info=PERSONAL,
)

RUSH_STANDS = ~exists().where(strikes.c.game_id == rush_scores.c.game_id)
"""This condition holds for a rush that no admin has removed from the rankings."""


@dataclass(frozen=True, slots=True)
class Racer:
    id: int
    player: Player
    """If `player.left_out` is set, the race's results and message omit this person.

    It is set if an admin has excluded them from the rankings, or if they deleted their data before the close.
    """
    notify: bool
    run_id: int | None
    started_at: int | None
    outcome: Outcome | None
    """This is None for an invited player who has not started."""
    progress: Progress
    interrupted: bool
    struck: bool
    rank: int | None


def racers_of(db: Connection, race_id: int, user_id: int | None = None) -> list[Racer]:
    """Returns everyone in a race, in the order in which they were invited or started. `user_id` picks one person."""
    rows = (
        select(racers, *members.c["name", "username", "excluded"], seats.c.outcome)
        .outerjoin(members, is_member(racers.c.guild_id, racers.c.user_id))
        .outerjoin(seats, seats.c.game_id == racers.c.run_id)
        .where(racers.c.game_id == race_id, *([racers.c.user_id == user_id] if user_id else []))
    )
    return [_racer(row) for row in db.execute(rows.order_by(racers.c.id))]


def listed_in(db: Connection, race_id: int) -> list[Racer]:
    """Returns the people whom a race's message, results and log list, which is all who are not left out."""
    return [each for each in racers_of(db, race_id) if not each.player.left_out]


def _racer(row: Row[Any]) -> Racer:
    left_out = bool(row.excluded) or (row.user_id is None if row.counted is None else not row.counted)
    player = Player(row.user_id, row.name or "", username=row.username or "", left_out=left_out)
    progress = Progress(_splits(row.splits), row.haps or 0, row.mistakes or 0, row.millis)
    # A deleted person's run is gone, and only this row tells how it ended.
    without_a_run = Outcome.FINISHED if row.millis is None else Outcome.SOLVED
    outcome = Outcome(row.outcome or (Outcome.PLAYING if row.user_id else without_a_run)) if row.run_id else None
    return Racer(
        row.id, player, row.notify, row.run_id, row.started_at, outcome, progress, row.interrupted, row.struck, row.rank
    )


def _splits(text: str | None) -> tuple[int, ...]:
    return tuple(map(int, (text or "").split()))


def set_up(
    db: Connection, race_id: int, *, race: Record, closes: int, host: Player, named: Sequence[Player], supplied: bool
) -> None:
    """Stores a new race's invited players, and puts its closing time on the agenda.

    `supplied` says that the host gave some of the grids, and so can't enter.
    """
    guild_id, host_id = race.place.guild_id, host.user_id or 0
    people.remember_name(db, guild_id, host)
    for player in named:
        user_id = player.user_id or 0
        may_be_notified = user_id != host_id and not invitations.refuses(db, user_id)
        notify = may_be_notified and invitations.claim_notice(db, host_id, user_id, race.started_at)
        db.execute(insert(racers), {"game_id": race_id, "guild_id": guild_id, "user_id": user_id, "notify": notify})
        people.remember_name(db, guild_id, player)
    if supplied:
        db.execute(insert(race_grids_seen), {"game_id": race_id, "user_id": host_id})
    agenda.put(db, Item(RACE_DUE, str(race_id), closes, guild_id))


def who_refuses(db: Connection, user_ids: Collection[int]) -> int | None:
    """Returns the id of the first of these people who has switched invitations off, or None if nobody has."""
    return next((user_id for user_id in user_ids if invitations.refuses(db, user_id)), None)


def has_seen_grids(db: Connection, race_id: int, user_id: int) -> bool:
    return db.scalar(select(race_grids_seen.c.user_id).filter_by(game_id=race_id, user_id=user_id)) is not None


def forget_who_saw(db: Connection, race_id: int) -> None:
    db.execute(delete(race_grids_seen).filter_by(game_id=race_id))


def enter(db: Connection, run_id: int, *, race: Record, user_id: int, at: int) -> None:
    """Puts a new run in its race. Raises PlayerError if the race has closed or is full."""
    if db.scalar(select(games.c.ended_at).filter_by(id=race.id)) is not None:
        raise race_has_closed()
    key, started = {"game_id": race.id, "user_id": user_id}, {"run_id": run_id, "started_at": at}
    db.execute(insert(race_grids_seen), key)
    if db.execute(update(racers).filter_by(**key).values(started)).rowcount:
        invitations.end_waits_between(db, [user_id, race.lines[0].referee_id or 0])
    elif (db.scalar(select(func.count()).where(racers.c.game_id == race.id)) or 0) < MOST_RACERS:
        db.execute(insert(racers), {**key, **started, "guild_id": race.place.guild_id})
    else:
        raise PlayerError(tr("This race has {limit} racers, which is the limit.", limit=MOST_RACERS))


def race_has_closed() -> PlayerError:
    return PlayerError(tr("That race has closed. Start another with `/race`."))


def is_awaited(db: Connection, race_id: int, *, starters: bool) -> bool:
    """Says whether a race is still waiting for anyone.

    It waits for each run in play. If `starters` is set, it also waits for each invited player who has not started.
    """
    is_playing = exists().where(seats.c.game_id == racers.c.run_id, seats.c.outcome.is_(None))
    is_due = is_playing | racers.c.run_id.is_(None) if starters else is_playing
    awaited = select(racers.c.id).where(racers.c.game_id == race_id, racers.c.user_id.is_not(None), is_due)
    return db.scalar(awaited.limit(1)) is not None


def note_result(db: Connection, game: Record, user_id: int, at: int) -> None:
    """Stores a ranked rush's score, or the Haps, mistakes and times of a racer's run, once the game has ended."""
    stored = load(db, game.id)
    state = stored.replay() if stored else None
    if isinstance(state, RaceRun):
        progress = state.progress
        values = {"haps": progress.haps, "mistakes": progress.mistakes, "millis": progress.millis}
        values_of_run = {"splits": " ".join(map(str, progress.splits)), "interrupted": state.interrupted}
        db.execute(update(racers).filter_by(run_id=game.id).values(**values, **values_of_run))
    elif isinstance(state, Rush) and state.results()[0].ranked:
        where = {"game_id": game.id, "guild_id": game.place.guild_id, "user_id": user_id}
        insert_new(db, rush_scores, {**where, "deck": state.deck.value, "score": state.score, "at": at})


def settle(db: Connection, race_id: int, race: Race) -> None:
    """Stores each racer's final rank once a race has ended. It is safe to repeat.

    People who were excluded from the rankings or had deleted their data when it ended get no rank.
    """
    is_excluded = exists().where(is_member(racers.c.guild_id, racers.c.user_id), members.c.excluded)
    unsettled = update(racers).filter_by(game_id=race_id, counted=None)
    db.execute(unsettled.values(counted=racers.c.user_id.is_not(None) & ~is_excluded))
    forget_who_saw(db, race_id)
    db.execute(update(racers).filter_by(game_id=race_id).values(rank=None, won=False))
    if race.has_results:
        _rank(db, race_id, race.rules)


def _rank(db: Connection, race_id: int, rules: RaceRules) -> None:
    started = [each for each in listed_in(db, race_id) if each.run_id]
    runs = {each.id: each.progress for each in started if not each.struck}
    has_rivals = len(started) >= rules.fewest_for_a_win
    places = [
        {"racer": racer, "rank": rank, "won": has_rivals and rank == 1 and runs[racer].millis is not None}
        for racer, rank in ranks(runs).items()
    ]
    if places:
        db.execute(update(racers).where(racers.c.id == bindparam("racer")), places)


def strike(db: Connection, run_id: int, *, struck: bool) -> None:
    """Removes a run from its race's standings, or puts it back if `struck` is False. Other games are left alone."""
    race_id = db.scalar(select(racers.c.game_id).filter_by(run_id=run_id))
    if race_id and (record := load(db, race_id)):
        db.execute(update(racers).filter_by(run_id=run_id).values(struck=struck))
        if isinstance(race := record.replay(), Race) and race.ending:
            settle(db, race_id, race)
        agenda.put_again(db, Item(RACE_DUE, str(race_id), agenda.OVERDUE, record.place.guild_id))


def update_races_of(db: Connection, user_id: int) -> None:
    """Schedules an edit of the message of each open race that a person is in, so that their name is removed."""
    for row in db.execute(select(racers).filter_by(user_id=user_id, counted=None)).all():
        agenda.put_again(db, Item(RACE_DUE, str(row.game_id), agenda.OVERDUE, row.guild_id))


def run_in(db: Connection, race_id: int, user_id: int) -> int | None:
    run_id: int | None = db.scalar(select(racers.c.run_id).filter_by(game_id=race_id, user_id=user_id))
    return run_id


def is_in_an_open_race(db: Connection, run_id: int) -> bool:
    return db.scalar(select(racers.c.id).filter_by(run_id=run_id, counted=None)) is not None


def leader(db: Connection, race_id: int, besides_run: int) -> tuple[str, tuple[int, ...]] | None:
    """Returns the leading racer's name and their time on each grid, or None if nobody has finished.

    The run whose id is `besides_run` is ignored.
    """
    finished = (
        select(members.c.name, racers.c.splits)
        .join_from(racers, members, is_member(racers.c.guild_id, racers.c.user_id))
        .where(racers.c.game_id == race_id, racers.c.run_id != besides_run, racers.c.millis.is_not(None))
        .where(~racers.c.struck, ~members.c.excluded)
    )
    row = db.execute(finished.order_by(racers.c.millis, racers.c.id).limit(1)).first()
    return (row.name, _splits(row.splits)) if row else None


def wins(guild_id: int) -> Select[*tuple[Any, ...]]:
    """Selects each person who has won a race in a server. `value` is their wins, and `detail` their ranked races."""
    totals = func.count().filter(racers.c.won).label("value"), func.count().label("detail")
    ranked = select(racers.c.user_id, *totals).where(racers.c.guild_id == guild_id, racers.c.rank.is_not(None))
    return ranked.group_by(racers.c.user_id).having(func.count().filter(racers.c.won) > 0)


def best_rushes(guild_id: int, deck: Deck, period: range | None) -> Select[Any]:
    """Selects each person's best rush in a server, with its score as `value` and its time of ending as `detail`."""
    scores = rush_scores.c
    place = func.row_number().over(partition_by=scores.user_id, order_by=[scores.score.desc(), scores.at])
    rushes = (
        select(scores.user_id, scores.score.label("value"), scores.at.label("detail"), place.label("place"))
        .where(scores.guild_id == guild_id, scores.deck == deck.value, RUSH_STANDS)
        .where(*([scores.at >= period.start, scores.at < period.stop] if period else []))
        .subquery()
    )
    return select(*rushes.c["user_id", "value", "detail"]).where(rushes.c.place == 1)


def rush_standing(
    db: Connection, guild_id: int, user_id: int, deck: Deck, period: range
) -> tuple[int, int, int] | None:
    """Returns a person's place in a server's rush ranking, the number of players in it, and the person's best score.

    Only rushes with `deck` that ended in `period` count. Returns None if the person is not in the ranking.
    """
    best = best_rushes(guild_id, deck, period).subquery()
    rank = func.rank().over(order_by=[best.c.value.desc(), best.c.detail])
    ranked = (
        select(best.c.user_id, rank.label("rank"), func.count().over().label("total"), best.c.value)
        .join_from(best, members, is_member(guild_id, best.c.user_id))
        .where(~members.c.excluded)
        .subquery()
    )
    row = db.execute(select(ranked).filter_by(user_id=user_id)).first()
    return (row.rank, row.total, row.value) if row else None


def own_best_rush(db: Connection, user_id: int, deck: Deck, since: int = 0) -> Rush | None:
    """Returns a person's best rush on a deck, in any server or DM. Of equal scores, the earliest counts."""
    own = select(rush_scores.c.game_id).filter_by(user_id=user_id, deck=deck.value)
    in_order = own.where(RUSH_STANDS, rush_scores.c.at >= since).order_by(rush_scores.c.score.desc(), rush_scores.c.at)
    record = load(db, db.scalar(in_order.limit(1)) or 0)
    return rush if record and isinstance(rush := record.replay(), Rush) else None
