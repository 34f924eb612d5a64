"""Shows a finished Daily to a server, on its scoreboard or as a post of its own.

Results that are waiting for the same channel are joined into one message. The caller waits until Discord has taken its
result, so that the result is sent again after a failure or a crash.
"""

from __future__ import annotations

import asyncio
from collections import deque
from dataclasses import dataclass, field, replace

from triadbot.chat.destinations import Channel
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import MOST_CHARACTERS, Post
from triadbot.chat.presenter import Scene
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.daily import attempts, scoreboard_queries, standings
from triadbot.features.daily.presenter import private_result, public_result
from triadbot.features.daily.scoreboards import is_hidden
from triadbot.features.daily.tables import ResultsShown, settings_of
from triadbot.game.actions import SECOND, Ending
from triadbot.language import tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Urgency, with_urgency
from triadbot.store import once
from triadbot.store.records import NO_SERVER

# A channel takes about five messages in five seconds, and its games need some of them.
_MOST_MESSAGES, _WITHIN = 3, 6 * SECOND


@dataclass(slots=True)
class _Queue:
    """The results that wait to be posted in one channel, by game id, and the times of its latest posts."""

    waiting: dict[int, Post] = field(default_factory=dict)
    sent_at: deque[int] = field(default_factory=lambda: deque([0] * _MOST_MESSAGES, _MOST_MESSAGES))
    sending: asyncio.Task[None] | None = None


class DailyResults:
    def __init__(self, parts: Parts) -> None:
        self._client, self._db, self._clock = parts.client, parts.db, parts.clock
        self._languages, self._sender, self._destinations = parts.languages, parts.sender, parts.destinations
        self._queues: dict[int, _Queue] = {}

    async def hear(self, game: LiveGame) -> None:
        """Queues a scoreboard update in each server where a Daily that has just ended counts.

        The result is also posted where it was played out, if that server wants a post for each result.
        """
        day, place = game.record.day, game.record.place
        if day is None or (user_id := game.record.players[0].user_id) is None:
            return
        finished = game.state.ending is Ending.PLAYED_OUT
        for guild_id in await self._db.read(attempts.servers_of, day, user_id):
            if await self._db.read(standings.counts_in, guild_id, day, user_id):
                channel_id = place.channel_id if finished and guild_id == place.guild_id else None
                await self._note(guild_id, day, channel_id)
                if channel_id:
                    await self._announce(game, guild_id, channel_id)

    async def show_again(self, game: LiveGame, interaction: Interaction) -> None:
        await interaction.say(await private_result(Scene(self._db, self._clock, game.record, interaction.place)))

    async def share(self, game: LiveGame, interaction: Interaction) -> None:
        """Makes a finished Daily count in the server where its player shares it, and posts the result in that channel.

        Nothing is posted if the server has switched results off.
        """
        place, day = interaction.place, game.record.day or 0
        if place.guild_id == NO_SERVER:
            raise PlayerError(tr("A result can be shared only in a server that I am in."))
        await self._db.write(attempts.share, place.guild_id, day, interaction.player)
        if not await self._db.read(standings.counts_in, place.guild_id, day, interaction.user_id):
            raise PlayerError(tr("An admin has taken that result out of this server's rankings, so I can't post it."))
        await self._note(place.guild_id, day, place.channel_id)
        if (await self._db.read(settings_of, place.guild_id)).results is ResultsShown.OFF:
            await interaction.say(tr("It counts in this server's rankings. This server has results switched off."))
            return
        key = _key(game.id, place.channel_id)
        with self._languages.in_channel(place.guild_id):
            post = await public_result(Scene(self._db, self._clock, game.record, place), interaction.player.name)
        if not await self._db.write(once.claim, key, interaction.at):
            raise PlayerError(tr("You have shared that result here already."))
        try:
            await self._sender.send(place.channel_id, post, key, interaction)
        except (GoneError, UndeliveredError):
            await self._db.write(once.give_back, key)
            raise

    async def _note(self, guild_id: int, day: int, channel_id: int | None) -> None:
        """Queues an update of a server's scoreboard, and offers `channel_id` as its channel if it has none yet."""
        # The first channel offered is kept, so offering a hidden channel would shut out a later public channel.
        channel = self._client.get_channel(channel_id or 0)
        hidden = isinstance(channel, Channel) and is_hidden(channel)
        await self._db.write(scoreboard_queries.note_result, guild_id, day, None if hidden else channel_id)

    async def _announce(self, game: LiveGame, guild_id: int, played_in: int) -> None:
        """Posts a result as a message of its own, if the server has chosen a post for each result."""
        settings = await self._db.read(settings_of, guild_id)
        if settings.results is not ResultsShown.EACH:
            return
        channel_id = await self._destinations.first_open(guild_id, settings.channel_id, played_in)
        if not channel_id or await self._db.read(once.is_claimed, _key(game.id, channel_id)):
            return
        await game.told()
        record = game.record
        with self._languages.in_channel(guild_id), with_urgency(Urgency.AGENDA):
            post = await public_result(Scene(self._db, self._clock, record, record.place), record.players[0].name)
            await self._send_in_turn(channel_id, game.id, post)
        await self._db.write(once.claim, _key(game.id, channel_id), self._clock.now())

    async def _send_in_turn(self, channel_id: int, game_id: int, post: Post) -> None:
        """Queues a result for a channel, and returns once it has been sent, alone or together with others."""
        since = self._clock.now() - _WITHIN
        self._queues = {key: each for key, each in self._queues.items() if each.waiting or each.sent_at[-1] > since}
        queue = self._queues.setdefault(channel_id, _Queue())
        queue.waiting[game_id] = post
        try:
            while game_id in queue.waiting:
                if not queue.sending or queue.sending.done():
                    queue.sending = asyncio.create_task(self._send_some(channel_id, queue))
                await queue.sending
        finally:
            queue.waiting.pop(game_id, None)

    async def _send_some(self, channel_id: int, queue: _Queue) -> None:
        """Waits until the channel may get another post, then sends as many queued results as fit in one message."""
        await asyncio.sleep(max(0, queue.sent_at[0] + _WITHIN - self._clock.now()) / SECOND)
        (first, post), *rest = queue.waiting.items()
        sent = [first]
        for game_id, each in rest:
            if len(post.text) + len(each.text) < MOST_CHARACTERS:
                post = replace(post, text=lines(post.text, each.text))
                sent.append(game_id)
        queue.sent_at.append(self._clock.now())
        await self._sender.send(channel_id, post, f"results {sent}")
        for game_id in sent:
            queue.waiting.pop(game_id, None)


def _key(game_id: int, channel_id: int) -> str:
    return f"share:{game_id}:{channel_id}"
