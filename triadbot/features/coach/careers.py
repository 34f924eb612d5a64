"""One person's record. Every query is bounded, however many games there are.

With a `guild_id`, only what happened in that server is read. That is all that other people may see, and
it leaves out every Daily that was not solved.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

from triadbot.features.daily import attempts
from triadbot.features.daily.tables import daily_runs, daily_shares, daily_totals
from triadbot.features.matches.tables import rating_ledger, ratings
from triadbot.features.tournaments import queries
from triadbot.game.actions import Outcome
from triadbot.game.cards import Deck
from triadbot.game.daily import Streak
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.solo import DAILY
from triadbot.game.ratings import Rating
from triadbot.store.games import load_many
from triadbot.store.records import NO_SERVER, Record
from triadbot.store.tables import games, seats, strikes, tallies

MOST_POINTS = 1000

HeadToHead = dict[AnyFormat, Counter[Outcome]]


@dataclass(frozen=True, slots=True)
class Total:
    format: AnyFormat
    deck: Deck
    played: int | None
    """None for someone else's Dailies, where it would tell how many they failed."""
    won: int
    points: int
    best_millis: int | None


@dataclass(frozen=True, slots=True)
class Career:
    totals: list[Total]
    streak: Streak | None
    ratings: dict[AnyFormat, Rating]
    times: dict[tuple[AnyFormat, Deck], list[tuple[int, int]]]
    """When each ranked run ended, and its time."""
    rating_history: dict[AnyFormat, list[tuple[int, int]]]
    titles: list[str]
    """The tournaments that they have won, newest first."""


def career(db: Connection, user_id: int, guild_id: int, today: int, *, everywhere: bool) -> Career:
    """Ratings are always those of the server."""
    mine, where = {"guild_id": guild_id, "user_id": user_id}, None if everywhere else guild_id
    rated = db.execute(select(ratings).filter_by(**mine).order_by(ratings.c.format))
    current = {FORMATS[row.format]: Rating(row.mu, row.sigma, row.matches) for row in rated}
    history: dict[AnyFormat, list[tuple[int, int]]] = {}
    ledger = select(rating_ledger).filter_by(**mine).order_by(rating_ledger.c.id.desc()).limit(MOST_POINTS)
    for row in reversed(db.execute(ledger).all()):
        history.setdefault(FORMATS[row.format], []).append((row.at, Rating(row.mu).shown))
    times: dict[tuple[AnyFormat, Deck], list[tuple[int, int]]] = {}
    runs = _finished(user_id, where).where(seats.c.ranked, seats.c.millis.is_not(None), ~_is_struck(guild_id))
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
    """How one person's matches against another ended, wherever they were played."""
    theirs = seats.alias()
    met = exists().where(theirs.c.game_id == seats.c.game_id, theirs.c.user_id == opponent_id)
    decided = seats.c.outcome.in_([each.value for each in (Outcome.WON, Outcome.LOST, Outcome.DRAW)])
    counts = select(games.c.format, seats.c.outcome, func.count()).join_from(seats, games)
    rows = db.execute(counts.where(seats.c.user_id == user_id, decided, met).group_by(games.c.format, seats.c.outcome))
    found: HeadToHead = {each: Counter() for each in FORMATS.values() if each.is_match}
    for key, outcome, times in rows:
        if FORMATS[key].is_match:
            found[FORMATS[key]][Outcome(outcome)] = times
    return {format_: outcomes for format_, outcomes in found.items() if outcomes}


def recent_games(db: Connection, user_id: int, guild_id: int | None, most: int) -> list[Record]:
    """Finished games, the last to end first."""
    rows = db.execute(_finished(user_id, guild_id).limit(most)).all()
    return load_many(db, [row.id for row in sorted(rows, key=lambda row: -row.ended_at)])


def _finished(user_id: int, guild_id: int | None) -> Select[Any]:
    columns = select(games.c.id, games.c.format, games.c.deck, games.c.ended_at, seats.c.millis)
    mine = columns.join_from(seats, games).where(seats.c.user_id == user_id, games.c.ended_at.is_not(None))
    if guild_id is not None:
        shared = exists().where(
            daily_shares.c.guild_id == guild_id, daily_shares.c.day == games.c.day, daily_shares.c.user_id == user_id
        )
        # The sum keeps the planner from walking the server's games instead of the person's.
        played_here = games.c.day.is_(None) & (games.c.guild_id + 0 == guild_id)
        mine = mine.where(played_here | (shared & (seats.c.outcome == Outcome.SOLVED.value)), ~_is_struck(guild_id))
    return mine.order_by(seats.c.game_id.desc())


def _is_struck(guild_id: int) -> ColumnElement[bool]:
    """A practice run counts in one server only. A Daily that is struck in one still counts in the others."""
    return exists().where(
        strikes.c.game_id == seats.c.game_id, games.c.day.is_(None) | (strikes.c.guild_id == guild_id)
    )


def _best_daily(db: Connection, user_id: int, guild_id: int) -> int | None:
    """Of all a person's Dailies, apart from those that this server has struck."""
    struck = exists().where(strikes.c.game_id == daily_runs.c.game_id, strikes.c.guild_id == guild_id)
    best: int | None = db.scalar(select(func.min(daily_runs.c.millis)).where(daily_runs.c.user_id == user_id, ~struck))
    return best


def _totals(db: Connection, user_id: int, guild_id: int | None) -> list[Total]:
    sums = func.sum(tallies.c.played), func.sum(tallies.c.won), func.sum(tallies.c.points)
    rows = select(tallies.c.format, tallies.c.deck, *sums, func.min(tallies.c.best_millis)).filter_by(user_id=user_id)
    rows = rows if guild_id is None else rows.filter_by(guild_id=guild_id)
    totals = [
        Total(FORMATS[format_], Deck(deck), played, won, points, best)
        for format_, deck, played, won, points, best in db.execute(rows.group_by(tallies.c.format, tallies.c.deck))
        if played
    ]
    if guild_id not in (None, NO_SERVER):
        solved = _finished(user_id, guild_id).where(games.c.day.is_not(None)).order_by(None).subquery()
        won, best = db.execute(select(func.count(), func.min(solved.c.millis))).one()
        totals += [Total(DAILY, Deck.CLASSIC, None, won, 0, best)] if won else []
    return sorted(totals, key=lambda total: (list(FORMATS).index(total.format.key), list(Deck).index(total.deck)))
