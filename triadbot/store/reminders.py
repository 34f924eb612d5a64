"""The DM that a person has asked for when the Daily is still unplayed."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, func, select, update

from triadbot.store import agenda
from triadbot.store.sql import upsert
from triadbot.store.tables.dailies import daily_runs, reminders

REMINDER = "reminder"
"""Its kind on the agenda."""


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
