"""The queries behind `/stats`. Each reads only one person's rows, however many games there are.

A query that is given a `guild_id` reads only that server's games, and leaves out unsolved Dailies. Other people may see
no more of a person's record than that.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

from triadbot.features.daily import attempts
from triadbot.features.daily.standings import belongs_to, is_struck
from triadbot.features.daily.tables import daily_runs, daily_totals
from triadbot.features.matches.tables import rating_ledger, ratings
from triadbot.features.races.queries import RUSH_STANDS, racers, rush_scores
from triadbot.features.tournaments import queries
from triadbot.game.actions import Outcome
from triadbot.game.cards import Deck
from triadbot.game.daily import Streak
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.policies import TWO_PLAYERS
from triadbot.game.formats.races import RACE_RUN, RUSH
from triadbot.game.formats.registry import FORMATS, keys_for
from triadbot.game.formats.solo import DAILY
from triadbot.game.ratings import Rating
from triadbot.store.games import load_many
from triadbot.store.records import NO_SERVER, Record
from triadbot.store.tables import games, seats, strikes, tallies

MOST_POINTS = 1000

_DECIDED = seats.c.outcome.in_([each.value for each in (Outcome.WON, Outcome.LOST, Outcome.DRAW)])
# Rules are stored as compact JSON, in which `house` is null or a name.
_HAS_HOUSE_RULES = games.c.numbers.contains('"house":"')


@dataclass(slots=True)
class Meetings:
    """Counts a person's wins, losses and other outcomes against one opponent, in one format of match."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    includes_house_rules: bool = False


HeadToHead = dict[AnyFormat, Meetings]


@dataclass(frozen=True, slots=True)
class Total:
    """A person's totals in one format with one deck."""

    format: AnyFormat
    deck: Deck
    played: int | None
    """This counts the games played. It is None for someone else's Dailies, to hide how many they failed."""
    won: int
    points: int
    best_millis: int | None
    includes_house_rules: bool = False
    """This is True if any of the counted matches was played under a server's house rules for this format."""
    best_score: int | None = None


@dataclass(frozen=True, slots=True)
class Career:
    """A person's record, as `/stats` shows it."""

    totals: list[Total]
    streak: Streak | None
    ratings: dict[AnyFormat, Rating]
    times: dict[tuple[AnyFormat, Deck], list[tuple[int, int]]]
    """For each format and deck, this lists the latest ranked runs as (when it ended, milliseconds taken)."""
    rating_history: dict[AnyFormat, list[tuple[int, int]]]
    titles: list[str]
    """The names of the tournaments that the person has won, newest first."""


def career(db: Connection, user_id: int, guild_id: int, today: int, *, everywhere: bool) -> Career:
    """Returns a person's `/stats` figures from this server's games, or from every server and DM if `everywhere`.

    Ratings are always this server's.
    """
    mine, where = {"guild_id": guild_id, "user_id": user_id}, None if everywhere else guild_id
    rated = db.execute(select(ratings).filter_by(**mine).order_by(ratings.c.format))
    current = {FORMATS[row.format]: Rating(row.mu, row.sigma, row.matches) for row in rated}
    history: dict[AnyFormat, list[tuple[int, int]]] = {}
    ledger = select(rating_ledger).filter_by(**mine).order_by(rating_ledger.c.id.desc()).limit(MOST_POINTS)
    for row in reversed(db.execute(ledger).all()):
        history.setdefault(FORMATS[row.format], []).append((row.at, Rating(row.mu).shown))
    times: dict[tuple[AnyFormat, Deck], list[tuple[int, int]]] = {}
    runs = _finished(user_id, where).where(seats.c.ranked, seats.c.millis.is_not(None), ~_is_out_of_stats(guild_id))
    for row in reversed(db.execute(runs.limit(MOST_POINTS)).all()):
        times.setdefault((FORMATS[row.format], Deck(row.deck)), []).append((row.ended_at, row.millis))
    shares = everywhere or db.scalar(select(exists(select(daily_totals).filter_by(**mine))))
    streak = (attempts.streak_of if everywhere else attempts.public_streak)(db, user_id, today) if shares else None
    titles = queries.titles(db, user_id, where)
    totals = [
        replace(each, best_millis=_best_daily(db, user_id, guild_id)) if everywhere and each.format is DAILY else each
        for each in _totals(db, user_id, where)
    ]
    return Career(totals, streak, current, times, history, titles)


def head_to_head(db: Connection, user_id: int, opponent_id: int) -> HeadToHead:
    """Counts how one person's matches against another ended, by format, wherever they were played."""
    theirs = seats.alias()
    met = exists().where(theirs.c.game_id == seats.c.game_id, theirs.c.user_id == opponent_id)
    house = func.count().filter(_HAS_HOUSE_RULES)
    counts = select(games.c.format, seats.c.outcome, func.count(), house).join_from(seats, games)
    rows = db.execute(counts.where(seats.c.user_id == user_id, _DECIDED, met).group_by(games.c.format, seats.c.outcome))
    found: HeadToHead = {FORMATS[key]: Meetings() for key in keys_for(TWO_PLAYERS)}
    for key, outcome, times, under_house_rules in rows:
        if meetings := found.get(FORMATS[key]):
            meetings.outcomes[Outcome(outcome)] = times
            meetings.includes_house_rules |= under_house_rules > 0
    return {format_: meetings for format_, meetings in found.items() if meetings.outcomes}


def recent_games(db: Connection, user_id: int, guild_id: int | None, most: int) -> list[Record]:
    """Returns up to `most` of a person's finished games, latest first. A `guild_id` of None means all places."""
    rows = db.execute(_finished(user_id, guild_id).limit(most)).all()
    return load_many(db, [row.id for row in sorted(rows, key=lambda row: -row.ended_at)])


def _finished(user_id: int, guild_id: int | None) -> Select[Any]:
    columns = select(games.c.id, games.c.format, games.c.deck, games.c.ended_at, seats.c.millis)
    mine = columns.join_from(seats, games).where(seats.c.user_id == user_id, games.c.ended_at.is_not(None))
    if guild_id is not None:
        is_public = games.c.day.is_(None) | (seats.c.outcome == Outcome.SOLVED.value)
        mine = mine.where(belongs_to(guild_id), is_public, ~_is_out_of_stats(guild_id))
    return mine.order_by(seats.c.game_id.desc())


def _is_out_of_stats(guild_id: int) -> ColumnElement[bool]:
    """Returns an SQL condition that holds for a run which an admin has taken out of the rankings.

    A Daily that one server takes out still counts in the other servers.
    """
    return exists().where(
        strikes.c.game_id == seats.c.game_id, games.c.day.is_(None) | (strikes.c.guild_id == guild_id)
    )


def _best_daily(db: Connection, user_id: int, guild_id: int) -> int | None:
    """Returns a person's best time in any Daily, leaving out runs that this server has struck."""
    struck = is_struck(daily_runs.c.game_id, guild_id)
    best: int | None = db.scalar(select(func.min(daily_runs.c.millis)).where(daily_runs.c.user_id == user_id, ~struck))
    return best


def _rushes_and_races(db: Connection, user_id: int, guild_id: int | None) -> list[Total]:
    """Returns a person's totals for ranked rushes and for races. A race counts as won only once it has closed."""
    here = {"user_id": user_id} | ({} if guild_id is None else {"guild_id": guild_id})
    scores = select(rush_scores.c.deck, func.count(), func.max(rush_scores.c.score)).filter_by(**here)
    runs = (
        select(games.c.deck, func.count(), func.count().filter(racers.c.won))
        .join_from(racers, games, games.c.id == racers.c.run_id)
        .where(*(racers.c[column] == value for column, value in here.items()))
        .where(games.c.ended_at.is_not(None), racers.c.counted.is_(None) | racers.c.rank.is_not(None))
    )
    return [
        *(
            Total(RUSH, Deck(deck), played, 0, 0, None, best_score=best)
            for deck, played, best in db.execute(scores.where(RUSH_STANDS).group_by(rush_scores.c.deck))
        ),
        *(
            Total(RACE_RUN, Deck(deck), played, won, 0, None)
            for deck, played, won in db.execute(runs.group_by(games.c.deck))
        ),
    ]


def _totals(db: Connection, user_id: int, guild_id: int | None) -> list[Total]:
    sums = func.sum(tallies.c.played), func.sum(tallies.c.won), func.sum(tallies.c.points)
    rows = select(tallies.c.format, tallies.c.deck, *sums, func.min(tallies.c.best_millis)).filter_by(user_id=user_id)
    rows = rows if guild_id is None else rows.filter_by(guild_id=guild_id)
    house = _finished(user_id, guild_id).where(_DECIDED, _HAS_HOUSE_RULES).order_by(None).subquery()
    with_house_rules = {(row.format, row.deck) for row in db.execute(select(house.c.format, house.c.deck).distinct())}
    totals = [
        Total(FORMATS[format_], Deck(deck), played, won, points, best, (format_, deck) in with_house_rules)
        for format_, deck, played, won, points, best in db.execute(rows.group_by(tallies.c.format, tallies.c.deck))
        if played and format_ not in (RUSH.key, RACE_RUN.key)
    ]
    totals += _rushes_and_races(db, user_id, guild_id)
    if guild_id not in (None, NO_SERVER):
        solved = _finished(user_id, guild_id).where(games.c.day.is_not(None)).order_by(None).subquery()
        won, best = db.execute(select(func.count(), func.min(solved.c.millis))).one()
        totals += [Total(DAILY, Deck.CLASSIC, None, won, 0, best)] if won else []
    return sorted(totals, key=lambda total: (list(FORMATS).index(total.format.key), list(Deck).index(total.deck)))
