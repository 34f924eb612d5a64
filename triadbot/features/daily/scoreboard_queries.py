"""Each server's one message about a day's Daily, and the champion whom the first of a week crowns."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, bindparam, delete, func, select, update

from triadbot.features.daily import attempts, settings, standings
from triadbot.features.daily.settings import ResultsShown
from triadbot.features.daily.standings import Ranked
from triadbot.features.daily.tables import champions, daily_shares, scoreboards
from triadbot.game.daily import week_of
from triadbot.game.grid import Grid
from triadbot.store import agenda
from triadbot.store.tables import insert_new, upsert

SCOREBOARD, CHAMPION = "scoreboard", "champion"
"""Their kinds on the agenda."""
PODIUM = 3
KEPT_FOR_DAYS = 14
"""After this a scoreboard is no longer brought up to date."""

_OF_SERVER = select(scoreboards).where(
    scoreboards.c.guild_id == bindparam("guild"), scoreboards.c.day >= bindparam("since")
)


@dataclass(frozen=True, slots=True)
class Scoreboard:
    guild_id: int
    day: int
    channel_id: int | None = None
    """Where it is, or until it is sent, where the first player finished."""
    message_id: int | None = None
    is_post: bool = False
    """Whether it is the scheduled post, which also has a role to mention and an earlier Daily's answers."""
    role_id: int | None = None
    answers_day: int | None = None
    crowns: bool = False
    text_digest: str = ""
    podium_digest: str = ""
    """The two digests are of what was last shown, so that nothing is sent when nothing has changed."""
    not_before: int = 0
    """The earliest time for its next change."""
    replacements: int = 0
    """How often a new message has been tried because Discord refused something."""
    replaced_at: int = 0

    def may_change(self, now: int) -> bool:
        # Being taken up puts it off by a millisecond, which is no reason to wait.
        return self.not_before <= now + 1


@dataclass(frozen=True, slots=True)
class Scores:
    """All that a scoreboard says."""

    top: list[Ranked] | None
    """None where results are not shown on a scoreboard."""
    played: int
    solved: int
    streak: int
    yesterday: list[Ranked]
    last_week: list[Ranked]
    answers: Grid | None


def load(db: Connection, guild_id: int, day: int) -> Scoreboard:
    """A day's scoreboard, or a new one. The first that a server is shown in a week crowns the last week."""
    this_week = _since(db, guild_id, week_of(day).start)
    scoreboard = next((each for each in this_week if each.day == day), Scoreboard(guild_id, day))
    return (
        scoreboard
        if scoreboard.podium_digest
        else replace(scoreboard, crowns=not any(each.crowns for each in this_week))
    )


def _since(db: Connection, guild_id: int, day: int) -> list[Scoreboard]:
    return [Scoreboard(**row) for row in db.execute(_OF_SERVER, {"guild": guild_id, "since": day}).mappings()]


def take_up(db: Connection, guild_id: int, day: int, now: int) -> Scoreboard:
    """Loads it to be brought up to date. A result that comes after this gives its item on the agenda a new time."""
    scoreboard = load(db, guild_id, day)
    if scoreboard.may_change(now):
        amend(db, scoreboard, not_before=max(now, scoreboard.not_before) + 1)
    return scoreboard


def amend(db: Connection, scoreboard: Scoreboard, /, **changes: int | str | None) -> None:
    db.execute(update(scoreboards).filter_by(guild_id=scoreboard.guild_id, day=scoreboard.day).values(changes))


def save_shown(db: Connection, scoreboard: Scoreboard, now: int, *, new_podium: bool) -> None:
    upsert(db, scoreboards, asdict(scoreboard), asdict(scoreboard))
    if scoreboard.crowns and new_podium and settings.of_server(db, scoreboard.guild_id).role_id:
        outdate_champion(db, scoreboard.guild_id, now)


def scores(db: Connection, scoreboard: Scoreboard) -> Scores:
    guild_id, day = scoreboard.guild_id, scoreboard.day
    results = settings.of_server(db, guild_id).results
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
    """A run has come to count in a server. `channel_id` is where it was finished, if that is known."""
    first_place = {"channel_id": func.coalesce(scoreboards.c.channel_id, channel_id)}
    upsert(db, scoreboards, asdict(Scoreboard(guild_id, day, channel_id)), first_place)
    outdate(db, guild_id, day)


def outdate(db: Connection, guild_id: int, day: int) -> None:
    """Puts on the agenda every scoreboard that may show a result of that day or after."""
    for scoreboard in _since(db, guild_id, day):
        agenda.put(db, agenda.Item(SCOREBOARD, f"{guild_id} {scoreboard.day}", scoreboard.not_before, guild_id))


def outdate_recent(db: Connection, guild_id: int, today: int) -> None:
    """Those since the week's first, whose podium decides who holds the champion's role."""
    crowning = db.scalar(select(func.max(scoreboards.c.day)).filter_by(guild_id=guild_id, crowns=True))
    outdate(db, guild_id, min(today, crowning or today))
    # Where results are off, there is no message whose change would move the role.
    outdate_champion(db, guild_id, agenda.OVERDUE)


def outdate_for(db: Connection, user_id: int, today: int) -> None:
    """Before a person is deleted, so that their name leaves the recent scoreboards."""
    recent = daily_shares.c.user_id == user_id, daily_shares.c.day >= today - 2 * KEPT_FOR_DAYS
    firsts = select(daily_shares.c.guild_id, func.min(daily_shares.c.day)).where(*recent)
    for guild_id, day in db.execute(firsts.group_by(daily_shares.c.guild_id)).all():
        outdate(db, guild_id, day)
    for guild_id in db.scalars(select(champions.c.guild_id).filter_by(user_id=user_id)).all():
        outdate_champion(db, guild_id, agenda.OVERDUE)


def day_of_item(item: agenda.Item) -> int:
    return int(item.key.split()[1])


def drop_old(db: Connection, today: int) -> None:
    db.execute(delete(scoreboards).where(scoreboards.c.day < today - KEPT_FOR_DAYS))


def outdate_champion(db: Connection, guild_id: int, now: int) -> None:
    agenda.put_again(db, agenda.Item(CHAMPION, str(guild_id), now, guild_id))


def champions_of(db: Connection, guild_id: int) -> list[int]:
    """Whoever leads the week that was last crowned. An exact tie has several."""
    day = db.scalar(select(func.max(scoreboards.c.day)).filter_by(guild_id=guild_id, crowns=True))
    return (
        [each.user_id for each in standings.best(db, guild_id, week_of(day, back=1)) if each.rank == 1] if day else []
    )


def roles_given(db: Connection, guild_id: int) -> set[tuple[int, int]]:
    """Each as the person and the role."""
    return {(row.user_id, row.role_id) for row in db.execute(select(champions).filter_by(guild_id=guild_id))}


def set_given(db: Connection, guild_id: int, user_id: int, role_id: int, *, given: bool) -> None:
    key = {"guild_id": guild_id, "user_id": user_id, "role_id": role_id}
    if given:
        insert_new(db, champions, key)
    else:
        db.execute(delete(champions).filter_by(**key))
