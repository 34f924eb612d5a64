"""A person's zone, and the DM at their own time that tells them when the Daily is still unplayed."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Protocol

from triadbot.game import days
from triadbot.game.daily import Streak, begins, day_at
from triadbot.language import spoken
from triadbot.play.calendars import Calendars
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.store import dailies, languages, reminders
from triadbot.store.agenda import Item
from triadbot.store.records import NO_SERVER
from triadbot.store.reminders import Reminder

log = logging.getLogger(__name__)

MOST_UNPLAYED_DAYS = 7


@dataclass(frozen=True, slots=True)
class Unplayed:
    day: int
    closes: int
    streak: Streak
    is_last: bool
    """Whether the reminders end unless this one is played."""


@dataclass(frozen=True, slots=True)
class OwnTimes:
    zone: tzinfo | None
    minute: int | None
    """The reminder's."""


class Messenger(Protocol):
    """Each may raise UndeliveredError or GoneError."""

    async def open_dm(self, user_id: int) -> int: ...

    async def remind(self, reminder: Reminder, unplayed: Unplayed) -> None: ...


class Reminders:
    def __init__(self, calendars: Calendars, messenger: Messenger) -> None:
        self._db, self._clock, self._calendars = calendars.db, calendars.clock, calendars
        self._messenger = messenger

    async def of_person(self, user_id: int) -> OwnTimes:
        zone = await self._db.read(languages.zone_of_person, user_id)
        reminder = await self._db.read(reminders.of_person, user_id)
        return OwnTimes(days.zone_of(zone) if zone else None, reminder.minute if reminder else None)

    async def set_zone(self, user_id: int, zone: tzinfo) -> None:
        """A reminder keeps its time of day."""
        await self._db.write(languages.set_zone_of_person, user_id, str(zone))
        if reminder := await self._db.read(reminders.of_person, user_id):
            await self._save(reminder)

    async def start(self, user_id: int, minute: int) -> None:
        await self._save(Reminder(user_id, minute, await self._messenger.open_dm(user_id), spoken(), 0))

    async def stop(self, user_id: int) -> None:
        await self._db.write(reminders.remove, user_id)

    async def _save(self, reminder: Reminder) -> None:
        zone = await self._calendars.daily_zone(reminder.user_id, NO_SERVER)
        date, due_at = days.next_due(reminder.minute, zone, self._clock.now())
        await self._db.write(reminders.save, replace(reminder, first_day=days.daily_number(date)), due_at)

    async def remind(self, item: Item) -> int | None:
        user_id = item.user_id or 0
        if not (reminder := await self._db.read(reminders.of_person, user_id)):
            return None
        zone, now = await self._calendars.daily_zone(user_id, NO_SERVER), self._clock.now()
        today, (_, next_due) = day_at(now, zone), days.next_due(reminder.minute, zone, now)
        played = await self._db.read(reminders.last_played, user_id, today)
        # After downtime, yesterday's reminder is not sent at some other hour of today.
        if today in (played, reminder.sent_day) or day_at(next_due, zone) == today:
            return next_due
        unplayed_days = today + 1 - max(reminder.first_day, (played or 0) + 1)
        if unplayed_days > MOST_UNPLAYED_DAYS:
            await self.stop(user_id)
            return None
        streak = await self._db.read(dailies.streak_of, user_id, today)
        unplayed = Unplayed(today, begins(today + 1, zone), streak, unplayed_days == MOST_UNPLAYED_DAYS)
        return next_due if await self._send(reminder, unplayed) else None

    async def _send(self, reminder: Reminder, unplayed: Unplayed) -> bool:
        """Says whether the person takes DMs."""
        # Noted first, since a reminder that a crash loses does less harm than one that comes twice.
        await self._db.write(reminders.set_sent, reminder.user_id, unplayed.day)
        try:
            await self._messenger.remind(reminder, unplayed)
        except UndeliveredError:
            await self._db.write(reminders.set_sent, reminder.user_id, reminder.sent_day)
            raise
        except GoneError as error:
            log.info("A person's reminders end: %s", error)
            await self.stop(reminder.user_id)
            return False
        return True
