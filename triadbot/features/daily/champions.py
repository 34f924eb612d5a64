"""Moves the champion's role. It is taken only from those to whom the bot gave it."""

from __future__ import annotations

import logging

import discord

from triadbot.chat.destinations import Destinations
from triadbot.chat.failures import code_of, reaching_discord
from triadbot.features.daily import scoreboard_queries, settings
from triadbot.language import tr, tr_as
from triadbot.play.display import GoneError
from triadbot.play.settings import Languages
from triadbot.store.agenda import Item
from triadbot.store.database import Database

log = logging.getLogger(__name__)

_UNKNOWN_MEMBER = 10007


def why_not_givable(role: discord.Role) -> str | None:
    """A sentence for an admin."""
    me = role.guild.me
    if not me.guild_permissions.manage_roles:
        return tr("To give {role} to the champion, I need Manage Roles.", role=role.mention)
    if role >= me.top_role:
        return tr("To give {role} to the champion, I need my own role to be above it.", role=role.mention)
    return None


class Champions:
    def __init__(self, db: Database, languages: Languages, destinations: Destinations) -> None:
        self._db, self._languages, self._destinations = db, languages, destinations

    async def move_role(self, item: Item) -> None:
        try:
            guild = self._destinations.guild(item.guild_id)
        except GoneError:
            return
        role = guild.get_role((await self._db.read(settings.of_server, guild.id)).role_id or 0)
        winners = await self._db.read(scoreboard_queries.champions_of, guild.id) if role else []
        for user_id, role_id in await self._db.read(scoreboard_queries.roles_given, guild.id):
            if not (role and role.id == role_id and user_id in winners):
                await self._take(guild, user_id, role_id)
        if role and not why_not_givable(role):
            for user_id in winners:
                await self._give(role, user_id)

    async def _give(self, role: discord.Role, user_id: int) -> None:
        guild = role.guild
        try:
            with reaching_discord():
                member = await guild.fetch_member(user_id)
        except GoneError:
            return
        if member.get_role(role.id):
            return
        # Noted first, or after a crash it would look like a role that they had from an admin.
        await self._db.write(scoreboard_queries.set_given, guild.id, user_id, role.id, given=True)
        try:
            with reaching_discord(), self._languages.in_channel(guild.id):
                await member.add_roles(role, reason=tr_as("audit log", "Champion of last week's Dailies"))
        except GoneError as error:
            log.warning("The champion of server %s can't be given the role: %s", guild.id, error)
            await self._db.write(scoreboard_queries.set_given, guild.id, user_id, role.id, given=False)

    async def _take(self, guild: discord.Guild, user_id: int, role_id: int) -> None:
        """If the bot may not just now, it is tried again whenever the role next moves."""
        if role := guild.get_role(role_id):
            if why_not_givable(role):
                return
            try:
                with reaching_discord(), self._languages.in_channel(guild.id):
                    member = await guild.fetch_member(user_id)
                    await member.remove_roles(role, reason=tr_as("audit log", "No longer the champion"))
            except GoneError as error:
                if code_of(error) != _UNKNOWN_MEMBER:
                    log.warning("A past champion of server %s keeps the role: %s", guild.id, error)
                    return
        await self._db.write(scoreboard_queries.set_given, guild.id, user_id, role_id, given=False)
