"""Finds a place for a match: a forum post, a thread, or the channel where it was asked for.

A match opens only where both players can see and post, and never in public if the server wants its matches private.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import discord

from triadbot.chat.destinations import tags_for
from triadbot.chat.failures import if_possible, reaching_discord
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.limiter import waiting_at_most
from triadbot.chat.lookups import can_see
from triadbot.chat.permissions import (
    TO_OPEN_POSTS,
    TO_OPEN_PRIVATE_THREADS,
    TO_OPEN_THREADS,
    Channel,
    bot_lacks,
    lacking,
)
from triadbot.chat.post import Post
from triadbot.chat.words import format_name, plain
from triadbot.errors import PlayerError
from triadbot.features.matches import queries
from triadbot.features.matches.opening_page import Fixture, opening_post, slowmode_warning, thread_name
from triadbot.features.matches.queries import MatchSettings
from triadbot.game.formats.terms import Terms
from triadbot.language import tr
from triadbot.play.display import Gone, GoneError, UndeliveredError
from triadbot.store.records import NO_SERVER, Place, Player

# A referee can still overrule a result for a day, and an archived thread takes no commands.
ARCHIVE_AFTER_MINUTES: Literal[1440] = 1440
_PATIENCE_SECONDS = 1.0
_TO_JOIN_IN = discord.Permissions(view_channel=True, send_messages_in_threads=True)
_TO_POST = discord.Permissions(view_channel=True, send_messages=True)
_TO_MODERATE = discord.Permissions(manage_threads=True)
# Discord repeats a thread's name in its notice of the thread, where a mention would count.
_WITHOUT_MENTIONS = str.maketrans({"@": "\N{FULLWIDTH COMMERCIAL AT}", "<": "\N{FULLWIDTH LESS-THAN SIGN}"})


@dataclass(frozen=True, slots=True)
class Venue:
    """The channel, thread or forum post where a match is played."""

    place: Place
    private: bool = False
    first_post_id: int | None = None
    """The id of a new forum post's first message, which already announces the match. It is None elsewhere."""
    slowmode_seconds: int = 0


@dataclass(frozen=True, slots=True)
class Asked:
    """The command or the press that asked for a match."""

    interaction: Interaction
    people: Sequence[discord.abc.User] = ()
    """The players whom Discord sent along with the command or press, so that they need not be fetched."""
    opening_is_reply: bool = False
    """Whether to send the opening post as the reply to the command or press, if the match gets no thread."""
    note: str | None = None
    """A remark on the command's options. It is added to the opening post if that post is the reply."""


class NoVenueError(PlayerError):
    """There is nowhere that both players can use and that is as private as the server asks. The text says why."""


class ShutOutError(NoVenueError):
    """A player can't see the channel, or can't post in it. `able_ids` holds the ids of the players who can do both."""

    def __init__(self, text: str, able_ids: list[int]) -> None:
        super().__init__(text)
        self.able_ids = able_ids


class ThreadLimitError(Exception):
    """Discord's rate limit allows no new thread in a channel for the next `seconds` seconds."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"no new thread for {seconds:.0f} s")
        self.seconds = seconds


@dataclass(frozen=True, slots=True)
class Site:
    """A channel or forum where a match's thread can be made, and whether the thread must be private."""

    parent: discord.TextChannel | discord.ForumChannel
    private: bool = False


async def member_in(guild: discord.Guild, user_id: int) -> discord.Member | None:
    """Fetches a member, or returns None if they have left. The cache is not used, since it misses changes of role."""
    with reaching_discord(), suppress(discord.NotFound):
        return await guild.fetch_member(user_id)
    return None


async def open_venue(
    channel: Channel,
    settings: MatchSettings,
    people: Sequence[discord.Member],
    name: str,
    tag_names: Sequence[str],
    first_post: Post,
) -> discord.Thread | None:
    """Opens a thread or a forum post for a match, or returns None if the match is to be played in `channel`.

    A failed request is never repeated, since that could open a second thread. If Discord's limit on new threads has
    been reached, a public match is played in `channel` too.
    """
    sites = sites_for(channel, settings, people)
    for site in sites:
        with suppress(GoneError, ThreadLimitError):
            invitable = not (site.private and moderates_threads(site.parent))
            thread = await make_thread(site, name, tag_names, first_post, invitable=invitable)
            if site.private:
                await admit(thread, people)
            return thread
    await check_in_place(channel, sites, people)
    return None


def sites_for(channel: Channel, settings: MatchSettings, people: Sequence[discord.Member]) -> list[Site]:
    """Lists the channels and forums where a match's thread could be made, best first.

    Raises NoVenueError if the server wants private matches and no private thread can be made.
    """
    if settings.private and not (isinstance(channel, discord.Thread) and channel.is_private()):
        return [Site(_parent_for_private(channel, people), private=True)]
    if not (settings.threads and isinstance(channel, discord.TextChannel)):
        return []
    forum, sites = channel.guild.get_channel(settings.forum_id or 0), []
    if isinstance(forum, discord.ForumChannel) and _suits(forum, TO_OPEN_POSTS, people):
        sites.append(Site(forum))
    return [*sites, Site(channel)] if _suits(channel, TO_OPEN_THREADS, people) else sites


def safe_name(name: str) -> str:
    return name.translate(_WITHOUT_MENTIONS)[:100]


def tag_names_of(terms: Terms) -> list[str]:
    return [terms.rules.house] if terms.rules.house else [terms.format.key, format_name(terms.format)]


async def make_thread(
    site: Site, name: str, tag_names: Sequence[str], first_post: Post, *, invitable: bool = True
) -> discord.Thread:
    """Makes an empty thread, or a forum post that begins with `first_post`.

    If Discord's limit on new threads has been reached, it raises ThreadLimitError and does not wait.
    """
    parent, name = site.parent, safe_name(name)
    with reaching_discord(), waiting_at_most(_PATIENCE_SECONDS):
        try:
            if isinstance(parent, discord.ForumChannel):
                arguments, tags = (await first_post.drawn()).arguments(), tags_for(parent, *tag_names)
                thread, _ = await parent.create_thread(
                    name=name, auto_archive_duration=ARCHIVE_AFTER_MINUTES, applied_tags=tags, **arguments
                )
                return thread
            public = discord.ChannelType.news_thread if parent.is_news() else discord.ChannelType.public_thread
            kind = discord.ChannelType.private_thread if site.private else public
            return await parent.create_thread(
                name=name, type=kind, auto_archive_duration=ARCHIVE_AFTER_MINUTES, invitable=invitable
            )
        except discord.RateLimited as error:
            raise ThreadLimitError(error.retry_after) from error


def moderates_threads(channel: Channel) -> bool:
    """Says whether the bot has Manage Threads in a channel.

    The bot needs that to delete a thread, and to be sure that it can add people to a thread whose members may not
    invite others.
    """
    return not bot_lacks(channel, _TO_MODERATE)


async def admit(thread: discord.Thread, people: Sequence[discord.Member]) -> None:
    """Adds the players to a private thread, and stops them inviting others. If that fails, it removes the thread."""
    try:
        with reaching_discord():
            for person in people:
                await thread.add_user(person)
    except (GoneError, UndeliveredError) as error:
        with if_possible():
            await remove_thread(thread)
        if isinstance(error, UndeliveredError):
            raise
        raise NoVenueError(
            tr("Discord would not let me add the players to a private thread. Check that I have Manage Threads.")
        ) from error
    if thread.invitable:
        with if_possible():
            await thread.edit(invitable=False)


async def remove_thread(thread: discord.Thread) -> None:
    """Deletes one of the bot's threads. It is only archived if it may hold posts, or without Manage Threads."""
    with reaching_discord():
        if moderates_threads(thread) and await _is_empty(thread):
            await thread.delete()
        elif not thread.archived:
            await thread.edit(archived=True)


async def _is_empty(thread: discord.Thread) -> bool:
    """Says whether a thread surely has no posts, apart from Discord's notices and a forum post's first message."""
    # Without the permission, Discord would answer with an empty history.
    if bot_lacks(thread, discord.Permissions(read_message_history=True)):
        return False
    return all([each.is_system() or each.id == thread.id async for each in thread.history()])


async def check_in_place(channel: Channel, sites: Sequence[Site], people: Sequence[discord.Member]) -> None:
    """Raises PlayerError if a match that got no thread can't be played in `channel` instead.

    It can't if one of `sites`, where a thread was tried, is private, or if a player can't see or post in `channel`.
    """
    if any(site.private for site in sites):
        raise PlayerError(tr("Discord would not give this match a private thread. Try again in a few minutes."))
    await _check_playable(channel, people)


async def _check_playable(channel: Channel, people: Sequence[discord.Member]) -> None:
    needed = _TO_JOIN_IN if isinstance(channel, discord.Thread) else _TO_POST
    able = [p for p in people if await can_see(channel, p) and not lacking(channel.permissions_for(p), needed)]
    _check_all_able(channel, people, able)


def _check_all_able(channel: Channel, people: Sequence[discord.Member], able: Sequence[discord.Member]) -> None:
    if shut_out := [person for person in people if person not in able]:
        text = tr(
            "The match can't open: **{name}** must be able to see {channel} and post there.",
            name=plain(shut_out[0].display_name),
            channel=channel.mention,
        )
        raise ShutOutError(text, [person.id for person in able])


def _parent_for_private(channel: Channel, people: Sequence[discord.Member]) -> discord.TextChannel:
    """Returns the text channel in which to make a match's private thread. Raises NoVenueError if it can't be made."""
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
    _check_all_able(parent, people, [p for p in people if not lacking(parent.permissions_for(p), _TO_JOIN_IN)])
    return parent


def _suits(
    parent: discord.TextChannel | discord.ForumChannel, needed: discord.Permissions, people: Sequence[discord.Member]
) -> bool:
    return not bot_lacks(parent, needed) and not any(lacking(parent.permissions_for(p), _TO_JOIN_IN) for p in people)


class Venues:
    def __init__(self, parts: Parts) -> None:
        self._client, self._db, self._clock = parts.client, parts.db, parts.clock
        self._sender, self._languages = parts.sender, parts.languages

    async def open(self, fixture: Fixture, place: Place, asked: Asked | None = None) -> Venue:
        """Makes a thread or a forum post for a match and returns it, or returns `place` if the match is played there.

        Raises GoneError or NoVenueError if the match has nowhere to be played. Raises UndeliveredError or another
        PlayerError if a later try may work.
        """
        if place.guild_id == NO_SERVER:
            return Venue(place)
        channel = asked.interaction.raw.channel if asked else await self._channel(place.channel_id)
        if not isinstance(channel, Channel):
            raise GoneError(Gone.CHANNEL)
        settings = await self._db.read(queries.match_settings, place.guild_id)
        people = await members_among(channel.guild, fixture.players, asked.people if asked else ())
        with self._languages.in_channel(place.guild_id):
            terms, first_post = fixture.terms, opening_post(fixture, self._clock.now())
            thread = await open_venue(channel, settings, people, thread_name(fixture), tag_names_of(terms), first_post)
            if not thread:
                return Venue(place)
            # A forum post's first message has the id of the post itself.
            first_post_id = thread.id if isinstance(thread.parent, discord.ForumChannel) else None
            if first_post_id and thread.slowmode_delay:
                warning = Post(slowmode_warning(thread.slowmode_delay, terms), silent=True)
                with if_possible():
                    await self._sender.send(thread.id, warning)
        return Venue(Place(place.guild_id, thread.id), thread.is_private(), first_post_id, thread.slowmode_delay)

    def slowmode(self, venue: Venue) -> int:
        """Returns the seconds that Discord's slowmode makes a player wait between messages in the match's channel."""
        return venue.slowmode_seconds or getattr(self._client.get_channel(venue.place.channel_id), "slowmode_delay", 0)

    async def is_usable(self, venue: Venue, players: Sequence[Player]) -> bool:
        """Returns False if the channel has been deleted or locked, or is closed to the bot or to a player."""
        with suppress(GoneError, ShutOutError):
            channel = await self._channel(venue.place.channel_id)
            if isinstance(channel, Channel) and not getattr(channel, "locked", False):
                if channel.guild.unavailable:
                    raise UndeliveredError("the server is unavailable")
                await _check_playable(channel, await members_among(channel.guild, players))
                return True
        return False

    async def _channel(self, channel_id: int) -> object:
        """Returns a channel from the cache, or else fetches it. The cache drops a thread once it is archived."""
        with reaching_discord():
            return self._client.get_channel(channel_id) or await self._client.fetch_channel(channel_id)


async def members_among(
    guild: discord.Guild, players: Sequence[Player], at_hand: Sequence[discord.abc.User] = ()
) -> list[discord.Member]:
    """Returns the players who are still in the server, as members. Those in `at_hand` need not be fetched.

    A player who has left is skipped, since they will miss the match wherever it opens.
    """
    known = {each.id: each for each in at_hand if isinstance(each, discord.Member)}
    found = [known.get(each.user_id) or await member_in(guild, each.user_id) for each in players if each.user_id]
    return [each for each in found if each]
