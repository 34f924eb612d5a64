"""Discord as the place where matches are planned, opened and pointed to."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, Reply, UndeliveredError
from triadbot.play.gone import Gone
from triadbot.play.live import LiveGame
from triadbot.play.matches import Fixture, Venue
from triadbot.play.urgency import Urgency, with_urgency
from triadbot.store import people, servers
from triadbot.store.database import Database
from triadbot.store.plans import Plan
from triadbot.store.records import NO_SERVER, Place, Player
from triadbot.ui.formats.names import format_name
from triadbot.ui.formats.opening import opening_post, slowmode_warning, thread_name
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.display import Opening
from triadbot.ui.outbound.failures import if_possible, reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.outbound.venues import Channel, member_in, open_venue, why_not_playable
from triadbot.ui.pages import plans
from triadbot.ui.words import lines


@dataclass(frozen=True, slots=True)
class Asked:
    """The command or the press that a match comes from."""

    interaction: Interaction
    people: Sequence[discord.abc.User] = ()
    opening_is_reply: bool = False
    """Whether the opening of a match that is played in place is its reply."""
    note: str | None = None
    """For that reply."""

    async def acknowledge(self) -> None:
        await self.interaction.acknowledge()


@dataclass(frozen=True, slots=True)
class MatchPosts:
    client: discord.Client
    db: Database
    clock: Clock
    sender: Sender

    async def open(self, fixture: Fixture, place: Place, asked: Reply | None) -> Venue:
        if place.guild_id == NO_SERVER:
            return Venue(place)
        channel = asked.interaction.raw.channel if isinstance(asked, Asked) else await self._channel(place.channel_id)
        if not isinstance(channel, Channel):
            raise GoneError(Gone.CHANNEL)
        terms, at_hand = fixture.terms, asked.people if isinstance(asked, Asked) else ()
        venue = await open_venue(
            channel,
            await self.db.read(servers.match_settings, place.guild_id),
            await _members(channel.guild, fixture.players, at_hand),
            thread_name(fixture),
            [terms.rules.house] if terms.rules.house else [terms.format.key, format_name(terms.format)],
            opening_post(fixture, self.clock.now()),
            patient=bool(fixture.terms.tournament),
        )
        if not venue:
            return Venue(place)
        thread = venue.thread
        if venue.first_post_id and thread.slowmode_delay:
            with if_possible():
                await self.sender.send(
                    thread.id, Post(slowmode_warning(thread.slowmode_delay, fixture.terms), silent=True)
                )
        return Venue(Place(place.guild_id, thread.id), thread.is_private(), venue.first_post_id, thread.slowmode_delay)

    def opening(self, fixture: Fixture, venue: Venue, asked: Reply | None) -> Reply:
        post = opening_post(fixture, self.clock.now())
        slowmode = venue.slowmode or getattr(self.client.get_channel(venue.place.channel_id), "slowmode_delay", 0)
        post = replace(post, text=lines(post.text, slowmode_warning(slowmode, fixture.terms) if slowmode else None))
        if not (isinstance(asked, Asked) and asked.opening_is_reply and venue.place == asked.interaction.place):
            return Opening(post, None, venue.first_post_id)
        # Someone who plays the AI right here needs no notice of it.
        post = replace(post, text=lines(post.text, asked.note), notify=None if fixture.terms.level else post.notify)
        return Opening(post, asked.interaction)

    async def show_standing(self, game: LiveGame, channel_id: int, message_id: int) -> None:
        with suppress(GoneError), with_urgency(Urgency.AGENDA):
            await self.sender.edit(channel_id, message_id, plans.standing_post(game))

    async def lapsed(self, plan: Plan) -> None:
        await self._edit(plan, plans.challenge_lapsed(plan))

    async def agreed(self, plan: Plan) -> None:
        players = await self.db.read(people.with_settings, plan.players)
        fixture = Fixture(plan.terms, players, plan.referee, plan.starts_at)
        with if_possible():
            await self.sender.send(plan.venue_id or 0, opening_post(fixture, self.clock.now()), f"{plan.id}.agreed")

    async def remind(self, plan: Plan) -> None:
        for channel_id in dict.fromkeys([plan.venue_id or 0, plan.place.channel_id]):
            with suppress(GoneError):
                await self.sender.send(channel_id, plans.reminder(plan), f"{plan.id}.reminder")
                return

    async def has_venue(self, plan: Plan) -> bool:
        with suppress(GoneError):
            channel = await self._channel(plan.venue_id or 0)
            if isinstance(channel, Channel) and not getattr(channel, "locked", False):
                if channel.guild.unavailable:
                    raise UndeliveredError("the server is unavailable")
                return not await why_not_playable(channel, await _members(channel.guild, plan.players))
        return False

    async def begun(self, plan: Plan) -> None:
        with if_possible():
            await self._edit(plan, plans.appointment_begun(plan))

    async def called_off(self, plan: Plan, by: Player | None, why: str | None) -> None:
        post = plans.called_off(plan, by)
        post = replace(post, text=lines(post.text, why))
        with if_possible():
            await self._edit(plan, replace(post, notify=None))
        with if_possible():
            await self.sender.send(plan.venue_id or 0, post, f"{plan.id}.off")

    async def _edit(self, plan: Plan, post: Post) -> None:
        if plan.message_id and not plan.place.without_bot:
            with suppress(GoneError):
                await self.sender.edit(plan.place.channel_id, plan.message_id, post)

    async def _channel(self, channel_id: int) -> object:
        """discord.py forgets a thread that has been archived."""
        with reaching_discord():
            return self.client.get_channel(channel_id) or await self.client.fetch_channel(channel_id)


async def _members(
    guild: discord.Guild, players: Sequence[Player], at_hand: Sequence[discord.abc.User] = ()
) -> list[discord.Member]:
    """The players who are still in the server. Someone who has left is a no-show, wherever the match opens."""
    known = {each.id: each for each in at_hand if isinstance(each, discord.Member)}
    found = [known.get(each.user_id) or await member_in(guild, each.user_id) for each in players if each.user_id]
    return [each for each in found if each]
