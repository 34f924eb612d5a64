"""A post every day. Each schedule is an item on the agenda, and each day's post is claimed before it is sent.

A thousand may be due in one minute, so their reads are made off the event loop.
"""

from __future__ import annotations

import logging
from dataclasses import replace
from datetime import tzinfo
from typing import NamedTuple, Protocol

from triadbot.game import days
from triadbot.game.actions import Kind
from triadbot.game.daily.calendar import day_at
from triadbot.game.formats.format import AnyFormat
from triadbot.play.agenda import Agenda
from triadbot.play.calendars import Calendars
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.games import Games
from triadbot.play.gone import Gone
from triadbot.play.languages import Languages
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.tasks import Locks
from triadbot.store import daily_settings, schedules, scoreboards
from triadbot.store.agenda import Item
from triadbot.store.records import Place
from triadbot.store.schedules import Claim, Schedule

__all__ = ["Poster", "Schedule", "Schedules"]

log = logging.getLogger(__name__)


class Poster(Protocol):
    """What schedules need from Discord. Each may raise UndeliveredError or GoneError."""

    async def check(self, schedule: Schedule) -> None:
        """Raises if the post is sure to fail."""

    def has_role(self, guild_id: int, role_id: int) -> bool: ...

    async def post_daily(self, schedule: Schedule, claim: Claim, day: int, *, perhaps_sent: bool) -> None: ...

    async def place_for(self, schedule: Schedule, claim: Claim) -> Place:
        """Where a hunt or a puzzle goes: the channel, or in a forum that day's post."""

    async def has_posted(self, place: Place, claim: Claim) -> bool:
        """Looks for a hunt or a puzzle that may have been sent before a crash."""


class _Occasion(NamedTuple):
    date: str
    """What tells one day's post from another's."""
    day: int | None
    """The Daily that it is for."""
    is_posted: bool


class Schedules:
    def __init__(
        self, calendars: Calendars, agenda: Agenda, games: Games, lobby: Lobby, languages: Languages, poster: Poster
    ) -> None:
        self._db, self._clock, self._calendars = calendars.db, calendars.clock, calendars
        self._agenda, self._games, self._lobby, self._poster = agenda, games, lobby, poster
        self._languages, self._posting = languages, Locks()
        agenda.handle(schedules.POST, self._post_due)

    async def find(self, guild_id: int, key: str) -> Schedule | None:
        return next((each for each in await self._db.read(schedules.of_server, guild_id) if each.post.key == key), None)

    async def schedule(self, wanted: Schedule) -> Schedule:
        """Saves a schedule, and returns it with the time of its next post."""
        schedule = replace(wanted, due_at=await self._next_due(wanted))
        await self._db.write(schedules.save, schedule)
        self._agenda.expect(schedule.due_at)
        await self._release_results(schedule)
        return schedule

    async def follow_server_zone(self, guild_id: int) -> None:
        """Moves the next post of each schedule with no zone of its own, after the server's zone has changed."""
        for schedule in await self._db.read(schedules.of_server, guild_id):
            # A post that is already due is made first, and then moves on by itself.
            if not schedule.zone and schedule.due_at > self._clock.now():
                due_at = await self._next_due(schedule)
                await self._db.write(schedules.advance, schedule, due_at, schedule.problem)
                self._agenda.expect(due_at)

    async def unschedule(self, guild_id: int, post: AnyFormat | None) -> list[Schedule]:
        """Returns the schedules that it has stopped."""
        stopped = await self._db.write(schedules.remove, guild_id, post)
        for game in self._scheduled_games(guild_id, post):
            await self._games.order(game, Kind.UNSCHEDULE)
        for schedule in stopped:
            await self._release_results(schedule)
        return stopped

    async def post_now(self, schedule: Schedule) -> tuple[bool, int]:
        """Makes today's post early. Returns whether it was still to be made, and when the next is due."""
        async with self._posting[schedule.guild_id, schedule.post]:
            with self._languages.in_channel(schedule.guild_id):
                made = await self._post(schedule, self._clock.now())
            due_at = await self._next_due(schedule)
            await self._db.write(schedules.advance, schedule, due_at, None)
            self._agenda.expect(due_at)
            return made, due_at

    async def _post_due(self, item: Item) -> int | None:
        if not (schedule := await self._db.read_long(schedules.of_item, item)):
            return None
        async with self._posting[schedule.guild_id, schedule.post]:
            now, problem = self._clock.now(), None
            # Only the latest day's, so that downtime leaves no backlog.
            _, last_due = days.last_due(schedule.minute, await self._zone(schedule), now)
            try:
                with self._languages.in_channel(schedule.guild_id):
                    await self._post(schedule, now if schedule.post.private else last_due)
            except GoneError as error:
                problem = str(error)
                log.warning("No %s post in server %s today: %s", schedule.post, schedule.guild_id, problem)
            due_at = await self._next_due(schedule)
            await self._db.write(schedules.advance, schedule, due_at, problem)
        if problem:
            await self._release_results(schedule)
        return due_at

    async def _post(self, schedule: Schedule, at: int) -> bool:
        """Makes the post that belongs to a moment, unless it has been made."""
        await self._poster.check(schedule)
        date, day, _ = await self._occasion(schedule, at)
        claim, new = await self._db.write(schedules.claim, schedule, date, self._clock.now())
        if claim.sent:
            return False
        if schedule.role_to_notify and not self._poster.has_role(schedule.guild_id, schedule.role_to_notify):
            await self._db.write(schedules.note_deleted_role, schedule)
            schedule = replace(schedule, role_deleted=True)
        if day is not None:
            await self._poster.post_daily(schedule, claim, day, perhaps_sent=not new)
        else:
            place = await self._poster.place_for(schedule, claim)
            if new or not await self._poster.has_posted(place, claim):
                await self._post_game(place, claim)
        await self._db.write(schedules.amend, claim, sent=True)
        return True

    async def _occasion(self, schedule: Schedule, at: int) -> _Occasion:
        """A Daily's post goes by the server's day, and any other by its schedule's."""
        claims = await self._db.read_long(schedules.claims, schedule)
        date, day = days.day_of(at, await self._zone(schedule)).isoformat(), None
        if schedule.post.private:
            zone = await self._server_zone(schedule.guild_id)
            day = day_at(at, zone)
            # The first release claimed a Daily under its schedule's date, so only the time tells which Daily that was.
            old = (each.date for each in claims if "-" in each.date and day_at(each.claimed_at, zone) == day)
            date = next(old, str(day))
        return _Occasion(date, day, any(each.sent for each in claims if each.date == date))

    async def _post_game(self, place: Place, claim: Claim) -> None:
        game = await self._games.fetch(claim.game_id) if claim.game_id else None
        if game and not game.state.ending:
            self._games.announce_again(game)
        else:
            # A channel has one hunt and one puzzle at a time, so this also closes one that a player opened.
            here = self._games.live.in_channel(place.channel_id, claim.post)
            if any(each.state.hosting for each in here):
                raise GoneError(Gone.HOSTS_PUZZLE)
            for last in {*self._scheduled_games(place.guild_id, claim.post), *here}:
                await self._games.order(last, Kind.CLOSE)
                await last.told()
            game = await self._lobby.scheduled_game(claim, place)
        await game.told()
        if game.delivered_at is None:
            raise GoneError(game.gone) if game.gone else UndeliveredError("Discord would not take it")

    def _scheduled_games(self, guild_id: int, post: AnyFormat | None) -> list[LiveGame]:
        return [game for game in self._games.live.in_server(guild_id, post) if game.state.scheduled]

    async def _zone(self, schedule: Schedule) -> tzinfo:
        return days.zone_of(schedule.zone) if schedule.zone else await self._server_zone(schedule.guild_id)

    async def _server_zone(self, guild_id: int) -> tzinfo:
        return self._calendars.zone((await self._db.read_long(daily_settings.of_server, guild_id)).zone)

    async def _next_due(self, schedule: Schedule) -> int:
        zone = await self._zone(schedule)
        _, due_at = days.next_due(schedule.minute, zone, self._clock.now())
        if (await self._occasion(schedule, due_at)).is_posted:
            _, due_at = days.next_due(schedule.minute, zone, due_at)
        return due_at

    async def _release_results(self, schedule: Schedule) -> None:
        """Results that were waiting for today's post get a scoreboard of their own, if none is now to come."""
        if schedule.post.private:
            today = day_at(self._clock.now(), await self._calendars.server_zone(schedule.guild_id))
            await self._db.write(scoreboards.outdate, schedule.guild_id, today)
            self._agenda.expect(self._clock.now())
