"""Stores scoreboards. A scoreboard is a server's one message about one day's Daily.

The first scoreboard of a week "crowns" the week before: it shows that week's top three, and names the champion. The
`outdate` functions put an item on the agenda, whose handler then updates the message or the champion's role.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, delete, func, select, update

from triadbot.features.daily import attempts, standings
from triadbot.features.daily.standings import Ranked
from triadbot.features.daily.tables import ResultsShown, champions, daily_shares, scoreboards, settings_of
from triadbot.game.daily import week_of
from triadbot.game.grid import Grid
from triadbot.store import agenda
from triadbot.store.tables import upsert

SCOREBOARD, CHAMPION = "scoreboard", "champion"
"""These are the kinds of the agenda's items that update a scoreboard and move a champion's role."""
PODIUM = 3
KEPT_FOR_DAYS = 14
"""A scoreboard older than this is no longer brought up to date."""


@dataclass(frozen=True, slots=True)
class Scoreboard:
    guild_id: int
    day: int
    channel_id: int | None = None
    """This is the message's channel. Until the message is sent, it is the channel where the first player finished."""
    message_id: int | None = None
    is_post: bool = False
    """This is True for a scheduled post, which may also mention a role and show an earlier Daily's answers."""
    role_id: int | None = None
    answers_day: int | None = None
    crowns: bool = False
    text_digest: str = ""
    podium_digest: str = ""
    """This is a hash of last week's ranking as last shown, as `text_digest` is of the message's text.

    No edit is sent while both are unchanged.
    """
    not_before: int = 0
    """The message may not be changed again before this time."""
    replacements: int = 0
    """This counts the tries at a fresh message after Discord refused to send or edit the scoreboard."""
    replaced_at: int = 0


@dataclass(frozen=True, slots=True)
class Scores:
    """The results that one scoreboard shows."""

    top: list[Ranked] | None
    """These are the day's fastest players, or None in a server that does not show results on a scoreboard."""
    played: int
    solved: int
    streak: int
    yesterday: list[Ranked]
    last_week: list[Ranked]
    answers: Grid | None


def load(db: Connection, guild_id: int, day: int) -> Scoreboard:
    """Returns a server's stored scoreboard for a day, or a new empty scoreboard if none is stored.

    If it has not been shown yet, `crowns` is set, unless a scoreboard of that week already names the champion.
    """
    this_week = _since(db, guild_id, week_of(day).start)
    scoreboard = next((each for each in this_week if each.day == day), Scoreboard(guild_id, day))
    if scoreboard.podium_digest:
        return scoreboard
    return replace(scoreboard, crowns=not any(each.crowns for each in this_week))


def _since(db: Connection, guild_id: int, day: int) -> list[Scoreboard]:
    rows = db.execute(select(scoreboards).filter_by(guild_id=guild_id).where(scoreboards.c.day >= day))
    return [Scoreboard(**row) for row in rows.mappings()]


def last_crowning_day(db: Connection, guild_id: int) -> int | None:
    """Returns the day of a server's latest scoreboard that named a week's champion."""
    day: int | None = db.scalar(select(func.max(scoreboards.c.day)).filter_by(guild_id=guild_id, crowns=True))
    return day


def amend(db: Connection, scoreboard: Scoreboard, /, **changes: int | str | None) -> None:
    db.execute(update(scoreboards).filter_by(guild_id=scoreboard.guild_id, day=scoreboard.day).values(changes))


def save_shown(db: Connection, scoreboard: Scoreboard, now: int, *, new_podium: bool) -> None:
    """Stores what a scoreboard now shows. If its top three have changed, it queues a move of the champion's role."""
    upsert(db, scoreboards, asdict(scoreboard))
    if scoreboard.crowns and new_podium and settings_of(db, scoreboard.guild_id).role_id:
        outdate_champion(db, scoreboard.guild_id, now)


def scores(db: Connection, scoreboard: Scoreboard) -> Scores:
    guild_id, day = scoreboard.guild_id, scoreboard.day
    results = settings_of(db, guild_id).results
    live, recalls = results is ResultsShown.SCOREBOARD, scoreboard.is_post and results is not ResultsShown.OFF
    return Scores(
        standings.best(db, guild_id, range(day, day + 1)) if live else None,
        *(standings.turnout(db, guild_id, day) if live else (0, 0)),
        streak=standings.server_streak(db, guild_id, day if live else day - 1),
        yesterday=standings.best(db, guild_id, range(day - 1, day))[:PODIUM] if recalls else [],
        last_week=standings.best(db, guild_id, week_of(day, back=1))[:PODIUM] if scoreboard.crowns else [],
        answers=attempts.grid_of(db, scoreboard.answers_day) if scoreboard.answers_day else None,
    )


def note_result(db: Connection, guild_id: int, day: int, channel_id: int | None) -> None:
    """Queues an update of a server's scoreboards after a new result, and stores the day's scoreboard if it is new.

    `channel_id` becomes that scoreboard's channel, unless it has one already.
    """
    first_place = {"channel_id": func.coalesce(scoreboards.c.channel_id, channel_id)}
    upsert(db, scoreboards, asdict(Scoreboard(guild_id, day, channel_id)), first_place)
    outdate(db, guild_id, day)


def outdate(db: Connection, guild_id: int, day: int) -> None:
    """Queues an update of a server's scoreboards from `day` on, since any of them may show that day's results."""
    for scoreboard in _since(db, guild_id, day):
        agenda.put_again(db, agenda.Item(SCOREBOARD, f"{guild_id} {scoreboard.day}", scoreboard.not_before, guild_id))


def outdate_recent(db: Connection, guild_id: int, today: int) -> None:
    """Queues a check of who holds a server's champion's role, and an update of its recent scoreboards.

    Those run from the scoreboard that last named a champion up to today's.
    """
    outdate(db, guild_id, min(today, last_crowning_day(db, guild_id) or today))
    # The role is queued directly, since a server with results off has no message whose update would move it.
    outdate_champion(db, guild_id, agenda.OVERDUE)


def outdate_for(db: Connection, user_id: int, today: int) -> None:
    """Queues an update of the recent scoreboards that may show a person, and of any champion's role that they hold.

    It is called when the person's data is about to be deleted.
    """
    recent = daily_shares.c.user_id == user_id, daily_shares.c.day >= today - 2 * KEPT_FOR_DAYS
    firsts = select(daily_shares.c.guild_id, func.min(daily_shares.c.day)).where(*recent)
    for guild_id, day in db.execute(firsts.group_by(daily_shares.c.guild_id)).all():
        outdate(db, guild_id, day)
    for guild_id in db.scalars(select(champions.c.guild_id).filter_by(user_id=user_id)).all():
        outdate_champion(db, guild_id, agenda.OVERDUE)


def drop_old(db: Connection, today: int) -> None:
    db.execute(delete(scoreboards).where(scoreboards.c.day < today - KEPT_FOR_DAYS))


def outdate_champion(db: Connection, guild_id: int, now: int) -> None:
    agenda.put_again(db, agenda.Item(CHAMPION, str(guild_id), now, guild_id))
