"""Checks that the bot is receiving its players' events. The gateway can stall long before a heartbeat is missed.

Discord promises no order between the events of different servers, so each server is checked by itself. The proof
is a message or an edit from that server, or the reply to a probe. A probe is a request over the gateway, whose reply
arrives after any call that is still on its way.
"""

from __future__ import annotations

import asyncio
import math
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

import aiohttp
import discord

from triadbot.chat.failures import if_possible
from triadbot.chat.ids import Recent, time_of
from triadbot.chat.internals import Json
from triadbot.game.actions import MINUTE, SECOND
from triadbot.play.tasks import Clock, Tasks
from triadbot.store.records import NO_SERVER, Shards

PROBE_SECONDS = 2.0
# discord.py allows a shard 110 sends a minute, and holds up whatever comes after, a resume included.
PROBES_A_MINUTE = 100
# While a run is being timed, a shard that has sent nothing for this long is probed.
_QUIET = 5 * SECOND

# This stands for DMs and servers without the bot. A probe can't name those, so any event on their shard is proof.
_WHOLE_SHARD = NO_SERVER

_EPHEMERAL = discord.MessageFlags.ephemeral.flag
_CHANNELS_KEPT = 20_000

_CHECK_INTENT_EVERY_SECONDS = 60


@dataclass(slots=True)
class _Shard:
    up: bool = False
    session: int = 0
    since: int = 0
    ready: bool = False
    """This is true once the shard's servers are in the cache."""
    heard_to: dict[int, int] = field(default_factory=dict)
    """This maps each server to the time up to which all its events have been delivered."""
    probes: dict[int, asyncio.Task[None]] = field(default_factory=dict)
    probed_at: deque[int] = field(default_factory=lambda: deque(maxlen=PROBES_A_MINUTE))
    doubted_at: int = 0
    """This is when the shard was first probed after going quiet. The wait for a reply is timed from here."""
    waiting: dict[asyncio.Event, tuple[int, int]] = field(default_factory=dict)
    """This maps each waiter's signal to a server and a time. It is set once that server's earlier events arrive."""

    def note_heard(self, guild_id: int, at: int) -> None:
        for source in (guild_id, _WHOLE_SHARD):
            self.heard_to[source] = max(at, self.heard_to.get(source, 0))
        for heard, (source, since) in self.waiting.items():
            if self.heard_to.get(source, 0) >= since:
                heard.set()

    async def wait_to_hear(self, source: int, since: int) -> None:
        """Waits up to `PROBE_SECONDS` for proof that all the server's events from before `since` have arrived."""
        if self.heard_to.get(source, 0) < since:
            self.waiting[heard := asyncio.Event()] = source, since
            try:
                await asyncio.wait_for(heard.wait(), PROBE_SECONDS)
            except TimeoutError:
                pass
            finally:
                del self.waiting[heard]


class GatewayCheck:
    def __init__(self, client: discord.AutoShardedClient, clock: Clock, tasks: Tasks) -> None:
        self._client, self._clock, self._tasks = client, clock, tasks
        self._shards: defaultdict[int, _Shard] = defaultdict(_Shard)
        self._unavailable: set[int] = set()
        self._outages: Counter[int] = Counter()
        self.channels = ChannelEvents(client, lambda guild_id, at: self._shard_of(guild_id).note_heard(guild_id, at))

    def only(self, shard_id: int) -> Shards:
        return Shards(self._client.shard_count or 1, frozenset({shard_id}))

    def identified(self, shard_id: int) -> None:
        """Notes that a shard has begun a new session, so its events since the last session are lost."""
        self._shards[shard_id] = _Shard(True, self._shards[shard_id].session + 1, self._clock.now())

    def ready(self, shard_id: int) -> None:
        self._shards[shard_id].ready = True
        self._unavailable |= {guild.id for guild in self._client.guilds if guild.unavailable}

    def resumed(self, shard_id: int) -> None:
        self._shards[shard_id].up = True

    def dropped(self, shard_id: int) -> None:
        self._shards[shard_id].up = False

    def server_lost(self, guild_id: int) -> None:
        """Notes that a server has become unavailable because of an outage at Discord."""
        self._unavailable.add(guild_id)

    def server_back(self, guild_id: int) -> None:
        """Notes that a server's outage is over, and that messages sent there during the outage were missed."""
        if guild_id in self._unavailable:
            self._unavailable.discard(guild_id)
            self._outages[guild_id] += 1
            self._shard_of(guild_id).note_heard(guild_id, self._clock.now())

    @property
    def all_ready(self) -> bool:
        shard_ids = self._client.shard_ids or range(self._client.shard_count or 1)
        return all(self._shards[each].up and self._shards[each].ready for each in shard_ids)

    def session(self, guild_id: int) -> int:
        """Returns a number that changes whenever the server's events may have been lost.

        It is 0 for a server that another process serves.
        """
        return self._shard_of(guild_id).session + self._outages[guild_id]

    def hears(self, guild_id: int, since: int) -> bool:
        """Returns whether all the server's events from before `since` are known to have arrived.

        If that is not known, it starts a probe and returns False without waiting.
        """
        shard, source = self._shard_of(guild_id), self._source(guild_id)
        if not self._is_up(guild_id):
            return False
        if max(shard.since, shard.heard_to.get(source, 0)) >= since:
            return True
        # One lost echo must not stop a game for good.
        self._probe(shard, guild_id, source)
        return False

    async def confirm(self, guild_id: int, since: int, edit: Callable[[], Awaitable[bool]] | None = None) -> bool:
        """Returns whether all the server's events from before `since` have arrived, waiting briefly for proof.

        If the shard has used up its probes, this calls `edit` and waits for the gateway to echo that edit. `edit` must
        edit one of the bot's messages in the server, and return whether it did.
        """
        shard, source, session = self._shard_of(guild_id), self._source(guild_id), self.session(guild_id)
        # A probe that is already on its way may have been sent too early to prove anything.
        for _ in range(2):
            if self.hears(guild_id, since):
                return True
            if not (probe := shard.probes.get(source)):
                if edit and self._is_up(guild_id) and await edit() and self.session(guild_id) == session:
                    await shard.wait_to_hear(source, since)
                break
            if not (await asyncio.wait([probe], timeout=PROBE_SECONDS))[0]:
                break
        return self.hears(guild_id, since)

    def is_silent(self, guild_id: int) -> bool:
        """Returns whether the server's shard has stopped sending, although its connection is still open.

        A shard that has been quiet for a while is probed, and it is silent once that probe's reply is overdue.
        """
        shard, now = self._shard_of(guild_id), self._clock.now()
        heard_to = max(shard.since, shard.heard_to.get(_WHOLE_SHARD, 0))
        if not shard.up or now - heard_to < _QUIET:
            return False
        if shard.doubted_at <= heard_to:
            shard.doubted_at = now
        self._probe(shard, guild_id, _WHOLE_SHARD)
        return _WHOLE_SHARD in shard.probes and now - shard.doubted_at > PROBE_SECONDS * SECOND

    def _shard_of(self, guild_id: int) -> _Shard:
        return self._shards[(guild_id >> 22) % (self._client.shard_count or 1)]

    def _source(self, guild_id: int) -> int:
        return guild_id if self._client.get_guild(guild_id) else _WHOLE_SHARD

    def _is_up(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return self._shard_of(guild_id).up and not (guild and guild.unavailable)

    def _probe(self, shard: _Shard, guild_id: int, source: int) -> None:
        """Starts a probe for the server, unless a probe is already running or the shard has sent too many."""
        now = self._clock.now()
        if source not in shard.probes and (len(shard.probed_at) < PROBES_A_MINUTE or now - shard.probed_at[0] > MINUTE):
            shard.probed_at.append(now)
            shard.probes[source] = self._tasks.start(self._ask_gateway(shard, guild_id, source), "Probing the gateway")

    async def _ask_gateway(self, shard: _Shard, guild_id: int, source: int) -> None:
        """Probes the gateway by asking it for the bot's own member record in a server.

        When the reply comes, all earlier events count as having arrived.
        """
        asked_at = self._clock.now()
        others = (each for each in self._client.guilds if not each.unavailable and self._shard_of(each.id) is shard)
        guild = self._client.get_guild(guild_id) or next(others, None)
        try:
            with suppress(TimeoutError, OSError, aiohttp.ClientError, discord.ConnectionClosed):
                if guild and self._client.user:
                    await guild.query_members(user_ids=[self._client.user.id], cache=False)
                shard.note_heard(source, asked_at)
        finally:
            del shard.probes[source]


class ChannelEvents:
    """Reads raw message events, to track each channel's newest message and to spare discord.py needless parsing."""

    def __init__(self, client: discord.Client, heard: Callable[[int, int], None]) -> None:
        """`heard` is called with the server's id and the time of each message and edit."""
        self._client, self._heard = client, heard
        self._newest: Recent[int, int] = Recent(_CHANNELS_KEPT)
        self.has_a_game: Callable[[int], bool] = lambda _channel_id: True
        self.watched: set[int] = set()
        """Messages in these channels are parsed even if no game is in play there."""
        self.on_delete: list[Callable[[int, int], None]] = []
        """Each listener is called with the channel and the id of every message that is deleted, singly or in bulk."""

    def newest(self, channel_id: int) -> int:
        """Returns the id of the channel's newest public message, or 0 if the bot remembers none."""
        return self._newest.get(channel_id, 0)

    def filters(self) -> dict[str, Callable[[Json], bool]]:
        """Returns a filter for each kind of event. A filter notes the event, and returns whether to parse it.

        The bot's own messages are not parsed, and nor is talk where no game is, which is most of what a large bot
        hears.
        """
        return {
            "MESSAGE_CREATE": self._created,
            "MESSAGE_UPDATE": self._edited,
            "MESSAGE_DELETE": self._deleted,
            "MESSAGE_DELETE_BULK": self._deleted,
        }

    def _created(self, data: Json) -> bool:
        channel_id, message_id = int(data["channel_id"]), int(data["id"])
        self._heard(int(data.get("guild_id") or 0), time_of(message_id))
        if not data.get("flags", 0) & _EPHEMERAL:
            self._newest[channel_id] = max(message_id, self.newest(channel_id))
        # A DM may be for a game that is elsewhere, and a blank message may show that the intent is lost.
        is_wanted = channel_id in self.watched or self.has_a_game(channel_id)
        is_talk = data.get("guild_id") and data.get("content") and not is_wanted
        return not is_talk and not self._is_own(data)

    def _edited(self, data: Json) -> bool:
        if edited := data.get("edited_timestamp"):
            self._heard(int(data.get("guild_id") or 0), round(datetime.fromisoformat(edited).timestamp() * 1000))
        return not self._is_own(data)

    def _deleted(self, data: Json) -> bool:
        for message_id in data["ids"] if "ids" in data else [data["id"]]:
            for listener in self.on_delete:
                listener(int(data["channel_id"]), int(message_id))
        return True

    def _is_own(self, data: Json) -> bool:
        user = self._client.user
        return user is not None and int(data.get("author", {}).get("id", 0)) == user.id


def is_granted(flags: discord.ApplicationFlags) -> bool:
    return flags.gateway_message_content or flags.gateway_message_content_limited


class MessageIntent:
    """Notices when Discord withdraws the Message Content intent, which lets the bot read what people type."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._asked_at = -math.inf
        self.lost = asyncio.Event()
        """This is set when Discord turns out to have withdrawn the intent from a running session."""
        self.withdrawn = False
        """This is true if the bot runs without the intent although its operator asked for it."""

    async def check_if_blank(self, message: discord.Message) -> None:
        """Checks that the bot still has the intent when a message arrives blank, since nobody can send such a message.

        When it withdraws the intent, Discord may leave the session open and empty its messages.
        """
        shown = message.content or message.attachments or message.embeds or message.stickers or message.poll
        if shown or message.message_snapshots or message.author.bot or message.is_system():
            return
        now = asyncio.get_running_loop().time()
        if self._client.intents.message_content and now - self._asked_at >= _CHECK_INTENT_EVERY_SECONDS:
            self._asked_at = now
            with if_possible():
                if not is_granted((await self._client.application_info()).flags):
                    self.lost.set()
