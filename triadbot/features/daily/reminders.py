"""Stores a person's time zone, and sends the reminder by DM that they can ask for if the Daily is unplayed."""

from __future__ import annotations

import logging
from dataclasses import asdict, dataclass, replace
from datetime import tzinfo

import discord
from sqlalchemy import Connection, delete, func, select, update

from triadbot.chat.failures import reaching_discord
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Button, Post, route
from triadbot.chat.times import read_time_of_day, read_zone, zone_named, zone_understood
from triadbot.chat.words import lines, stamp
from triadbot.errors import PlayerError
from triadbot.features.daily import attempts
from triadbot.features.daily.presenter import play_button
from triadbot.features.daily.tables import daily_runs, reminders
from triadbot.game import days
from triadbot.game.daily import begins, day_at
from triadbot.language import speaking, spoken, tr, tr_as, tr_count
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.store import agenda, people
from triadbot.store.agenda import Item
from triadbot.store.records import NO_SERVER
from triadbot.store.tables import upsert

log = logging.getLogger(__name__)

REMINDER = "reminder"
"""This is the kind of a reminder's item on the agenda."""
MOST_UNPLAYED_DAYS = 7


@dataclass(frozen=True, slots=True)
class Reminder:
    user_id: int
    minute: int
    """The reminder is due this many minutes after midnight in the person's zone."""
    channel_id: int
    """This is the person's DM channel with the bot. It is stored so that a reminder takes only one request."""
    language: str
    first_day: int
    """Reminders stop after too many unplayed days in a row. Days before the Daily with this number don't count."""
    sent_day: int | None = None


def of_person(db: Connection, user_id: int) -> Reminder | None:
    row = db.execute(select(reminders).filter_by(user_id=user_id)).mappings().first()
    return Reminder(**row) if row else None


def save(db: Connection, reminder: Reminder, due_at: int) -> None:
    """Stores a reminder and puts it on the agenda. It keeps the stored `sent_day`, so nobody gets two in a day."""
    values = asdict(reminder)
    upsert(db, reminders, values, {name: value for name, value in values.items() if name != "sent_day"})
    agenda.put(db, agenda.Item(REMINDER, str(reminder.user_id), due_at, user_id=reminder.user_id))


def remove(db: Connection, user_id: int) -> None:
    db.execute(delete(reminders).filter_by(user_id=user_id))
    agenda.remove(db, REMINDER, str(user_id))


def last_played(db: Connection, user_id: int, today: int) -> int | None:
    """Returns the number of the latest Daily, up to today's, that the person has begun."""
    day: int | None = db.scalar(
        select(func.max(daily_runs.c.day)).filter_by(user_id=user_id).where(daily_runs.c.day <= today)
    )
    return day


def set_sent(db: Connection, user_id: int, day: int | None) -> None:
    db.execute(update(reminders).filter_by(user_id=user_id).values(sent_day=day))


class Reminders:
    def __init__(self, parts: Parts) -> None:
        self._client, self._db, self._clock = parts.client, parts.db, parts.clock
        self._calendars, self._languages, self._sender = parts.calendars, parts.languages, parts.sender

    async def apply_options(self, interaction: Interaction, timezone: str | None, remind: str | None) -> None:
        """Stores the `timezone` and `remind` options of `/settings`. If either can't be read, neither is changed."""
        user_id, zone = interaction.user_id, read_zone(timezone) if timezone else None
        stops = remind is not None and remind.strip().casefold() in ("off", tr_as("typed to stop reminders", "off"))
        if remind and not stops:
            await self._start(interaction, timezone, remind)
        elif zone:
            await self._set_zone(user_id, zone)
        if stops:
            await self.stop(user_id)

    async def in_words(self, user_id: int) -> str:
        """Returns the lines of `/settings` about a person's time zone and reminder."""
        own = await self._db.read(people.zone_of_person, user_id)
        zone = zone_understood(self._calendars.zone(own), self._clock.now())
        if own:
            zone_line = tr("Your time zone is {zone}.", zone=zone)
        else:
            zone_line = tr("You have no time zone, so outside a server I use {zone}.", zone=zone)
        return lines(zone_line, _reminder_line(await self._db.read(of_person, user_id)))

    async def stop(self, user_id: int) -> None:
        await self._db.write(remove, user_id)

    async def _start(self, interaction: Interaction, timezone: str | None, remind: str) -> None:
        user_id, own = interaction.user_id, await self._db.read(people.zone_of_person, interaction.user_id)
        when = read_time_of_day(remind, timezone, await self._calendars.usual_zone(user_id, interaction.place.guild_id))
        try:
            with reaching_discord():
                dm = await self._client.create_dm(discord.Object(user_id))
        except GoneError as error:
            raise PlayerError(tr("Discord won't let me open a DM with you, so I can't remind you.")) from error
        await self._save(Reminder(user_id, when.minute, dm.id, spoken(), 0))
        # The zone in which the time was read, which may be the server's, becomes the person's own zone.
        if zone_named(remind, timezone) or (not own and when.zone != self._clock.zone):
            await self._set_zone(user_id, when.zone)

    async def _set_zone(self, user_id: int, zone: tzinfo) -> None:
        """Stores a person's zone, and moves their reminder to the same time of day in that zone."""
        await self._db.write(people.set_zone_of_person, user_id, str(zone))
        if reminder := await self._db.read(of_person, user_id):
            await self._save(reminder)

    async def _save(self, reminder: Reminder) -> None:
        zone = await self._calendars.usual_zone(reminder.user_id, NO_SERVER)
        date, due_at = days.next_due(reminder.minute, zone, self._clock.now())
        await self._db.write(save, replace(reminder, first_day=days.daily_number(date)), due_at)

    async def remind(self, item: Item) -> int | None:
        """Sends a person's reminder if today's Daily is unplayed. Returns the next reminder's time, or None to stop."""
        user_id = item.user_id or 0
        if not (reminder := await self._db.read(of_person, user_id)):
            return None
        zone, now = await self._calendars.usual_zone(user_id, NO_SERVER), self._clock.now()
        today, (_, next_due) = day_at(now, zone), days.next_due(reminder.minute, zone, now)
        played = await self._db.read(last_played, user_id, today)
        # After downtime, yesterday's reminder is not sent at some other hour of today.
        if today in (played, reminder.sent_day) or day_at(next_due, zone) == today:
            return next_due
        unplayed_days = today + 1 - max(reminder.first_day, (played or 0) + 1)
        if unplayed_days <= MOST_UNPLAYED_DAYS:
            streak = await self._db.read(attempts.streak_of, user_id, today)
            with speaking(self._languages.of_person(user_id, reminder.language)):
                post = _reminder_post(today, zone, streak.length, is_last=unplayed_days == MOST_UNPLAYED_DAYS)
            if await self._send(reminder, today, post):
                return next_due
        await self.stop(user_id)
        return None

    async def _send(self, reminder: Reminder, day: int, post: Post) -> bool:
        """Sends one day's reminder, and returns False if Discord refuses DMs to the person."""
        # This is stored first, since a reminder that a crash loses does less harm than one that comes twice.
        await self._db.write(set_sent, reminder.user_id, day)
        try:
            await self._sender.send(reminder.channel_id, post, f"reminder {day}")
        except UndeliveredError:
            await self._db.write(set_sent, reminder.user_id, reminder.sent_day)
            raise
        except GoneError as error:
            log.info("A person's reminders end: %s", error)
            return False
        return True


def _reminder_post(day: int, zone: tzinfo, streak: int, *, is_last: bool) -> Post:
    text = lines(
        tr("**Daily #{number}** is waiting for you. It closes {when}.", number=day, when=stamp(begins(day + 1, zone))),
        tr_count("🔥 Your streak is {count} day.", "🔥 Your streak is {count} days.", streak) if streak else None,
        tr("-# Unless you play today, this is your last reminder.") if is_last else None,
        tr("-# To be on a server's scoreboard, use `/daily` there, before or after you play."),
    )
    return Post(text, buttons=[[play_button(day), Button(tr_as("button", "Stop"), route("noremind"))]])


def _reminder_line(reminder: Reminder | None) -> str:
    if not reminder:
        return tr("The Daily's reminder is **off**. Give `remind` a time of day for one.")
    return tr(
        "If you have not played the Daily by **{time}**, I remind you by DM. That ends after {days} unplayed days, "
        "if Discord refuses my DM, or with `remind: off`.",
        time=days.write_time(reminder.minute),
        days=MOST_UNPLAYED_DAYS,
    )
