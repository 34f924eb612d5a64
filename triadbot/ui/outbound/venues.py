"""Where a match is played: a forum post, a thread, or in place."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Literal

import discord

from triadbot.game.formats.format import AnyFormat
from triadbot.play.display import GoneError
from triadbot.store.servers import MatchSettings
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.failures import if_possible, reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.route_limits import LONGEST_LIMIT_SECONDS, waiting_at_most
from triadbot.ui.permissions import TO_OPEN_POSTS, TO_OPEN_PRIVATE_THREADS, TO_OPEN_THREADS, bot_lacks, lacking

log = logging.getLogger(__name__)

# A referee can still overrule a result for a day, and an archived thread takes no commands.
ARCHIVE_AFTER_MINUTES: Literal[1440] = 1440
_PATIENCE_SECONDS = 1.0
_TO_JOIN_IN = discord.Permissions(view_channel=True, send_messages_in_threads=True)


@dataclass(frozen=True, slots=True)
class MatchThread:
    thread: discord.Thread
    first_post_id: int | None = None


async def open_venue(
    channel: object,
    settings: MatchSettings,
    people: Sequence[discord.Member],
    format_: AnyFormat,
    name: str,
    first_post: Post,
    *,
    user_ids: Sequence[int] = (),
    patient: bool = False,
) -> MatchThread | None:
    """None means in place. Raises UndeliveredError, since a second try could open a second thread.

    When a server has had all the new threads that Discord allows for now, the match is played in place too. With
    `patient`, it waits for a thread instead, which can take minutes.
    `user_ids` names the players who are not among `people`.
    """
    if not settings.threads or not isinstance(channel, discord.TextChannel):
        return None
    name = name[:100]
    forum = channel.guild.get_channel(settings.forum_id or 0)
    if isinstance(forum, discord.ForumChannel) and not settings.private and _suits(forum, TO_OPEN_POSTS, people):
        arguments, tags = (await first_post.drawn()).arguments(), tags_for(forum, format_.key, format_name(format_))
        with _trying_a_thread(patient):
            thread, starter = await forum.create_thread(
                name=name, auto_archive_duration=ARCHIVE_AFTER_MINUTES, applied_tags=tags, **arguments
            )
            return MatchThread(thread, starter.id)
    private = settings.private and _suits(channel, TO_OPEN_PRIVATE_THREADS, people)
    if private and (venue := await _private_thread(channel, {*user_ids, *(each.id for each in people)}, name, patient)):
        return venue
    if (private or not settings.private) and _suits(channel, TO_OPEN_THREADS, people):
        kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        with _trying_a_thread(patient):
            return MatchThread(
                await channel.create_thread(name=name, type=kind, auto_archive_duration=ARCHIVE_AFTER_MINUTES)
            )
    return None


async def _private_thread(
    channel: discord.TextChannel, user_ids: set[int], name: str, patient: bool
) -> MatchThread | None:
    """None unless every player is in it."""
    # Only a moderator is sure to be allowed to add people to a thread that its members can't invite to.
    held = channel.permissions_for(channel.guild.me)
    moderates = held.manage_threads or held.manage_messages
    thread = None
    with _trying_a_thread(patient):
        thread = await channel.create_thread(
            name=name, auto_archive_duration=ARCHIVE_AFTER_MINUTES, invitable=not moderates
        )
    if not thread:
        return None
    with if_possible():
        for user_id in user_ids:
            await thread.add_user(discord.Object(user_id))
        if not moderates:
            with if_possible():
                await thread.edit(invitable=False)
        return MatchThread(thread)
    log.warning("Players can't be added to a private thread in channel %s, so a public one is tried", channel.id)
    with if_possible():
        await (thread.delete() if held.manage_threads else thread.edit(archived=True))
    return None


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
