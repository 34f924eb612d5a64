"""Gives the champion's role to each week's winner. The bot never takes the role from someone whom an admin gave it."""

from __future__ import annotations

import logging

import discord
from sqlalchemy import Connection, delete, select

from triadbot.chat.destinations import Destinations
from triadbot.chat.failures import code_of, reaching_discord
from triadbot.features.daily import standings
from triadbot.features.daily.scoreboard_queries import last_crowning_day
from triadbot.features.daily.tables import champions, settings_of
from triadbot.game.daily import week_of
from triadbot.language import tr, tr_as
from triadbot.play.display import GoneError
from triadbot.play.settings import Languages
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.tables import insert_new

log = logging.getLogger(__name__)

_UNKNOWN_MEMBER = 10007


def why_not_givable(role: discord.Role) -> str | None:
    """Returns a sentence that tells an admin why the bot cannot give this role, or None if it can."""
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
        """Gives a server's champion's role to last week's winners, and takes it from earlier winners."""
        try:
            guild = self._destinations.guild(item.guild_id)
        except GoneError:
            return
        role = guild.get_role((await self._db.read(settings_of, guild.id)).role_id or 0)
        winners = await self._db.read(champions_of, guild.id) if role else []
        for user_id, role_id in await self._db.read(roles_given, guild.id):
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
        # This is stored first, or after a crash the role would seem to have come from an admin.
        await self._db.write(set_given, guild.id, user_id, role.id, given=True)
        try:
            with reaching_discord(), self._languages.in_channel(guild.id):
                await member.add_roles(role, reason=tr_as("audit log", "Champion of last week's Dailies"))
        except GoneError as error:
            log.warning("The champion of server %s can't be given the role: %s", guild.id, error)
            await self._db.write(set_given, guild.id, user_id, role.id, given=False)

    async def _take(self, guild: discord.Guild, user_id: int, role_id: int) -> None:
        """Takes the role from a past champion. If Discord forbids that, the next `move_role` tries again."""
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
        await self._db.write(set_given, guild.id, user_id, role_id, given=False)


def champions_of(db: Connection, guild_id: int) -> list[int]:
    """Returns the ids of a server's current champions: the winners of the last week that a scoreboard announced.

    There are several only after a tie.
    """
    day = last_crowning_day(db, guild_id)
    top = standings.best(db, guild_id, week_of(day, back=1)) if day else []
    return [each.user_id for each in top if each.rank == 1]


def roles_given(db: Connection, guild_id: int) -> set[tuple[int, int]]:
    """Returns a user id and a role id for each champion's role that the bot has given and not taken back."""
    return {(row.user_id, row.role_id) for row in db.execute(select(champions).filter_by(guild_id=guild_id))}


def set_given(db: Connection, guild_id: int, user_id: int, role_id: int, *, given: bool) -> None:
    key = {"guild_id": guild_id, "user_id": user_id, "role_id": role_id}
    if given:
        insert_new(db, champions, key)
    else:
        db.execute(delete(champions).filter_by(**key))
