"""Appointments, which are matches set for a time, and the limits that they share with challenges.

An appointment's thread is made at once. The agenda then reminds its players, and opens the match when its time comes.
"""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

from triadbot.chat.failures import if_possible
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Post
from triadbot.chat.sender import Sender
from triadbot.chat.words import lines, stamp
from triadbot.errors import PlayerError
from triadbot.features.matches import adjustments, plan_pages, plans
from triadbot.features.matches.opening import Matches
from triadbot.features.matches.opening_page import opening_post
from triadbot.features.matches.plans import Plan
from triadbot.features.matches.venues import Asked, NoVenueError, Venue, Venues
from triadbot.game.actions import DAY, HOUR, MINUTE, Action
from triadbot.game.formats.terms import Terms
from triadbot.language import speaking, tr, tr_count
from triadbot.play.display import GoneError
from triadbot.play.limits import LimitError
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
OPEN_LAPSES_AFTER = HOUR
_MOST_NAMED = 10


def challenge_lasts(terms: Terms, opponent: Player | None) -> int:
    """Returns how many milliseconds people have to accept a challenge that names no start time."""
    has_long_turns = terms.rules.most_time_outs is not None
    return DAY if has_long_turns else LAPSES_AFTER if opponent else OPEN_LAPSES_AFTER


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


async def edit_message(sender: Sender, plan: Plan, post: Post) -> None:
    """Edits the message that announced a challenge or an appointment, if the bot can still reach it."""
    if plan.message_id and not plan.place.without_bot:
        with suppress(GoneError):
            await sender.edit(plan.place.channel_id, plan.message_id, post)


class Appointments:
    def __init__(self, parts: Parts, matches: Matches, venues: Venues) -> None:
        self._db, self._clock, self._live, self._sender = parts.db, parts.clock, parts.games.live, parts.sender
        self._matches, self._venues = matches, venues
        self._locks = Locks()

    async def make(self, plan: Plan, asked: Asked) -> Plan:
        """Stores an appointment and makes its thread. Returns the plan, with `venue_id` set to where it is played."""
        if plan.referee:
            await check_plan_count(self._db, plan)
        starts_at = plan.starts_at or 0
        fixture = replace(await self._matches.fixture(plan.terms, plan.players, plan.referee), starts_at=starts_at)
        venue = await self._venues.open(fixture, plan.place, asked)
        plan = replace(plan, venue_id=venue.place.channel_id, private=venue.private)
        due_at = starts_at - REMINDER if starts_at - REMINDER > self._clock.now() else starts_at
        await self._db.write(plans.put, plan, due_at)
        if venue.place != plan.place and not venue.first_post_id:
            with speaking(plan.language), if_possible():
                post = opening_post(fixture, self._clock.now())
                await self._sender.send(venue.place.channel_id, post, f"{plan.id}.agreed")
        return plan

    async def waiting_in(self, place: Place, user_id: int | None) -> list[Plan]:
        """Returns the appointments that are to be played in this channel: all of them, or only one player's."""
        found = await self._db.read(plans.appointments_at, place, user_id)
        return [plan for plan in found if plan.venue_id == place.channel_id]

    async def point_to_matches(self, interaction: Interaction) -> None:
        """Tells someone who used a command in the wrong channel where their matches are, by raising PlayerError.

        It lists their matches in this server, and their appointments that were made in this channel or are to be played
        here. If they have neither, it does nothing.
        """
        place = interaction.place
        if place.guild_id == NO_SERVER:
            return
        places = [game.record.place for game in self._live.matches_of(interaction.user_id)]
        told = [
            tr("Your match is in {thread}. Use this there.", thread=f"<#{each.channel_id}>")
            for each in places
            if each.guild_id == place.guild_id
        ]
        told += [
            tr("Your match in {thread} starts {soon}.", thread=f"<#{plan.venue_id}>", soon=stamp(plan.starts_at or 0))
            for plan in await self._db.read(plans.appointments_at, place, interaction.user_id)
        ]
        if told:
            raise PlayerError(lines(*told[:_MOST_NAMED]))

    async def resign(self, interaction: Interaction) -> bool:
        """Calls off the caller's appointment in this channel, if they have exactly one. Returns whether it did."""
        here = await self.waiting_in(interaction.place, interaction.user_id)
        if len(here) == 1:
            await self.call_off(interaction, here[0].id)
        return len(here) == 1

    async def call_off(self, interaction: Interaction, plan_id: int) -> None:
        """Cancels an appointment at the request of one of its players or a host, and answers the request."""
        held = interaction.raw.permissions
        async with self._locks[plan_id]:
            plan = await self._load(plan_id)
            if interaction.user_id not in plan.user_ids and not (held.manage_threads or held.administrator):
                raise PlayerError(tr("Only its players and a host can call off a match."))
            await self._drop(plan, interaction.player)
        await interaction.acknowledge()

    async def adjust(self, plan_id: int, adjustment: Action, referee: Player, source_id: int) -> None:
        """Stores a referee's change to a player's score, for an appointment whose match has not opened yet."""
        async with self._locks[plan_id]:
            await adjustments.keep_for(self._db, await self._load(plan_id), adjustment, referee, source_id)

    async def remind_or_open(self, item: Item) -> int | None:
        """Reminds an appointment's players before its time, or opens its match once that time has come.

        Returns when the agenda should call it again, or None.
        """
        async with self._locks[int(item.key)]:
            if not (plan := await self._db.read(plans.load, int(item.key))):
                return None
            if len(plan.user_ids) < len(plan.players):
                # A player has had their data deleted.
                await self._drop(plan, None)
                return None
            with speaking(plan.language):
                if self._clock.now() < (plan.starts_at or 0):
                    await self._remind(plan)
                    return plan.starts_at
                return await self._open(plan)

    async def _load(self, plan_id: int) -> Plan:
        if plan := await self._db.read(plans.load, plan_id):
            return plan
        raise PlayerError(tr("That match has begun, or was called off already."))

    async def _remind(self, plan: Plan) -> None:
        for channel_id in dict.fromkeys([plan.venue_id or 0, plan.place.channel_id]):
            with suppress(GoneError):
                await self._sender.send(channel_id, plan_pages.reminder(plan), f"{plan.id}.reminder")
                return

    async def _open(self, plan: Plan) -> int | None:
        fixture = await self._matches.fixture(plan.terms, plan.players, plan.referee)
        venue = Venue(Place(plan.place.guild_id, plan.venue_id or 0), plan.private)
        try:
            if not await self._venues.is_usable(venue, plan.players):
                venue = await self._venues.open(fixture, plan.place)
                plan = replace(plan, venue_id=venue.place.channel_id, private=venue.private)
            rulings = await self._db.read(adjustments.waiting_for, plan.id)
            await self._matches.open(
                fixture, venue, rulings=rulings, link=partial(plans.use_up, plan=plan), asked_in=plan.place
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
            with if_possible():
                await edit_message(
                    self._sender, plan, plan_pages.pointer_post(plan.terms, plan.players, venue.place.channel_id)
                )
        return None

    async def _drop(self, plan: Plan, by: Player | None, why: str | None = None) -> None:
        await self._db.write(plans.remove, plan.id)
        with speaking(plan.language):
            post = plan_pages.called_off(plan, by, why)
        with if_possible():
            await edit_message(self._sender, plan, replace(post, notify=None))
        with if_possible():
            await self._sender.send(plan.venue_id or 0, post, f"{plan.id}.off")
