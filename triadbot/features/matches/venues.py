"""Where a match is played: a forum post, a thread, or in place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Literal

import discord

from triadbot.chat.destinations import tags_for
from triadbot.chat.display import Opening
from triadbot.chat.failures import if_possible, reaching_discord
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import can_see
from triadbot.chat.permissions import TO_OPEN_POSTS, TO_OPEN_PRIVATE_THREADS, TO_OPEN_THREADS, bot_lacks, lacking
from triadbot.chat.post import Post
from triadbot.chat.route_limits import LONGEST_LIMIT_SECONDS, waiting_at_most
from triadbot.chat.sender import Sender
from triadbot.chat.words import format_name, lines, plain
from triadbot.errors import PlayerError
from triadbot.features.matches import plan_pages, queries
from triadbot.features.matches.opening import Fixture, NoVenueError, Venue
from triadbot.features.matches.opening_page import opening_post, slowmode_warning, thread_name
from triadbot.features.matches.plans import Plan
from triadbot.features.matches.queries import MatchSettings
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.display import Gone, GoneError, Reply, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Urgency, with_urgency
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER, Place, Player

# A referee can still overrule a result for a day, and an archived thread takes no commands.
ARCHIVE_AFTER_MINUTES: Literal[1440] = 1440
_PATIENCE_SECONDS = 1.0
_TO_JOIN_IN = discord.Permissions(view_channel=True, send_messages_in_threads=True)
_TO_POST = discord.Permissions(view_channel=True, send_messages=True)
# Discord repeats a thread's name in its notice of the thread, where a mention would count.
_WITHOUT_MENTIONS = str.maketrans({"@": "\N{FULLWIDTH COMMERCIAL AT}", "<": "\N{FULLWIDTH LESS-THAN SIGN}"})

Channel = discord.abc.GuildChannel | discord.Thread


@dataclass(frozen=True, slots=True)
class MatchThread:
    thread: discord.Thread
    first_post_id: int | None = None


async def member_in(guild: discord.Guild, user_id: int) -> discord.Member | None:
    """None for someone who has left. It asks Discord, since the bot is not told when someone's roles change."""
    with reaching_discord(), suppress(discord.NotFound):
        return await guild.fetch_member(user_id)
    return None


async def why_not_playable(channel: Channel, people: Sequence[discord.Member]) -> str | None:
    """A sentence that names a player who can't see the channel or post in it, if there is one."""
    in_a_thread = isinstance(channel, discord.Thread)
    for person in people:
        if not await can_see(channel, person) or lacking(
            channel.permissions_for(person), _TO_JOIN_IN if in_a_thread else _TO_POST
        ):
            return _shut_out(person, channel)
    return None


async def open_venue(
    channel: Channel,
    settings: MatchSettings,
    people: Sequence[discord.Member],
    name: str,
    tag_names: Sequence[str],
    first_post: Post,
    *,
    patient: bool = False,
) -> MatchThread | None:
    """None means in place. Raises as `Venues.open` does, and never tries twice, which could open a second thread.

    When a server has had all the new threads that Discord allows for now, a public match is played in place too. With
    `patient`, it waits for a thread instead, which can take minutes.
    """
    name = name.translate(_WITHOUT_MENTIONS)[:100]
    if settings.private and not (isinstance(channel, discord.Thread) and channel.is_private()):
        return await _private_thread(_parent_for_private(channel, people), people, name, patient)
    if settings.threads and isinstance(channel, discord.TextChannel):
        forum = channel.guild.get_channel(settings.forum_id or 0)
        if isinstance(forum, discord.ForumChannel) and _suits(forum, TO_OPEN_POSTS, people):
            arguments, tags = (await first_post.drawn()).arguments(), tags_for(forum, *tag_names)
            with _trying_a_thread(patient):
                thread, starter = await forum.create_thread(
                    name=name, auto_archive_duration=ARCHIVE_AFTER_MINUTES, applied_tags=tags, **arguments
                )
                return MatchThread(thread, starter.id)
        if _suits(channel, TO_OPEN_THREADS, people):
            kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
            with _trying_a_thread(patient):
                return MatchThread(
                    await channel.create_thread(name=name, type=kind, auto_archive_duration=ARCHIVE_AFTER_MINUTES)
                )
    if problem := await why_not_playable(channel, people):
        raise NoVenueError(problem)
    return None


def _shut_out(person: discord.Member, channel: Channel) -> str:
    return tr(
        "The match can't open: **{name}** must be able to see {channel} and post there.",
        name=plain(person.display_name),
        channel=channel.mention,
    )


def _parent_for_private(channel: Channel, people: Sequence[discord.Member]) -> discord.TextChannel:
    """The text channel that is to hold a private thread. Raises NoVenueError if it can't."""
    parent = channel.parent if isinstance(channel, discord.Thread) else channel
    if not isinstance(parent, discord.TextChannel) or parent.is_news():
        raise NoVenueError(tr("Matches are private in this server, and only a text channel can have private threads."))
    if names := bot_lacks(parent, TO_OPEN_PRIVATE_THREADS):
        raise NoVenueError(
            tr(
                "Matches are private in this server, so I need {permissions} in {channel}. Ask an admin.",
                permissions=names,
                channel=parent.mention,
            )
        )
    for person in people:
        if lacking(parent.permissions_for(person), _TO_JOIN_IN):
            raise NoVenueError(_shut_out(person, parent))
    return parent


async def _private_thread(
    channel: discord.TextChannel, people: Sequence[discord.Member], name: str, patient: bool
) -> MatchThread:
    # Only a thread's moderator is sure to be allowed to add people to a thread that its members can't invite to.
    moderates = channel.permissions_for(channel.guild.me).manage_threads
    thread = None
    with _trying_a_thread(patient):
        thread = await channel.create_thread(
            name=name, auto_archive_duration=ARCHIVE_AFTER_MINUTES, invitable=not moderates
        )
    if not thread:
        raise PlayerError(tr("Discord would not give this match a private thread. Try again in a few minutes."))
    try:
        with reaching_discord():
            for person in people:
                await thread.add_user(person)
    except (GoneError, UndeliveredError) as error:
        with if_possible():
            await (thread.delete() if moderates else thread.edit(archived=True))
        if isinstance(error, UndeliveredError):
            raise
        raise NoVenueError(
            tr("Discord would not let me add the players to a private thread. Check that I have Manage Threads.")
        ) from error
    if not moderates:
        with if_possible():
            await thread.edit(invitable=False)
    return MatchThread(thread)


@contextmanager
def _trying_a_thread(patient: bool) -> Iterator[None]:
    """Lets the next kind of place be tried, if Discord refuses this one or has no thread to give."""
    passed_over = nullcontext() if patient else suppress(discord.RateLimited)
    patience = LONGEST_LIMIT_SECONDS if patient else _PATIENCE_SECONDS
    with suppress(GoneError), reaching_discord(), passed_over, waiting_at_most(patience):
        yield


def _suits(
    parent: discord.TextChannel | discord.ForumChannel, needed: discord.Permissions, people: Sequence[discord.Member]
) -> bool:
    return not bot_lacks(parent, needed) and not any(lacking(parent.permissions_for(p), _TO_JOIN_IN) for p in people)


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
            await self.db.read(queries.match_settings, place.guild_id),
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
            await self.sender.edit(channel_id, message_id, plan_pages.standing_post(game))

    async def lapsed(self, plan: Plan) -> None:
        await self._edit(plan, plan_pages.challenge_lapsed(plan))

    async def agreed(self, plan: Plan) -> None:
        players = await self.db.read(people.with_settings, plan.players)
        fixture = Fixture(plan.terms, players, plan.referee, plan.starts_at)
        with if_possible():
            await self.sender.send(plan.venue_id or 0, opening_post(fixture, self.clock.now()), f"{plan.id}.agreed")

    async def remind(self, plan: Plan) -> None:
        for channel_id in dict.fromkeys([plan.venue_id or 0, plan.place.channel_id]):
            with suppress(GoneError):
                await self.sender.send(channel_id, plan_pages.reminder(plan), f"{plan.id}.reminder")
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
            await self._edit(plan, plan_pages.appointment_begun(plan))

    async def called_off(self, plan: Plan, by: Player | None, why: str | None) -> None:
        post = plan_pages.called_off(plan, by)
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
