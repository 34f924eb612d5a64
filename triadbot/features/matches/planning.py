"""Challenges, and matches that are set for a time. Until it opens, each is a row and an item on the agenda."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Protocol

from triadbot.chat.interaction import Interaction
from triadbot.chat.words import lines, stamp
from triadbot.errors import PlayerError
from triadbot.features.matches import plans
from triadbot.features.matches.opening import Matches, NoVenueError, Venue
from triadbot.features.matches.plans import Plan
from triadbot.game.actions import DAY, MINUTE
from triadbot.language import speaking, tr, tr_count
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, Reply
from triadbot.play.limits import LimitError
from triadbot.play.live import Index
from triadbot.play.tasks import Locks
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER, Place, Player

log = logging.getLogger(__name__)

FURTHEST_AHEAD = 30 * DAY
REMINDER = 15 * MINUTE
PLANS_A_PLAYER = 50
PLANS_A_REFEREE = 500

LAPSES_AFTER = 5 * MINUTE

_MOST_NAMED = 10


class PlanPosts(Protocol):
    """What is said of a match before it opens. Each may raise UndeliveredError."""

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


async def point_to_matches(live: Index, appointments: Appointments, interaction: Interaction) -> None:
    """Raises PlayerError, saying where they are, if the person has any in this server."""
    place = interaction.place
    if place.guild_id == NO_SERVER:
        return
    places = [game.record.place for game in live.of_person(interaction.user_id) if game.format.is_match]
    told = [
        tr("Your match is in {thread}. Use this there.", thread=f"<#{each.channel_id}>")
        for each in places
        if each.guild_id == place.guild_id
    ]
    told += [
        tr("Your match in {thread} starts {soon}.", thread=f"<#{plan.venue_id}>", soon=stamp(plan.starts_at or 0))
        for plan in await appointments.at(place, interaction.user_id)
    ]
    if told:
        raise PlayerError(lines(*told[:_MOST_NAMED]))


async def resign_before_its_time(appointments: Appointments, interaction: Interaction) -> bool:
    """Calls off the one appointment that waits for the person right here, if there is just one."""
    plans = await appointments.at(interaction.place, interaction.user_id)
    here = [plan for plan in plans if plan.venue_id == interaction.place.channel_id]
    if len(here) == 1:
        await appointments.call_off(here[0], interaction.player)
        await interaction.acknowledge()
    return len(here) == 1
