"""What the bot and its users need to be allowed, by the names in Discord's settings."""

from __future__ import annotations

import discord
from discord import Permissions

from triadbot.errors import PlayerError
from triadbot.ui.words import listed

TO_PLAY = Permissions(view_channel=True, send_messages=True, attach_files=True)
TO_PLAY_IN_A_THREAD = Permissions(view_channel=True, send_messages_in_threads=True, attach_files=True)
TO_POST_DAILY = TO_PLAY | Permissions(read_message_history=True)
TO_OPEN_THREADS = TO_PLAY_IN_A_THREAD | Permissions(create_public_threads=True)
TO_OPEN_PRIVATE_THREADS = TO_PLAY_IN_A_THREAD | Permissions(create_private_threads=True)
TO_OPEN_POSTS = TO_PLAY | TO_PLAY_IN_A_THREAD
TO_REMOVE_POSTS = Permissions(manage_messages=True)
TO_LOCK_ROOMS = Permissions(view_channel=True, manage_roles=True)

LEAST = TO_POST_DAILY | TO_OPEN_THREADS
FULL = LEAST | TO_OPEN_PRIVATE_THREADS | TO_REMOVE_POSTS | TO_LOCK_ROOMS

_NAMES = {"read_messages": "View Channel", "manage_guild": "Manage Server"}


def lacking(held: Permissions, needed: Permissions) -> str:
    """The names of those that are not held, or an empty text."""
    missing = [name for name, wanted in needed if wanted and not getattr(held, name)]
    return listed([_NAMES.get(name) or name.replace("_", " ").title().replace(" In ", " in ") for name in missing])


def bot_lacks(channel: discord.abc.GuildChannel | discord.Thread, needed: Permissions) -> str:
    try:
        return lacking(channel.permissions_for(channel.guild.me), needed)
    except discord.ClientException:
        # A thread whose parent the bot can't see.
        return lacking(Permissions.none(), needed)


def may_remove(message: discord.Message) -> bool:
    channel = message.channel
    return isinstance(channel, discord.abc.GuildChannel | discord.Thread) and not bot_lacks(channel, TO_REMOVE_POSTS)


def check_can_play(raw: discord.Interaction) -> None:
    """A command's own answer needs no permission, but the rest of a game does."""
    needed = TO_PLAY_IN_A_THREAD if isinstance(raw.channel, discord.Thread) else TO_PLAY
    if raw.guild_id and (names := lacking(raw.app_permissions, needed)):
        raise PlayerError(f"I need {names} in this channel to run a game. Ask an admin, or try another channel.")


def check_user(raw: discord.Interaction, needed: Permissions) -> None:
    # A server can open any command to anyone, so Discord's own check is not enough.
    if not raw.guild_id:
        raise PlayerError("That works only in a server.")
    if not raw.permissions.administrator and (names := lacking(raw.permissions, needed)):
        raise PlayerError(f"You need the {names} permission for that.")


def invite_link(application_id: int, permissions: Permissions) -> str:
    return discord.utils.oauth_url(application_id, permissions=permissions, scopes=("bot", "applications.commands"))
