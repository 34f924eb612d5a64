"""Where a match is played: a forum post, a thread, or in place."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import discord

from triadbot.play.display import GoneError
from triadbot.store.servers import MatchSettings
from triadbot.ui.outbound.failures import if_possible, reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.permissions import TO_OPEN_POSTS, TO_OPEN_PRIVATE_THREADS, TO_OPEN_THREADS, bot_lacks, lacking

# A referee can still overrule a result for a day, and an archived thread takes no commands.
ARCHIVE_AFTER_MINUTES: Literal[1440] = 1440
_TO_JOIN_IN = discord.Permissions(view_channel=True, send_messages_in_threads=True)


@dataclass(frozen=True, slots=True)
class Venue:
    thread: discord.Thread
    first_post_id: int | None = None


async def open_venue(
    channel: object, settings: MatchSettings, people: Sequence[discord.Member], name: str, first_post: Post
) -> Venue | None:
    """None means in place. Raises UndeliveredError, since a second try could open a second thread."""
    if not settings.threads or not isinstance(channel, discord.TextChannel):
        return None
    name = name[:100]
    forum = channel.guild.get_channel(settings.forum_id or 0)
    if isinstance(forum, discord.ForumChannel) and not settings.private and _suits(forum, TO_OPEN_POSTS, people):
        arguments = (await first_post.drawn()).arguments()
        with suppress(GoneError), reaching_discord():
            thread, starter = await forum.create_thread(
                name=name, auto_archive_duration=ARCHIVE_AFTER_MINUTES, applied_tags=_tags(forum, name), **arguments
            )
            return Venue(thread, starter.id)
    if _suits(channel, TO_OPEN_PRIVATE_THREADS if settings.private else TO_OPEN_THREADS, people):
        public = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        kind = discord.ChannelType.private_thread if settings.private else public
        with suppress(GoneError):
            with reaching_discord():
                thread = await channel.create_thread(
                    name=name, type=kind, auto_archive_duration=ARCHIVE_AFTER_MINUTES, invitable=False
                )
            for member in people if settings.private else ():
                # Should this fail, the first post's mention adds them too.
                with if_possible():
                    await thread.add_user(member)
            return Venue(thread)
    return None


def _suits(
    parent: discord.TextChannel | discord.ForumChannel, needed: discord.Permissions, people: Sequence[discord.Member]
) -> bool:
    return not bot_lacks(parent, needed) and not any(lacking(parent.permissions_for(p), _TO_JOIN_IN) for p in people)


def _tags(forum: discord.ForumChannel, name: str) -> list[discord.ForumTag]:
    """A tag that names the format, or any tag where the forum demands one."""
    moderates = forum.permissions_for(forum.guild.me).manage_threads
    usable = [tag for tag in forum.available_tags if moderates or not tag.moderated]
    format_name = name.partition(":")[0].casefold().replace(" ", "")
    fitting = [tag for tag in usable if tag.name.casefold().replace(" ", "") == format_name]
    return (fitting or usable)[:1] if fitting or forum.flags.require_tag else []
