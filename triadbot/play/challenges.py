"""A challenge, from its posting to its one answer."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from triadbot.errors import PlayerError
from triadbot.game.actions import MINUTE
from triadbot.language import speaking, tr
from triadbot.play.appointments import Appointments, PlanPosts, check_plan_count
from triadbot.play.display import Reply
from triadbot.play.matches import Matches
from triadbot.play.tasks import Locks
from triadbot.store import plans
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.plans import Plan

LAPSES_AFTER = 5 * MINUTE


class Challenges:
    def __init__(self, db: Database, matches: Matches, appointments: Appointments, posts: PlanPosts) -> None:
        self._db, self._matches, self._appointments = db, matches, appointments
        self._posts = posts
        self._locks = Locks()

    async def make(self, plan: Plan, now: int) -> Plan:
        """Stores it, to be posted."""
        await check_plan_count(self._db, plan)
        lapses_at = plan.starts_at or now + LAPSES_AFTER
        plan = replace(plan, lapses_at=lapses_at)
        await self._db.write(plans.put, plan, lapses_at)
        return plan

    async def note_message(self, plan: Plan, message_id: int) -> None:
        await self._db.write(plans.note_message, plan.id, message_id)

    @asynccontextmanager
    async def answering(self, plan_id: int) -> AsyncIterator[Plan]:
        """One press at a time. It stands until it is dropped or accepted, so after an error it still does."""
        async with self._locks[plan_id]:
            plan = await self._db.read(plans.load, plan_id)
            if not plan or not plan.lapses_at or not plan.players[0].user_id:
                raise PlayerError(tr("That challenge has already been answered, or has lapsed."))
            yield plan

    async def drop(self, plan: Plan) -> None:
        await self._db.write(plans.remove, plan.id)

    async def accept(self, plan: Plan, asked: Reply) -> Plan:
        """Opens the match of a plan that now has both players, or makes its appointment. Returns it with its venue."""
        plan = replace(plan, lapses_at=None)
        if plan.starts_at:
            return await self._appointments.make(plan, asked)
        venue = await self._matches.venue(plan.terms, plan.players, plan.place, asked=asked)
        plan = replace(plan, venue_id=venue.place.channel_id, private=venue.private)
        # A match that is played in place tells its result there anyway.
        use_up = partial(plans.use_up, plan=replace(plan, message_id=None) if venue.place == plan.place else plan)
        await self._matches.open(plan.terms, plan.players, plan.place, asked=asked, venue=venue, link=use_up)
        return plan

    async def lapse(self, item: Item) -> None:
        async with self._locks[int(item.key)]:
            if (plan := await self._db.read(plans.load, int(item.key))) and plan.lapses_at:
                with speaking(plan.language):
                    await self._posts.lapsed(plan)
                await self.drop(plan)
