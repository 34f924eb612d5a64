"""The schedule, as a sweep: it asks which posts are due and not yet made, so it is safe to run at any time."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from triadbot.game import days
from triadbot.game.actions import HOUR, MINUTE, SECOND, Kind
from triadbot.game.formats.format import AnyFormat
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.tasks import Locks, Tasks
from triadbot.play.urgency import Urgency, with_urgency
from triadbot.store import privacy, schedules
from triadbot.store.database import Database, StoreError
from triadbot.store.records import Place
from triadbot.store.schedules import Claim, Schedule

log = logging.getLogger(__name__)

TICK = MINUTE
TIDY_EVERY = HOUR


class Poster(Protocol):
    """What the sweep needs from Discord. Each may raise UndeliveredError or GoneError."""

    def check(self, schedule: Schedule) -> None:
        """Raises, with no request, if the post is sure to fail."""

    async def has_posted(self, schedule: Schedule, claim: Claim) -> bool:
        """Looks in the channel for a post that may have been sent before a crash."""

    async def post_daily(self, schedule: Schedule, claim: Claim) -> None: ...


class Sweep:
    def __init__(
        self,
        db: Database,
        games: Games,
        lobby: Lobby,
        clock: Clock,
        tasks: Tasks,
        poster: Poster,
        serves: Callable[[int], bool],
    ) -> None:
        """`serves` says whether a server's shard is in this process, and ready."""
        self._db, self._games, self._lobby, self._clock = db, games, lobby, clock
        self._tasks, self._poster, self._serves = tasks, poster, serves
        # Local cron triggers skip or repeat a day at daylight-saving changes, so the scheduler only ticks.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._posting = Locks()
        self._tidied_at: int | None = None

    def start(self) -> None:
        self._scheduler.add_job(self.run, "interval", seconds=TICK // SECOND, id="tick")
        self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    async def run(self) -> None:
        """Starts each due post as a task of its own, so that one server's failure delays no other."""
        now = self._clock.now()
        try:
            near = [each for each in await self._db.read(schedules.due_by, now + TICK) if self._serves(each.guild_id)]
        except StoreError as error:
            log.warning("The sweep waits for the database: %s", error)
            return
        for schedule in near:
            if schedule.due_at <= now and not self._posting[schedule.guild_id, schedule.post].locked():
                with with_urgency(Urgency.AGENDA):
                    name = f"The {schedule.post} post of server {schedule.guild_id}"
                    self._tasks.start(self._post_due(schedule), name)
        if soonest := next((each.due_at for each in near if each.due_at > now), None):
            # One extra run, so that a post is made on its minute and not at the tick after it.
            run_date = datetime.now(UTC) + timedelta(milliseconds=soonest - now + 100)
            self._scheduler.add_job(self.run, "date", run_date=run_date, id="punctual", replace_existing=True)
        if self._tidied_at is None or now - self._tidied_at >= TIDY_EVERY:
            self._tidied_at = now
            self._tasks.start(self._tidy(), "Removing expired data")

    async def schedule(self, wanted: Schedule) -> Schedule:
        """Saves a schedule, and returns it with the time of its next post."""
        schedule = replace(wanted, due_at=await self._next_due(wanted, self._clock.now()))
        await self._db.write(schedules.save, schedule)
        await self.run()
        return schedule

    async def unschedule(self, guild_id: int, post: AnyFormat | None) -> None:
        await self._db.write(schedules.remove, guild_id, post)
        for game in self._scheduled_games(guild_id, post):
            await self._games.order(game, Kind.UNSCHEDULE)

    async def post_now(self, schedule: Schedule) -> tuple[bool, int]:
        """Makes today's post early. Returns whether it was still to be made, and when the next is due."""
        async with self._posting[schedule.guild_id, schedule.post]:
            now = self._clock.now()
            made = await self._post(schedule, days.day_of(now, ZoneInfo(schedule.zone)))
            due_at = await self._next_due(schedule, now)
            await self._db.write(schedules.advance, schedule, due_at, None)
            return made, due_at

    async def _post_due(self, schedule: Schedule) -> None:
        async with self._posting[schedule.guild_id, schedule.post]:
            now, problem = self._clock.now(), None
            try:
                try:
                    # Only the latest day's, so that downtime leaves no backlog.
                    await self._post(schedule, days.last_due(schedule.minute, ZoneInfo(schedule.zone), now)[0])
                except GoneError as error:
                    problem = str(error)
                    log.warning("No %s post in server %s today: %s", schedule.post, schedule.guild_id, problem)
                await self._db.write(schedules.advance, schedule, await self._next_due(schedule, now), problem)
            except (UndeliveredError, StoreError) as error:
                log.warning("The %s post of server %s waits for a tick: %s", schedule.post, schedule.guild_id, error)

    async def _post(self, schedule: Schedule, day: date) -> bool:
        self._poster.check(schedule)
        claim, new = await self._db.write(schedules.claim, schedule, day, self._clock.now())
        if claim.sent:
            return False
        if new or not await self._poster.has_posted(schedule, claim):
            if schedule.post.private:
                await self._poster.post_daily(schedule, claim)
            else:
                await self._post_game(schedule, claim)
        await self._db.write(schedules.amend, claim, sent=True)
        return True

    async def _post_game(self, schedule: Schedule, claim: Claim) -> None:
        game = await self._games.fetch(claim.game_id) if claim.game_id else None
        if game and not game.state.ending:
            self._games.announce_again(game)
        else:
            # A channel has one hunt and one puzzle at a time, so this also closes one that a player opened.
            here = self._games.live.in_channel(schedule.channel_id, schedule.post)
            for last in {*self._scheduled_games(schedule.guild_id, schedule.post), *here}:
                await self._games.order(last, Kind.CLOSE)
                await last.told()
            game = await self._lobby.scheduled_game(claim, Place(schedule.guild_id, schedule.channel_id))
        await game.told()
        if game.last_message_id is None:
            raise GoneError(game.gone) if game.gone else UndeliveredError("Discord would not take it")

    def _scheduled_games(self, guild_id: int, post: AnyFormat | None) -> list[LiveGame]:
        games = self._games.live.in_server(guild_id, post)
        return [game for game in games if game.state.scheduled]

    async def _next_due(self, schedule: Schedule, now: int) -> int:
        zone = ZoneInfo(schedule.zone)
        day, due_at = days.next_due(schedule.minute, zone, now)
        if await self._db.read(schedules.is_sent, schedule.guild_id, schedule.post, day):
            _, due_at = days.next_due(schedule.minute, zone, due_at)
        return due_at

    async def _tidy(self) -> None:
        while await self._db.write(privacy.drop_expired, self._clock.now(), self._clock.today()):
            pass
