"""Loads finished games for reviews and `/stats`. A game can't be reviewed while its answers are secret."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from triadbot.features.coach import careers
from triadbot.features.coach.careers import Career, HeadToHead
from triadbot.features.daily import attempts
from triadbot.features.races import queries as races
from triadbot.game.actions import CALLS, Kind, Outcome
from triadbot.game.cards import Look
from triadbot.game.coach import Form, HapKind, Story, form_by_kind
from triadbot.game.daily import oldest_open
from triadbot.game.formats.races import RACE_RUN
from triadbot.play.tasks import Clock
from triadbot.store import games, people
from triadbot.store.database import Database
from triadbot.store.records import Record

FORM_GAMES = 30
_LOOKED_BACK = 10


@dataclass(frozen=True, slots=True)
class Review:
    record: Record
    seat: int | None
    """The seat of the person who asked for the review, or None if they did not play."""
    stories: dict[int, list[Story]]
    """For each seat, this lists its finds and mistakes on each grid. A player gets only their own seat's."""
    look: Look


def _stories_of(record: Record, seat: int) -> list[Story]:
    """Returns what a player did on each grid. The list is empty for a game in play or a puzzle never revealed."""
    state = record.replay()
    return state.stories(record.log, seat) if state.ending else []


class Coach:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def is_secret(self, record: Record) -> bool:
        """Says whether a game's answers must still be kept from its own player.

        That is so for a run in a race that is still open, and for an unsolved Daily that others can still play.
        """
        if await self._is_in_open_race(record):
            return True
        return await self._is_open_daily(record) and record.replay().results()[0].outcome is not Outcome.SOLVED

    async def _is_in_open_race(self, record: Record) -> bool:
        return record.format is RACE_RUN and await self._db.read(races.is_in_an_open_race, record.id)

    async def _is_open_daily(self, record: Record) -> bool:
        oldest = oldest_open(self._clock.now())
        # No run lasts for days, so an older Daily is certainly over and the database need not be asked.
        is_recent = record.day is not None and record.day >= oldest - 2
        return is_recent and not await self._db.read(attempts.is_over, record.day or 0, oldest)

    async def game(self, game_id: int, user_id: int) -> Record | None:
        """Returns the game with this number. For a race's number, it returns the person's own run in that race."""
        run_id = await self._db.read(races.run_in, game_id, user_id)
        return await self._db.read(games.load, run_id or game_id)

    async def review(self, record: Record, user_id: int) -> Review | None:
        """Returns a person's review of a game, or None if the game has no finished grid to review."""
        own = record.seat_of(user_id)
        seats = range(len(record.players)) if own is None else [own]
        stories = {seat: _stories_of(record, seat) for seat in seats}
        look = Look(marks=await self._db.read(people.is_colourblind, user_id), design=record.design)
        return Review(record, own, stories, look) if all(stories.values()) else None

    async def career(self, user_id: int, guild_id: int, today: int, *, everywhere: bool) -> Career:
        return await self._db.read_long(careers.career, user_id, guild_id, today, everywhere=everywhere)

    async def head_to_head(self, user_id: int, opponent_id: int) -> HeadToHead:
        return await self._db.read_long(careers.head_to_head, user_id, opponent_id)

    async def last_game(self, user_id: int) -> tuple[Record | None, Record | None]:
        """Returns two games: a person's latest that can be reviewed, and their latest whose answers are still secret.

        The secret game is returned only if it is the newer of the two. Either may be None.
        """
        secret = None
        for record in await self._db.read_long(careers.recent_games, user_id, None, _LOOKED_BACK):
            if await self.is_secret(record):
                secret = secret or record
            elif _is_worth_reviewing(record, record.seat_of(user_id) or 0):
                return record, secret
        return None, secret

    async def form(self, user_id: int, guild_id: int | None = None) -> dict[HapKind, Form]:
        """Returns a person's finds, misses and search times for each kind of Hap, over their recent games.

        Open Dailies and open races are left out.
        """
        recent = await self._db.read_long(careers.recent_games, user_id, guild_id, FORM_GAMES)
        shown = [each for each in recent if not (await self._is_open_daily(each) or await self._is_in_open_race(each))]
        return await asyncio.to_thread(_form, shown, user_id)


def _is_worth_reviewing(record: Record, seat: int) -> bool:
    acted = any(entry.action.seat == seat and entry.action.kind in CALLS | {Kind.RESIGN} for entry in record.log)
    return bool(_stories_of(record, seat)) and (
        acted or record.replay().results()[seat].outcome is not Outcome.ABANDONED
    )


def _form(records: Sequence[Record], user_id: int) -> dict[HapKind, Form]:
    seated = ((record, record.seat_of(user_id) or 0) for record in records)
    return form_by_kind((story, seat) for record, seat in seated for story in _stories_of(record, seat))
