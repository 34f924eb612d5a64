"""Says which permissions the bot and its users need, and names missing ones as Discord's settings do."""

from __future__ import annotations

import discord
from discord import Permissions

from triadbot.chat.interaction import place_of
from triadbot.chat.words import listed
from triadbot.errors import PlayerError
from triadbot.language import tr, tr_later

Channel = discord.abc.GuildChannel | discord.Thread

# Join these with `|` only, since `|=` would change the constant itself, for every server.
TO_PLAY = Permissions(view_channel=True, send_messages=True, attach_files=True)
TO_PLAY_IN_A_THREAD = Permissions(view_channel=True, send_messages_in_threads=True, attach_files=True)
TO_POST_ON_SCHEDULE = TO_PLAY | Permissions(read_message_history=True)
TO_OPEN_THREADS = TO_PLAY_IN_A_THREAD | Permissions(create_public_threads=True)
TO_OPEN_PRIVATE_THREADS = TO_PLAY_IN_A_THREAD | Permissions(create_private_threads=True)
TO_OPEN_POSTS = TO_PLAY | TO_PLAY_IN_A_THREAD
TO_REMOVE_POSTS = Permissions(manage_messages=True)
TO_REFEREE = Permissions(manage_threads=True)
TO_REMOVE_THREADS = Permissions(manage_threads=True)
TO_LOCK_ROOMS = Permissions(view_channel=True, manage_roles=True)

LEAST = TO_POST_ON_SCHEDULE | TO_OPEN_THREADS
FULL = LEAST | TO_OPEN_PRIVATE_THREADS | TO_REMOVE_POSTS | TO_REMOVE_THREADS | TO_LOCK_ROOMS

_NAMES = {
    "administrator": tr_later("Administrator"),
    "attach_files": tr_later("Attach Files"),
    "ban_members": tr_later("Ban Members"),
    "connect": tr_later("Connect"),
    "create_private_threads": tr_later("Create Private Threads"),
    "create_public_threads": tr_later("Create Public Threads"),
    "kick_members": tr_later("Kick Members"),
    "manage_channels": tr_later("Manage Channels"),
    "manage_events": tr_later("Manage Events"),
    "manage_expressions": tr_later("Manage Expressions"),
    "manage_guild": tr_later("Manage Server"),
    "manage_messages": tr_later("Manage Messages"),
    "manage_roles": tr_later("Manage Roles"),
    "manage_threads": tr_later("Manage Threads"),
    "manage_webhooks": tr_later("Manage Webhooks"),
    "moderate_members": tr_later("Timeout Members"),
    "read_message_history": tr_later("Read Message History"),
    "read_messages": tr_later("View Channel"),
    "send_messages": tr_later("Send Messages"),
    "send_messages_in_threads": tr_later("Send Messages in Threads"),
}


def to_play_in(channel: object) -> Permissions:
    return TO_PLAY_IN_A_THREAD if isinstance(channel, discord.Thread) else TO_PLAY


def lacking(held: Permissions, needed: Permissions) -> str:
    """Returns the names of the needed permissions that are not held, or an empty text if all are."""
    missing = [name for name, wanted in needed if wanted and not getattr(held, name)]
    return listed([tr(_NAMES[name]) if name in _NAMES else name.replace("_", " ").title() for name in missing])


def bot_lacks(channel: Channel, needed: Permissions) -> str:
    try:
        return lacking(channel.permissions_for(channel.guild.me), needed)
    except discord.ClientException:
        # The channel is a thread whose parent the bot can't see.
        return lacking(Permissions.none(), needed)


def may_remove_in(channel: object) -> bool:
    """Returns whether the bot may remove people's messages in a channel."""
    return isinstance(channel, Channel) and not bot_lacks(channel, TO_REMOVE_POSTS)


def check_can_play(raw: discord.Interaction) -> None:
    """Raises PlayerError if the bot lacks a permission that it needs to run a game in this channel.

    A command's own response needs no permission, but the game's later messages do.
    """
    if place_of(raw).guild_id and (names := lacking(raw.app_permissions, to_play_in(raw.channel))):
        raise PlayerError(
            tr(
                "I need {permissions} in this channel to run a game. Ask an admin, or try another channel.",
                permissions=names,
            )
        )


def check_user(raw: discord.Interaction, needed: Permissions) -> None:
    # A server can open any command to anyone, so Discord's own check is not enough.
    if not raw.guild_id:
        raise PlayerError(tr("That works only in a server."))
    if not raw.permissions.administrator and (names := lacking(raw.permissions, needed)):
        raise PlayerError(tr("You need the {permissions} permission for that.", permissions=names))


def invite_link(application_id: int, permissions: Permissions) -> str:
    return discord.utils.oauth_url(application_id, permissions=permissions, scopes=("bot", "applications.commands"))


def install_link(application_id: int) -> str:
    """Returns the link that adds the commands to a person's own account, for chats that the bot is not in."""
    return f"https://discord.com/oauth2/authorize?client_id={application_id}&integration_type=1&scope=applications.commands"
