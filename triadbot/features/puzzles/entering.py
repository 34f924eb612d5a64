"""Posts a host's puzzle, finds a puzzle from outside its channel, and decides who may answer a puzzle."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from triadbot.chat.failures import reaching_discord
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import can_see, channel_in
from triadbot.errors import PlayerError
from triadbot.features.puzzles import queries
from triadbot.game.actions import Kind
from triadbot.game.cards import Deck
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.state import Hosting, Rules
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.display import GoneError
from triadbot.play.games import Games
from triadbot.play.limits import TOO_MANY_SEARCHES, Allowance
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.tasks import Clock, Locks
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER, Place, Player, Record

MOST_LOOKED_AT = 10
"""When someone answers from outside a puzzle's channel, at most this many open puzzles are considered.

Checking that the person can see a puzzle costs a request to Discord.
"""
SEARCHES_A_MINUTE = 20


def hosting_of(record: Record) -> Hosting | None:
    """Returns the title and required role that a host gave this puzzle, or None if it is not a host's puzzle.

    It reads only the log's first line, without replaying the game.
    """
    hosting: Hosting | None = record.format.begin(record.rules, record.lines[0].entry.action).hosting
    return hosting


class Puzzles:
    def __init__(self, db: Database, clock: Clock, games: Games, lobby: Lobby) -> None:
        self._db, self._games, self._lobby = db, games, lobby
        self.saving = Locks()
        """This holds a lock for each person, so that their answers are stored in the order that they were sent."""
        self.searches = Allowance(clock, SEARCHES_A_MINUTE, TOO_MANY_SEARCHES)

    async def host(self, host: Player, rules: Rules, grids: Sequence[Grid], deck: Deck, place: Place) -> LiveGame:
        """Posts a host's puzzle, and first closes any puzzle in that channel which no host set.

        With no `grids`, it deals three.
        """
        lobby, host_id = self._lobby, host.user_id or 0
        async with lobby.starting[place]:
            lobby.new_games.spend(host_id)
            here = self._games.live.in_channel(place.channel_id, PUZZLE)
            if any(game.state.hosting for game in here):
                raise PlayerError(tr("A host's puzzle is open here. End it first, with `/referee close` or `void`."))
            lobby.check_room(place.guild_id, [])
            for game in here:
                await self._games.order(game, Kind.CLOSE)
                await game.told()
            record = lobby.new_record(PUZZLE, rules, place, [], tuple(grids) or PUZZLE.deal(deck, lobby.rng))
            record.lines = [replace(line, referee_id=host_id) for line in record.lines]
            link = partial(queries.note_host, host=host, guild_id=place.guild_id)
            return await self._games.start(record, None, link=link)

    def open_in(self, place: Place) -> LiveGame | None:
        return next(iter(self._games.live.in_channel(place.channel_id, PUZZLE)), None)

    async def numbered(self, game_id: int) -> LiveGame | None:
        """Returns the puzzle with this game number, including any answers that another process has stored."""
        game = await self._games.fetch(game_id)
        if not game or game.format is not PUZZLE:
            return None
        if await self._db.read(queries.log_length, game.id) > len(game.record.lines):
            await self._games.refresh(game)
        return game

    async def check_entrant(self, interaction: Interaction, record: Record) -> None:
        """Raises PlayerError unless the person can see the puzzle, has any role that it needs, and is not its host."""
        is_here = record.place.channel_id == interaction.place.channel_id
        person = interaction.raw.user if is_here else await _onlooker(interaction, record)
        if not person:
            raise no_puzzle(interaction)
        if not (hosting := hosting_of(record)):
            return
        if await self._db.read(queries.host_of, record.id) == person.id:
            raise NotOpenError(tr("You set this puzzle and have seen its answers, so you can't enter it."))
        if hosting.role_id and not (isinstance(person, discord.Member) and person.get_role(hosting.role_id)):
            # Discord can show a role's name only in the role's own server.
            if interaction.place.guild_id != record.place.guild_id:
                raise NotOpenError(tr("That puzzle is only for holders of the role that its post names."))
            raise NotOpenError(tr("This puzzle is only for holders of {role}.", role=f"<@&{hosting.role_id}>"))

    async def open_to(self, interaction: Interaction) -> list[Record]:
        """Returns the puzzles in other channels that the person may answer, or raises PlayerError to say why not."""
        guild_id, user_id = interaction.place.guild_id, interaction.user_id
        near = await self._db.read_long(queries.likeliest_open, guild_id, user_id, MOST_LOOKED_AT)
        refusals = await asyncio.gather(*(self._refusal(interaction, record) for record in near))
        if allowed := [record for record, refusal in zip(near, refusals, strict=True) if not refusal]:
            return allowed
        raise next((each for each in refusals if isinstance(each, NotOpenError)), no_puzzle(interaction))

    async def _refusal(self, interaction: Interaction, record: Record) -> PlayerError | None:
        try:
            await self.check_entrant(interaction, record)
        except PlayerError as refusal:
            return refusal
        return None

    async def hear_ending(self, game: LiveGame) -> None:
        if game.state.hosting:
            await self._db.write(queries.forget_host, game.id)


class NotOpenError(PlayerError):
    """The person can see the puzzle, but may not enter it."""


def no_puzzle(interaction: Interaction) -> PlayerError:
    if interaction.place.guild_id == NO_SERVER:
        return PlayerError(
            tr("I found no puzzle that is open to you. Press **Answer** on its post, or start one with `/puzzle`.")
        )
    return PlayerError(tr("I found no puzzle that is open to you in this server. Post one with `/puzzle`."))


async def _onlooker(interaction: Interaction, record: Record) -> discord.Member | None:
    """Returns the person as a member of the puzzle's server, or None unless they can see its channel."""
    raw, place = interaction.raw, record.place
    if place.guild_id == NO_SERVER or interaction.place.guild_id not in (NO_SERVER, place.guild_id):
        return None
    with suppress(GoneError), reaching_discord():
        # The server may belong to another process, and then it is not in this process's cache.
        guild = raw.client.get_guild(place.guild_id) or await raw.client.fetch_guild(place.guild_id)
        is_member = isinstance(raw.user, discord.Member) and interaction.place.guild_id == guild.id
        member = raw.user if is_member else await guild.fetch_member(interaction.user_id)
        channel = await channel_in(guild, place.channel_id)
        if isinstance(member, discord.Member) and await can_see(channel, member):
            return member
    return None
