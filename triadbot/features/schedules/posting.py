"""Makes scheduled posts. Each schedule is an item on the agenda.

Each day's post is recorded as a `Claim` before it is sent, so that it is never made twice. A thousand posts may be due
in one minute, so their database reads are made off the event loop.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import tzinfo
from typing import Protocol

from triadbot.chat.feature import Parts
from triadbot.features.schedules import queries
from triadbot.features.schedules.queries import Claim, Schedule
from triadbot.game import days
from triadbot.game.formats.format import AnyFormat
from triadbot.play.display import GoneError
from triadbot.play.tasks import Locks
from triadbot.store.agenda import Item

log = logging.getLogger(__name__)


class Poster(Protocol):
    """Makes one format's scheduled post. Its requests may raise UndeliveredError or GoneError."""

    async def date_of(self, schedule: Schedule, at: int, zone: tzinfo) -> str:
        """Returns a key for the day that the time `at` falls on: a date, or a Daily's number.

        Only one post is made for each key. `zone` is the schedule's zone.
        """

    def moment_to_post_for(self, last_due: int, now: int) -> int:
        """Chooses which day a late post is for, by returning `last_due` (when the post was last due) or `now`."""

    async def post(self, schedule: Schedule, claim: Claim, *, perhaps_sent: bool) -> None:
        """Sends the day's post. If `perhaps_sent`, it first looks in the channel for a post from an earlier try."""

    async def note_change(self, schedule: Schedule, *, stopped: bool) -> None:
        """Updates what depends on a schedule: the Daily's scoreboard, or the open games of a stopped schedule.

        It is called after the schedule has been saved or stopped, and after its post could not be made.
        """


class Schedules:
    def __init__(self, parts: Parts, poster_of: Callable[[AnyFormat], Poster]) -> None:
        self._db, self._clock, self._calendars = parts.db, parts.clock, parts.calendars
        self._languages, self._destinations, self._poster_of = parts.languages, parts.destinations, poster_of
        self._posting = Locks()

    async def find(self, guild_id: int, key: str) -> Schedule | None:
        return await self._db.read(queries.find, guild_id, key)

    async def schedule(self, wanted: Schedule) -> Schedule:
        """Saves a schedule, and returns it with the time of its next post."""
        schedule = replace(wanted, due_at=await self._next_due(wanted))
        await self._db.write(queries.save, schedule)
        await self._poster_of(schedule.post).note_change(schedule, stopped=False)
        return schedule

    async def follow_server_zone(self, guild_id: int) -> None:
        """Recalculates the next post's time after a server's zone has changed, for schedules that follow that zone."""
        for schedule in await self._db.read(queries.of_server, guild_id):
            # A post that is already due is left alone. Its next time is worked out once it has been made.
            if not schedule.zone and schedule.due_at > self._clock.now():
                due_at = await self._next_due(schedule)
                await self._db.write(queries.advance, schedule, due_at, schedule.problem)

    async def unschedule(self, guild_id: int, post: AnyFormat | None) -> list[Schedule]:
        """Stops a server's schedule of one format, or all of them if `post` is None, and returns what it stopped."""
        stopped = await self._db.write(queries.remove, guild_id, post)
        for schedule in stopped:
            await self._poster_of(schedule.post).note_change(schedule, stopped=True)
        return stopped

    async def post_now(self, schedule: Schedule) -> tuple[bool, int]:
        """Makes today's post now, unless it has been made. Returns whether it posted, and when the next post is due."""
        async with self._posting[schedule.guild_id, schedule.post]:
            with self._languages.in_channel(schedule.guild_id):
                made = await self._post(schedule, self._clock.now())
            due_at = await self._next_due(schedule)
            await self._db.write(queries.advance, schedule, due_at, None)
            return made, due_at

    async def post_due(self, item: Item) -> int | None:
        """Makes the post that an agenda item names. Returns the next post's time, or None if it is unscheduled."""
        if not (schedule := await self._db.read_long(queries.of_item, item)):
            return None
        async with self._posting[schedule.guild_id, schedule.post]:
            now, problem = self._clock.now(), None
            # Only the latest day's post is made, so that downtime leaves no backlog.
            _, last_due = days.last_due(schedule.minute, await self._zone(schedule), now)
            try:
                with self._languages.in_channel(schedule.guild_id):
                    await self._post(schedule, self._poster_of(schedule.post).moment_to_post_for(last_due, now))
            except GoneError as error:
                problem = str(error)
                log.warning("No %s post in server %s today: %s", schedule.post, schedule.guild_id, problem)
            due_at = await self._next_due(schedule)
            await self._db.write(queries.advance, schedule, due_at, problem)
        if problem:
            await self._poster_of(schedule.post).note_change(schedule, stopped=False)
        return due_at

    async def _post(self, schedule: Schedule, at: int) -> bool:
        """Makes the post for the day of the time `at`. Returns False if that post has been made already."""
        await self._destinations.postable(schedule.guild_id, schedule.channel_id)
        poster = self._poster_of(schedule.post)
        date = await poster.date_of(schedule, at, await self._zone(schedule))
        claim, new = await self._db.write(queries.claim, schedule, date, self._clock.now())
        if claim.sent:
            return False
        if schedule.role_to_notify and not self._destinations.has_role(schedule.guild_id, schedule.role_to_notify):
            await self._db.write(queries.note_deleted_role, schedule)
            schedule = replace(schedule, role_deleted=True)
        await poster.post(schedule, claim, perhaps_sent=not new)
        await self._db.write(queries.amend, claim, sent=True)
        return True

    async def _zone(self, schedule: Schedule) -> tzinfo:
        return days.zone_of(schedule.zone) if schedule.zone else await self._calendars.server_zone(schedule.guild_id)

    async def _next_due(self, schedule: Schedule) -> int:
        zone = await self._zone(schedule)
        _, due_at = days.next_due(schedule.minute, zone, self._clock.now())
        date = await self._poster_of(schedule.post).date_of(schedule, due_at, zone)
        if any(each.sent and each.date == date for each in await self._db.read_long(queries.claims, schedule)):
            _, due_at = days.next_due(schedule.minute, zone, due_at)
        return due_at
