"""Matches that are set for a time. Until then one is only a row and an item on the agenda: no game exists yet."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import partial
from typing import Protocol

from triadbot.errors import PlayerError
from triadbot.game.actions import DAY, MINUTE
from triadbot.language import speaking, tr, tr_count
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, Reply
from triadbot.play.limits import LimitError
from triadbot.play.matches import Matches, NoVenueError, Venue
from triadbot.play.tasks import Locks
from triadbot.store import plans
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.plans import Plan
from triadbot.store.records import Place, Player

log = logging.getLogger(__name__)

FURTHEST_AHEAD = 30 * DAY
REMINDER = 15 * MINUTE
PLANS_A_PLAYER = 50
PLANS_A_REFEREE = 500


class PlanPosts(Protocol):
    """What is said of a match before it opens. `triadbot.ui` supplies it. Each may raise UndeliveredError."""

    async def lapsed(self, plan: Plan) -> None: ...

    async def agreed(self, plan: Plan) -> None:
        """Tells the players, in the thread that waits for them."""

    async def remind(self, plan: Plan) -> None: ...

    async def has_venue(self, plan: Plan) -> bool:
        """False if its thread has been deleted, or closed to the bot or to a player."""

    async def begun(self, plan: Plan) -> None: ...

    async def called_off(self, plan: Plan, by: Player | None, why: str | None) -> None: ...


async def check_plan_count(db: Database, plan: Plan) -> None:
    maker, most = (plan.referee, PLANS_A_REFEREE) if plan.referee else (plan.players[0], PLANS_A_PLAYER)
    if await db.read(plans.count_made_by, maker.user_id or 0, as_referee=bool(plan.referee)) >= most:
        raise LimitError(
            tr_count(
                "You have {count} challenge or appointment waiting, which is the limit.",
                "You have {count} challenges and appointments waiting, which is the limit.",
                most,
            )
        )


def check_start(starts_at: int, now: int) -> None:
    if starts_at - now > FURTHEST_AHEAD:
        days = FURTHEST_AHEAD // DAY
        raise PlayerError(
            tr_count("`at` can be up to {count} day ahead.", "`at` can be up to {count} days ahead.", days)
        )


class Appointments:
    def __init__(self, db: Database, clock: Clock, matches: Matches, posts: PlanPosts) -> None:
        self._db, self._clock, self._matches, self._posts = db, clock, matches, posts
        self._locks = Locks()

    async def make(self, plan: Plan, asked: Reply) -> Plan:
        """Opens its thread at once. Returns it with that venue."""
        if plan.referee:
            await check_plan_count(self._db, plan)
        starts_at = plan.starts_at or 0
        venue = await self._matches.venue(
            plan.terms, plan.players, plan.place, referee=plan.referee, asked=asked, starts_at=starts_at
        )
        plan = replace(plan, venue_id=venue.place.channel_id, private=venue.private)
        due_at = starts_at - REMINDER if starts_at - REMINDER > self._clock.now() else starts_at
        await self._db.write(plans.put, plan, due_at)
        if venue.place != plan.place and not venue.first_post_id:
            with speaking(plan.language):
                await self._posts.agreed(plan)
        return plan

    async def note_message(self, plan: Plan, message_id: int) -> None:
        await self._db.write(plans.note_message, plan.id, message_id)

    async def find(self, plan_id: int) -> Plan | None:
        return await self._db.read(plans.load, plan_id)

    async def at(self, place: Place, user_id: int | None) -> list[Plan]:
        """Those that were asked for or wait in a channel, soonest first. With `user_id`, only that player's."""
        return await self._db.read(plans.appointments_at, place, user_id)

    async def call_off(self, plan: Plan, by: Player) -> None:
        async with self._locks[plan.id]:
            if not await self.find(plan.id):
                raise PlayerError(tr("That match has begun, or was called off already."))
            await self._drop(plan, by)

    async def _drop(self, plan: Plan, by: Player | None, why: str | None = None) -> None:
        await self._db.write(plans.remove, plan.id)
        with speaking(plan.language):
            await self._posts.called_off(plan, by, why)

    async def on_time(self, item: Item) -> int | None:
        async with self._locks[int(item.key)]:
            if not (plan := await self.find(int(item.key))):
                return None
            if len(plan.user_ids) < len(plan.players):
                # A player has had their data deleted.
                await self._drop(plan, None)
                return None
            with speaking(plan.language):
                if self._clock.now() < (plan.starts_at or 0):
                    await self._posts.remind(plan)
                    return plan.starts_at
                return await self._open(plan)

    async def _open(self, plan: Plan) -> int | None:
        try:
            venue = Venue(Place(plan.place.guild_id, plan.venue_id or 0), plan.private)
            if not await self._posts.has_venue(plan):
                venue = await self._matches.venue(plan.terms, plan.players, plan.place, referee=plan.referee)
                plan = replace(plan, venue_id=venue.place.channel_id, private=venue.private)
            use_up = partial(plans.use_up, plan=plan)
            await self._matches.open(
                plan.terms, plan.players, plan.place, referee=plan.referee, venue=venue, link=use_up
            )
        except GoneError as error:
            log.warning("Appointment %s has nowhere to be played: %s", plan.id, error)
            await self._drop(plan, None)
        except NoVenueError as error:
            await self._drop(plan, None, str(error))
        except PlayerError:
            # One of them is still in another match in that channel, or Discord has no private thread to give yet.
            return self._clock.now() + MINUTE
        else:
            await self._posts.begun(plan)
        return None
