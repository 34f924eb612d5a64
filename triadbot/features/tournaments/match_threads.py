"""A tournament's threads, which are numbered like the tables at a chess event.

Discord allows few new threads, so they are made ahead: during the check-in, and during the round before. A public
table is used round after round, and is never renamed, since Discord limits that too. A private table serves one
pairing only, or later players could read the earlier match. Tables that were never used are removed.

A table is stored before its thread is asked for, so a thread that was made during a crash is found again by its name.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from itertools import count

import discord
from sqlalchemy import Connection, delete, select

from triadbot.chat.failures import reaching_discord
from triadbot.chat.feature import Parts
from triadbot.chat.ids import time_of
from triadbot.chat.lookups import channel_in
from triadbot.chat.post import Post
from triadbot.chat.words import plain
from triadbot.features.matches import venues
from triadbot.features.matches.queries import match_settings
from triadbot.features.matches.venues import NoVenueError, Site, ThreadLimitError
from triadbot.features.tournaments.records import TournamentRecord, tournament_tables
from triadbot.game.actions import MINUTE, SECOND
from triadbot.game.tournaments.entries import CHECK_IN
from triadbot.game.tournaments.rounds import matches_ahead
from triadbot.game.tournaments.state import BEFORE_THE_START, Pairing
from triadbot.language import tr
from triadbot.play.display import Gone, GoneError
from triadbot.play.tasks import Locks
from triadbot.store.records import Player
from triadbot.store.tables import upsert


@dataclass(frozen=True, slots=True)
class MatchTable:
    """One of a tournament's numbered threads. It is stored before Discord is asked for the thread."""

    tournament_id: int
    number: int
    name: str
    parent_id: int
    private: bool
    asked_at: int
    comes_at: int | None = None
    """When Discord's rate limit will allow the thread to be made. It is stored so that a restart waits too."""
    thread_id: int | None = None
    pairing_id: int | None = None
    """The id of the pairing that was last given this table."""
    used: bool = False
    """Whether a match has opened at the table."""

    def is_at(self, site: Site) -> bool:
        return (self.parent_id, self.private) == (site.parent.id, site.private)

    def serves(self, site: Site) -> bool:
        """Says whether the table's thread exists, is in `site`'s channel with the same privacy, and can take a match.

        A public table can, even if a match is at it now. A private table can't once it has been given to a pairing.
        """
        return bool(self.thread_id) and self.is_at(site) and not (self.private and self.pairing_id)


class NoTableYetError(Exception):
    """No table is free, and Discord allows no new thread until `comes_at`."""

    def __init__(self, comes_at: int) -> None:
        super().__init__(comes_at)
        self.comes_at = comes_at


def _load(db: Connection, tournament_id: int) -> list[MatchTable]:
    columns = (tournament_tables.c[each.name] for each in fields(MatchTable))
    rows = db.execute(select(*columns).filter_by(tournament_id=tournament_id).order_by(tournament_tables.c.number))
    return [MatchTable(*row) for row in rows]


def _save(db: Connection, table: MatchTable) -> None:
    upsert(db, tournament_tables, asdict(table))


def _forget(db: Connection, table: MatchTable) -> None:
    db.execute(delete(tournament_tables).filter_by(tournament_id=table.tournament_id, number=table.number))


class Tables:
    """Makes a tournament's threads, gives them to pairings, and removes those that were never used.

    A tournament's one agenda item calls all of these methods, so the only ones that run at the same time are one
    round's calls to `seat`.
    """

    def __init__(self, parts: Parts) -> None:
        self._client, self._db, self._clock, self._games = parts.client, parts.db, parts.clock, parts.games
        self._locks = Locks()

    async def find_lost(self, record: TournamentRecord) -> None:
        """Looks in Discord for the thread of each stored table that has no thread id, as can happen after a crash.

        It stores the id if the thread was made, and otherwise forgets the table. A table that is waiting for Discord's
        rate limit is left alone.
        """
        tables = await self._db.read(_load, record.id)
        known = {table.thread_id for table in tables}
        for table in tables:
            if table.thread_id or (table.comes_at or 0) > self._clock.now():
                continue
            if thread := next((each for each in self._threads_like(table) if each.id not in known), None):
                await self._db.write(_save, replace(table, thread_id=thread.id))
            else:
                await self._db.write(_forget, table)

    async def seat(self, record: TournamentRecord, pairing: Pairing, players: Sequence[Player]) -> int:
        """Gives a pairing a table, and returns its thread's id, or the id of the tournament's channel if it gets none.

        Raises NoTableYetError, or the errors of `Venues.open`.
        """
        channel = self._client.get_channel(record.place.channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise GoneError(Gone.CHANNEL)
        settings = await self._db.read(match_settings, channel.guild.id)
        people = await venues.members_among(channel.guild, players)
        sites = venues.sites_for(channel, settings, people)
        for site in sites:
            with suppress(GoneError):
                thread = await self._open_table(record, pairing, site)
                # A table stays invitable until its players are in, so this is safe to repeat after a crash.
                if site.private and thread.invitable:
                    await venues.admit(thread, people)
                return thread.id
        await venues.check_in_place(channel, sites, people)
        return channel.id

    async def prepare(self, record: TournamentRecord) -> int | None:
        """Makes the tables that the next round needs, and removes other unused tables.

        Returns the time at which to call it again, or None if nothing is left to do.
        """
        state, starts_at = record.state, record.starts_at
        before_the_start = state.stage in BEFORE_THE_START
        too_soon = before_the_start and (starts_at is None or self._clock.now() < starts_at - CHECK_IN)
        site, tables = await self._usual_site(record), await self._db.read(_load, record.id)
        wanted = 0 if too_soon or not site else matches_ahead(state)
        ready = sorted((each for each in tables if site and each.serves(site)), key=lambda each: not each.used)
        # Before the start a spare table is kept, so that joining and leaving again and again makes no new threads.
        kept, taken = ready if before_the_start and not too_soon else ready[:wanted], _pending_ids(record)
        unused = [each for each in tables if each.thread_id and not each.used and each.pairing_id not in taken]
        await asyncio.gather(*(self._remove(each) for each in unused if each not in kept))
        try:
            # If Discord refuses, each match looks for another place when it opens.
            with suppress(GoneError):
                if site:
                    for _ in range(wanted - len(ready)):
                        await self._make(record, site)
        except NoTableYetError as error:
            return error.comes_at
        return starts_at - CHECK_IN if too_soon and starts_at else None

    async def _usual_site(self, record: TournamentRecord) -> Site | None:
        """Returns the channel or forum where the tournament's threads are normally made, or None if it gets none.

        A match may still go elsewhere, if one of its players can't see or post there.
        """
        channel = self._client.get_channel(record.place.channel_id)
        if isinstance(channel, discord.TextChannel):
            with suppress(NoVenueError):
                settings = await self._db.read(match_settings, channel.guild.id)
                return next(iter(venues.sites_for(channel, settings, [])), None)
        return None

    async def _open_table(self, record: TournamentRecord, pairing: Pairing, site: Site) -> discord.Thread:
        """Gives the pairing a free table, or else makes one, and returns its thread. An archived thread is reopened."""
        pairing_id = record.pairings[pairing.key].id
        while True:
            async with self._locks[record.id]:
                if not (table := await self._free_table(record, pairing, site)):
                    return await self._make(record, site, pairing_id)
                await self._db.write(_save, replace(table, pairing_id=pairing_id))
            with suppress(GoneError), reaching_discord():
                if not (thread := await self._thread_of(table)).locked:
                    return await thread.edit(archived=False) if thread.archived else thread
            # Someone has deleted or locked it.
            await self._db.write(_forget, table)

    async def _free_table(self, record: TournamentRecord, pairing: Pairing, site: Site) -> MatchTable | None:
        tables = await self._db.read(_load, record.id)
        # A pairing that was taken back is not among these, since its match may still be being called off.
        decided = {each.id for each in record.pairings.values()} - _pending_ids(record)
        own = [each for each in tables if each.pairing_id == record.pairings[pairing.key].id and each.is_at(site)]
        free = [each for each in tables if each.serves(site) and each.pairing_id in {None, *decided}]
        # A referee can still rule on a void match in its own thread, so its replay goes to an unused one.
        fitting = [each for each in own + free if each.thread_id and not (pairing.void_game_id and each.used)]
        return next((each for each in fitting if not self._has_a_game(each)), None)

    def _has_a_game(self, table: MatchTable) -> bool:
        return any(not game.state.ending for game in self._games.live.in_channel(table.thread_id or 0))

    async def _make(self, record: TournamentRecord, site: Site, pairing_id: int | None = None) -> discord.Thread:
        tables, now = await self._db.read(_load, record.id), self._clock.now()
        if (comes_at := max((each.comes_at or 0 for each in tables if each.is_at(site)), default=0)) > now:
            raise NoTableYetError(comes_at)
        numbers = {each.number for each in tables}
        number = next(each for each in count(1) if each not in numbers)
        name = tr("{tournament}, table {number}", tournament=record.name, number=number)
        table = MatchTable(record.id, number, venues.safe_name(name), site.parent.id, site.private, now)
        await self._db.write(_save, table)
        first_post = Post(tr("**{tournament}** has its matches here.", tournament=plain(record.name)))
        try:
            thread = await venues.make_thread(site, name, venues.tag_names_of(record.terms), first_post)
        except ThreadLimitError as error:
            comes_at = self._clock.now() + round(error.seconds * SECOND)
            await self._db.write(_save, replace(table, comes_at=comes_at))
            raise NoTableYetError(comes_at) from error
        await self._db.write(_save, replace(table, thread_id=thread.id, pairing_id=pairing_id))
        return thread

    async def _remove(self, table: MatchTable) -> None:
        """Removes an unused table. If members are playing a game of their own there, the thread is left to them."""
        if not self._has_a_game(table):
            with suppress(GoneError):
                await venues.remove_thread(await self._thread_of(table))
        await self._db.write(_forget, table)

    async def _thread_of(self, table: MatchTable) -> discord.Thread:
        """Returns a table's thread. Raises GoneError if it has been deleted, or the bot can no longer see it."""
        parent = self._client.get_channel(table.parent_id)
        if isinstance(parent, discord.abc.GuildChannel) and parent.permissions_for(parent.guild.me).view_channel:
            thread = await channel_in(parent.guild, table.thread_id or 0)
            if isinstance(thread, discord.Thread):
                return thread
        raise GoneError(Gone.CHANNEL)

    def _threads_like(self, table: MatchTable) -> list[discord.Thread]:
        """Lists threads that may be this table's: the bot's open ones with its name, made since it was stored."""
        parent = self._client.get_channel(table.parent_id)
        if not isinstance(parent, discord.TextChannel | discord.ForumChannel):
            return []
        named = [each for each in parent.threads if each.name == table.name and each.owner_id == parent.guild.me.id]
        return [each for each in named if time_of(each.id) > table.asked_at - MINUTE]


def _pending_ids(record: TournamentRecord) -> set[int]:
    return {record.pairings[pairing.key].id for pairing in record.state.to_be_played}
