"""The DM that a person can ask for, which tells them at their own time that the Daily is still unplayed."""

from __future__ import annotations

import logging
from dataclasses import asdict, dataclass, replace
from datetime import tzinfo
from typing import Protocol

import discord
from sqlalchemy import Connection, delete, func, select, update

from triadbot.chat.failures import reaching_discord
from triadbot.chat.post import Button, Post, route
from triadbot.chat.sender import Sender
from triadbot.chat.words import lines, stamp
from triadbot.features.daily import attempts
from triadbot.features.daily.presenter import play_button
from triadbot.features.daily.tables import daily_runs, reminders
from triadbot.game import days
from triadbot.game.daily import Streak, begins, day_at
from triadbot.language import speaking, spoken, tr, tr_as, tr_count
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.settings import Calendars, Languages
from triadbot.store import agenda, settings
from triadbot.store.agenda import Item
from triadbot.store.records import NO_SERVER
from triadbot.store.tables import upsert

REMINDER = "reminder"
"""Its kind on the agenda."""

log = logging.getLogger(__name__)

MOST_UNPLAYED_DAYS = 7


@dataclass(frozen=True, slots=True)
class Reminder:
    user_id: int
    minute: int
    """In the person's zone."""
    channel_id: int
    """Their DM with the bot, kept so that a reminder is one request."""
    language: str
    first_day: int
    """Unplayed days are counted from this Daily."""
    sent_day: int | None = None


def of_person(db: Connection, user_id: int) -> Reminder | None:
    row = db.execute(select(reminders).filter_by(user_id=user_id)).mappings().first()
    return Reminder(**row) if row else None


def save(db: Connection, reminder: Reminder, due_at: int) -> None:
    """A new time does not bring a second reminder on one day."""
    values = asdict(reminder)
    upsert(db, reminders, values, {name: value for name, value in values.items() if name != "sent_day"})
    agenda.put(db, agenda.Item(REMINDER, str(reminder.user_id), due_at, user_id=reminder.user_id))


def remove(db: Connection, user_id: int) -> None:
    db.execute(delete(reminders).filter_by(user_id=user_id))
    agenda.remove(db, REMINDER, str(user_id))


def set_sent(db: Connection, user_id: int, day: int | None) -> None:
    db.execute(update(reminders).filter_by(user_id=user_id).values(sent_day=day))


def last_played(db: Connection, user_id: int, today: int) -> int | None:
    """The latest Daily up to today's that the person has begun."""
    day: int | None = db.scalar(
        select(func.max(daily_runs.c.day)).filter_by(user_id=user_id).where(daily_runs.c.day <= today)
    )
    return day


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
        zone = await self._db.read(settings.zone_of_person, user_id)
        reminder = await self._db.read(of_person, user_id)
        return OwnTimes(days.zone_of(zone) if zone else None, reminder.minute if reminder else None)

    async def set_zone(self, user_id: int, zone: tzinfo) -> None:
        """A reminder keeps its time of day."""
        await self._db.write(settings.set_zone_of_person, user_id, str(zone))
        if reminder := await self._db.read(of_person, user_id):
            await self._save(reminder)

    async def start(self, user_id: int, minute: int) -> None:
        await self._save(Reminder(user_id, minute, await self._messenger.open_dm(user_id), spoken(), 0))

    async def stop(self, user_id: int) -> None:
        await self._db.write(remove, user_id)

    async def _save(self, reminder: Reminder) -> None:
        zone = await self._calendars.daily_zone(reminder.user_id, NO_SERVER)
        date, due_at = days.next_due(reminder.minute, zone, self._clock.now())
        await self._db.write(save, replace(reminder, first_day=days.daily_number(date)), due_at)

    async def remind(self, item: Item) -> int | None:
        user_id = item.user_id or 0
        if not (reminder := await self._db.read(of_person, user_id)):
            return None
        zone, now = await self._calendars.daily_zone(user_id, NO_SERVER), self._clock.now()
        today, (_, next_due) = day_at(now, zone), days.next_due(reminder.minute, zone, now)
        played = await self._db.read(last_played, user_id, today)
        # After downtime, yesterday's reminder is not sent at some other hour of today.
        if today in (played, reminder.sent_day) or day_at(next_due, zone) == today:
            return next_due
        unplayed_days = today + 1 - max(reminder.first_day, (played or 0) + 1)
        if unplayed_days > MOST_UNPLAYED_DAYS:
            await self.stop(user_id)
            return None
        streak = await self._db.read(attempts.streak_of, user_id, today)
        unplayed = Unplayed(today, begins(today + 1, zone), streak, unplayed_days == MOST_UNPLAYED_DAYS)
        return next_due if await self._send(reminder, unplayed) else None

    async def _send(self, reminder: Reminder, unplayed: Unplayed) -> bool:
        """Says whether the person takes DMs."""
        # Noted first, since a reminder that a crash loses does less harm than one that comes twice.
        await self._db.write(set_sent, reminder.user_id, unplayed.day)
        try:
            await self._messenger.remind(reminder, unplayed)
        except UndeliveredError:
            await self._db.write(set_sent, reminder.user_id, reminder.sent_day)
            raise
        except GoneError as error:
            log.info("A person's reminders end: %s", error)
            await self.stop(reminder.user_id)
            return False
        return True


@dataclass(frozen=True, slots=True)
class DiscordMessenger:
    client: discord.Client
    languages: Languages
    sender: Sender

    async def open_dm(self, user_id: int) -> int:
        with reaching_discord():
            return (await self.client.create_dm(discord.Object(user_id))).id

    async def remind(self, reminder: Reminder, unplayed: Unplayed) -> None:
        with speaking(self.languages.of_person(reminder.user_id, reminder.language)):
            await self.sender.send(reminder.channel_id, _reminder(unplayed), f"reminder {unplayed.day}")


def _reminder(unplayed: Unplayed) -> Post:
    days = unplayed.streak.length
    text = lines(
        tr(
            "**Daily #{number}** is waiting for you. It closes {when}.",
            number=unplayed.day,
            when=stamp(unplayed.closes),
        ),
        tr_count("🔥 Your streak is {count} day.", "🔥 Your streak is {count} days.", days) if days else None,
        tr("-# Unless you play today, this is your last reminder.") if unplayed.is_last else None,
        tr("-# To be on a server's scoreboard, use `/daily` there, before or after you play."),
    )
    return Post(text, buttons=[[play_button(unplayed.day), Button(tr_as("button", "Stop"), route("noremind"))]])
