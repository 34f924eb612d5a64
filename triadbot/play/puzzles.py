"""Puzzles: a host's own, and finding one from outside its channel."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.state import Hosting, Rules
from triadbot.game.grid import Grid
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.limits import TOO_MANY_SEARCHES, PerMinute
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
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
    def __init__(self, format_: AnyFormat, db: Database, clock: Clock, games: Games, lobby: Lobby) -> None:
        self._format, self._db, self._games, self._lobby = format_, db, games, lobby
        self.searches = PerMinute(clock, SEARCHES_A_MINUTE, TOO_MANY_SEARCHES)
        games.endings.listen(self._hear_ending)

    async def host(self, host: Player, rules: Rules, grids: Sequence[Grid], place: Place) -> LiveGame:
        """With no grids, it deals the usual ones."""
        host_id, grids = host.user_id or 0, grids or self._format.deal(self._format.deck, self._lobby.rng)
        link = partial(puzzles.note_host, guild_id=place.guild_id, host=host)
        return await self._lobby.hosted_game(self._format, rules, tuple(grids), place, host_id, link)

    async def is_host(self, game_id: int, user_id: int) -> bool:
        return await self._db.read(puzzles.host_of, game_id) == user_id

    def open_in(self, place: Place) -> LiveGame | None:
        return next(iter(self._games.live.in_channel(place.channel_id, self._format)), None)

    async def newest_in(self, place: Place) -> LiveGame | None:
        """A channel's open puzzle, or else its last."""
        game_id = await self._db.read(puzzles.newest_in, self._format, place)
        return await self.numbered(game_id) if game_id else None

    async def numbered(self, game_id: int) -> LiveGame | None:
        """With all its answers: those sent from a DM may have been stored by another process."""
        game = await self._games.fetch(game_id)
        if not game or game.format is not self._format:
            return None
        if await self._db.read(puzzles.lines_of, game.id) > len(game.record.lines):
            await self._games.refresh(game)
        return game

    async def near(self, place: Place, user_id: int) -> list[Record]:
        """The open puzzles that someone might mean from here: this server's, or outside a server any server's."""
        return await self._db.read_long(puzzles.likeliest_open, self._format, place.guild_id, user_id, MOST_LOOKED_AT)

    async def _hear_ending(self, game: LiveGame) -> None:
        if game.state.hosting:
            await self._db.write(puzzles.forget_host, game.id)
