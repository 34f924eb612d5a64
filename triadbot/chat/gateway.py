"""Whether the bot can hear its players. A gateway can fall silent long before a heartbeat is missed.

Discord promises no order between the events of different servers, so each server must prove that it is heard: by a
message or an edit of its own, or by the reply to a probe, which arrives after any call that is still on its way.
"""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
import discord

from triadbot.chat.events import ChannelEvents
from triadbot.chat.failures import if_possible
from triadbot.chat.ids import time_of
from triadbot.game.actions import MINUTE
from triadbot.play.clock import Clock
from triadbot.play.tasks import Tasks, Urgency, with_urgency
from triadbot.store.records import NO_SERVER, Shards

PROBE_SECONDS = 2.0
# discord.py allows a shard 110 sends a minute, and holds up whatever comes after, a resume included.
PROBES_A_MINUTE = 100

# Stands for DMs and for servers without the bot. No probe can be aimed at those, so anything on their shard is proof.
_WHOLE_SHARD = NO_SERVER


@dataclass(slots=True)
class _Shard:
    up: bool = False
    session: int = 0
    since: int = 0
    ready: bool = False
    """Whether its servers are in the cache."""
    heard_to: dict[int, int] = field(default_factory=dict)
    """For each server, the time up to which all its events have been delivered."""
    probes: dict[int, asyncio.Task[None]] = field(default_factory=dict)
    probed_at: deque[int] = field(default_factory=lambda: deque(maxlen=PROBES_A_MINUTE))


class GatewayCheck:
    def __init__(self, client: discord.AutoShardedClient, clock: Clock, tasks: Tasks) -> None:
        self._client, self._clock, self._tasks = client, clock, tasks
        self._shards: defaultdict[int, _Shard] = defaultdict(_Shard)
        self._unavailable: set[int] = set()
        self._outages: Counter[int] = Counter()
        self.channels = ChannelEvents(client, self._heard)

    def only(self, shard_id: int) -> Shards:
        return Shards(self._client.shard_count or 1, frozenset({shard_id}))

    def identified(self, shard_id: int) -> None:
        """A new session: whatever happened since the last one is lost."""
        self._shards[shard_id] = _Shard(True, self._shards[shard_id].session + 1, self._clock.now())

    def ready(self, shard_id: int) -> None:
        self._shards[shard_id].ready = True
        self._unavailable |= {guild.id for guild in self._client.guilds if guild.unavailable}

    def resumed(self, shard_id: int) -> None:
        self._shards[shard_id].up = True

    def dropped(self, shard_id: int) -> None:
        self._shards[shard_id].up = False

    def server_lost(self, guild_id: int) -> None:
        """Discord has an outage there."""
        self._unavailable.add(guild_id)

    def server_back(self, guild_id: int) -> None:
        """What was said there during the outage is lost."""
        if guild_id in self._unavailable:
            self._unavailable.discard(guild_id)
            self._outages[guild_id] += 1
            self._heard(guild_id, self._clock.now())

    @property
    def all_ready(self) -> bool:
        shard_ids = self._client.shard_ids or range(self._client.shard_count or 1)
        return all(self._shards[each].up and self._shards[each].ready for each in shard_ids)

    def is_ready(self, guild_id: int) -> bool:
        """Whether this process serves the server, and knows its channels."""
        return self._shard_of(guild_id).ready

    def session(self, guild_id: int) -> int:
        """Changes whenever events of that server may have been lost. It is 0 for another process's servers."""
        return self._shard_of(guild_id).session + self._outages[guild_id]

    def hears(self, guild_id: int, since: int) -> bool:
        """Whether that server's events are arriving, and all from before `since` have."""
        shard, source = self._shard_of(guild_id), self._source(guild_id)
        if not self._is_up(guild_id):
            return False
        if max(shard.since, shard.heard_to.get(source, 0)) >= since:
            return True
        # One lost echo must not stop a game for good.
        self._probe(shard, guild_id, source)
        return False

    async def confirm(self, guild_id: int, since: int, channel_id: int | None = None) -> bool:
        """As `hears`, but it waits a moment for proof. With the game's channel, it has a way when probes run out."""
        # A probe that is already on its way may have been sent too early to prove anything.
        for _ in range(2):
            if self.hears(guild_id, since):
                return True
            if not (probe := self._shard_of(guild_id).probes.get(self._source(guild_id))):
                return self._is_up(guild_id) and await self._confirm_by_request(guild_id, since, channel_id)
            if not (await asyncio.wait([probe], timeout=PROBE_SECONDS))[0]:
                break
        return self.hears(guild_id, since)

    async def _confirm_by_request(self, guild_id: int, since: int, channel_id: int | None) -> bool:
        """The shard must be alive, as presses come through it, and the channel must hold no message that is unheard."""
        session = self.session(guild_id)
        if channel_id and self._source(guild_id) != _WHOLE_SHARD:
            with if_possible(), with_urgency(Urgency.TURN):
                newest = getattr(await self._client.fetch_channel(channel_id), "last_message_id", None) or 0
                shard = self._shard_of(guild_id)
                return (
                    (newest <= self.channels.newest(channel_id) or time_of(newest) < shard.since)
                    and shard.heard_to.get(_WHOLE_SHARD, 0) >= since
                    and self._is_up(guild_id)
                    and self.session(guild_id) == session
                )
        return False

    def _heard(self, guild_id: int, at: int) -> None:
        _note(self._shard_of(guild_id), guild_id, at)

    def _shard_of(self, guild_id: int) -> _Shard:
        return self._shards[(guild_id >> 22) % (self._client.shard_count or 1)]

    def _source(self, guild_id: int) -> int:
        return guild_id if self._client.get_guild(guild_id) else _WHOLE_SHARD

    def _is_up(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return self._shard_of(guild_id).up and not (guild and guild.unavailable)

    def _probe(self, shard: _Shard, guild_id: int, source: int) -> None:
        """One probe serves all the games of a server."""
        now = self._clock.now()
        if source not in shard.probes and (len(shard.probed_at) < PROBES_A_MINUTE or now - shard.probed_at[0] > MINUTE):
            shard.probed_at.append(now)
            shard.probes[source] = self._tasks.start(self._ask_gateway(shard, guild_id, source), "Probing the gateway")

    async def _ask_gateway(self, shard: _Shard, guild_id: int, source: int) -> None:
        """Asks over the socket for the bot's own membership."""
        asked_at = self._clock.now()
        others = (each for each in self._client.guilds if not each.unavailable and self._shard_of(each.id) is shard)
        guild = self._client.get_guild(guild_id) or next(others, None)
        try:
            with suppress(TimeoutError, OSError, aiohttp.ClientError, discord.ConnectionClosed):
                if guild and self._client.user:
                    await guild.query_members(user_ids=[self._client.user.id], cache=False)
                _note(shard, source, asked_at)
        finally:
            del shard.probes[source]


def _note(shard: _Shard, guild_id: int, at: int) -> None:
    for source in (guild_id, _WHOLE_SHARD):
        shard.heard_to[source] = max(at, shard.heard_to.get(source, 0))
