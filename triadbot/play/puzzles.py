"""Puzzles: a host's own, and finding one from outside its channel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from triadbot.errors import PlayerError
from triadbot.game.actions import Kind
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.state import Hosting, Rules
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.limits import TOO_MANY_SEARCHES, PerMinute
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.tasks import Locks
from triadbot.store import puzzles
from triadbot.store.database import Database
from triadbot.store.records import Place, Player, Record

MOST_LOOKED_AT = 10
"""Only Discord knows who is in a server, and it takes a request to ask about each."""
SEARCHES_A_MINUTE = 20


def hosting_of(record: Record) -> Hosting | None:
    """It is set at the start, so the answers need not be replayed."""
    hosting: Hosting | None = record.format.begin(record.rules, record.lines[0].entry.action).hosting
    return hosting


class Puzzles:
    def __init__(self, db: Database, clock: Clock, games: Games, lobby: Lobby) -> None:
        self._db, self._games, self._lobby = db, games, lobby
        self.saving = Locks()
        """By person, so that one answer is stored before the next is compared with it."""
        self.searches = PerMinute(clock, SEARCHES_A_MINUTE, TOO_MANY_SEARCHES)

    async def host(self, host: Player, rules: Rules, grids: Sequence[Grid], place: Place) -> LiveGame:
        """Posts a host's puzzle in place of a member's. With no grids, it deals the usual ones."""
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
            record = lobby.new_record(PUZZLE, rules, place, [], tuple(grids) or PUZZLE.deal(PUZZLE.deck, lobby.rng))
            record.lines = [replace(line, referee_id=host_id) for line in record.lines]
            link = partial(puzzles.note_host, host=host, guild_id=place.guild_id)
            return await self._games.start(record, None, link=link)

    async def is_host(self, game_id: int, user_id: int) -> bool:
        return await self._db.read(puzzles.host_of, game_id) == user_id

    def open_in(self, place: Place) -> LiveGame | None:
        return next(iter(self._games.live.in_channel(place.channel_id, PUZZLE)), None)

    async def newest_in(self, place: Place) -> LiveGame | None:
        """A channel's open puzzle, or else its last."""
        game_id = await self._db.read(puzzles.newest_in, PUZZLE, place)
        return await self.numbered(game_id) if game_id else None

    async def numbered(self, game_id: int) -> LiveGame | None:
        """With all its answers: those sent from a DM may have been stored by another process."""
        game = await self._games.fetch(game_id)
        if not game or game.format is not PUZZLE:
            return None
        if await self._db.read(puzzles.lines_of, game.id) > len(game.record.lines):
            await self._games.refresh(game)
        return game

    async def near(self, place: Place, user_id: int) -> list[Record]:
        """The open puzzles that someone might mean from here: this server's, or outside a server any server's."""
        return await self._db.read_long(puzzles.likeliest_open, PUZZLE, place.guild_id, user_id, MOST_LOOKED_AT)

    async def hear_ending(self, game: LiveGame) -> None:
        if game.state.hosting:
            await self._db.write(puzzles.forget_host, game.id)
