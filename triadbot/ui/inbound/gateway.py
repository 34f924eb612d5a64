"""Whether the bot can hear its players. A gateway can fall silent long before a heartbeat is missed."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
import discord

from triadbot.play.clock import Clock
from triadbot.play.tasks import Tasks
from triadbot.store.records import Shards
from triadbot.ui.ids import time_of

PROBE_SECONDS = 2.0


@dataclass(slots=True)
class _Shard:
    up: bool = False
    ready: bool = False
    """Whether its servers are in the cache."""
    session: int = 0
    heard_to: int = 0
    """The gateway has delivered all that happened up to this time."""
    probe: asyncio.Task[None] | None = None


class GatewayCheck:
    def __init__(self, client: discord.AutoShardedClient, clock: Clock, tasks: Tasks) -> None:
        self._client, self._clock, self._tasks = client, clock, tasks
        self._shards: defaultdict[int, _Shard] = defaultdict(_Shard)

    def only(self, shard_id: int) -> Shards:
        return Shards(self._client.shard_count or 1, frozenset({shard_id}))

    def identified(self, shard_id: int) -> None:
        """A new session: whatever happened since the last one is lost."""
        self._shards[shard_id] = _Shard(True, False, self._shards[shard_id].session + 1, self._clock.now())

    def ready(self, shard_id: int) -> None:
        self._shards[shard_id].ready = True

    def resumed(self, shard_id: int) -> None:
        self._shards[shard_id].up = True

    def dropped(self, shard_id: int) -> None:
        self._shards[shard_id].up = False

    def heard(self, guild_id: int, message_id: int) -> None:
        """For every message, the echoes of the bot's own among them."""
        shard = self._shard_of(guild_id)
        shard.heard_to = max(shard.heard_to, time_of(message_id))

    @property
    def all_ready(self) -> bool:
        shard_ids = self._client.shard_ids or range(self._client.shard_count or 1)
        return all(self._shards[each].up and self._shards[each].ready for each in shard_ids)

    def is_ready(self, guild_id: int) -> bool:
        """Whether this process serves the server, and knows its channels."""
        return self._shard_of(guild_id).ready

    def session(self, guild_id: int) -> int:
        return self._shard_of(guild_id).session

    def hears(self, guild_id: int, since: int) -> bool:
        """Whether the gateway is up and has delivered something from `since` or later."""
        shard = self._shard_of(guild_id)
        if shard.up and shard.heard_to < since:
            # One lost echo must not stop a game for good.
            self._probe(guild_id, shard)
        return shard.up and shard.heard_to >= since

    async def confirm(self, guild_id: int, since: int) -> bool:
        """As `hears`, but it waits a moment for proof."""
        # A probe that is already on its way may have been sent too early to prove anything.
        for _ in range(2):
            probe = None if self.hears(guild_id, since) else self._shard_of(guild_id).probe
            if not probe or not (await asyncio.wait([probe], timeout=PROBE_SECONDS))[0]:
                break
        return self.hears(guild_id, since)

    def _shard_of(self, guild_id: int) -> _Shard:
        return self._shards[Shards(self._client.shard_count or 1).of(guild_id)]

    def _probe(self, guild_id: int, shard: _Shard) -> None:
        shard.probe = shard.probe or self._tasks.start(self._ask_gateway(guild_id, shard), "Probing the gateway")

    async def _ask_gateway(self, guild_id: int, shard: _Shard) -> None:
        """Asks over the socket for the bot's own membership. The answer comes behind all earlier events."""
        asked_at = self._clock.now()
        guild = self._client.get_guild(guild_id) or next((g for g in self._client.guilds if g.shard_id == 0), None)
        try:
            with suppress(TimeoutError, OSError, aiohttp.ClientError, discord.ConnectionClosed):
                if guild and self._client.user:
                    await guild.query_members(user_ids=[self._client.user.id], cache=False)
                shard.heard_to = max(shard.heard_to, asked_at)
        finally:
            shard.probe = None
