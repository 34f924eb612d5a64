"""Where a match is played: a forum post, a thread, or in place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Literal

import discord

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.matches import NoVenueError
from triadbot.store.servers import MatchSettings
from triadbot.ui.lookups import can_see
from triadbot.ui.outbound.failures import if_possible, reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.route_limits import LONGEST_LIMIT_SECONDS, waiting_at_most
from triadbot.ui.permissions import TO_OPEN_POSTS, TO_OPEN_PRIVATE_THREADS, TO_OPEN_THREADS, bot_lacks, lacking
from triadbot.ui.words import plain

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


def tags_for(forum: discord.ForumChannel, *names: str) -> list[discord.ForumTag]:
    """A tag that has one of a format's names, or any tag where the forum demands one."""
    moderates = forum.permissions_for(forum.guild.me).manage_threads
    usable = [tag for tag in forum.available_tags if moderates or not tag.moderated]
    fitting = [tag for tag in usable if _folded(tag.name) in map(_folded, names)]
    return (fitting or usable)[:1] if fitting or forum.flags.require_tag else []


def _folded(name: str) -> str:
    return name.casefold().replace(" ", "")
