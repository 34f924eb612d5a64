"""Starts games of every format, and enforces the limits on how many a person or a server may have."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.cards import DeckChoice, Look
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.state import Rules
from triadbot.game.grid import Grid
from triadbot.language import spoken, tr
from triadbot.play.display import Reply
from triadbot.play.games import Games
from triadbot.play.limits import (
    LIVE_GAMES_A_PERSON,
    LIVE_GAMES_A_SERVER,
    NEW_GAMES_A_MINUTE,
    TOO_MANY_GAMES,
    Allowance,
    LimitError,
)
from triadbot.play.settings import Languages
from triadbot.play.tasks import Clock, Locks
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER, Line, Place, Player, Record


class Lobby:
    def __init__(self, db: Database, games: Games, clock: Clock, languages: Languages, rng: Random) -> None:
        self._db, self._games, self._clock, self.rng = db, games, clock, rng
        self._languages = languages
        self.new_games = Allowance(clock, NEW_GAMES_A_MINUTE, TOO_MANY_GAMES)
        self.starting = Locks()
        """Hold the lock of the person or the channel while starting a game, so that two requests start only one."""

    async def open_game(self, format_: AnyFormat, user_id: int, place: Place, choice: DeckChoice, reply: Reply) -> None:
        """Starts a game for a whole channel, or shows the game of this format that the channel already has."""
        async with self.starting[place]:
            self.new_games.spend(user_id)
            look = Look(marks=await self._db.read(people.is_colourblind, user_id))
            if game := next(iter(self._games.live.in_channel(place.channel_id, format_)), None):
                self._games.show(game, reply, look=look)
                return
            self.check_room(place.guild_id, [])
            rules = replace(format_.usual, own_deck=choice.own)
            record = self.new_record(format_, rules, place, [], format_.deal(choice.deck, self.rng))
            await self._games.start(record, reply, look=look)

    async def make_way(self, format_: AnyFormat, user_id: int, place: Place) -> None:
        """Abandons any game of this format that a person still has in play, so that they can start a new solo game.

        Raises PlayerError, and abandons nothing, if they are over a limit. Call it with `self.starting` locked for
        them.
        """
        self.new_games.spend(user_id)
        if not (last := self._games.live.of_person(user_id, format_)):
            self.check_room(place.guild_id, [user_id])
        for game in last:
            await self._games.order(game, Kind.ABANDON)

    def check_room(self, guild_id: int, user_ids: Sequence[int]) -> None:
        """Raises LimitError if a server, or one of these people, has too many games going.

        Raises PlayerError if the server has barred one of them.
        """
        if guild_id != NO_SERVER and self._games.live.count_in_server(guild_id) >= LIVE_GAMES_A_SERVER:
            raise LimitError(
                tr(
                    "This server has {limit} games going, which is the limit. Try again soon.",
                    limit=LIVE_GAMES_A_SERVER,
                )
            )
        for user_id in user_ids:
            self._games.bars.check_player(guild_id, user_id)
            if len(self._games.live.of_person(user_id)) >= LIVE_GAMES_A_PERSON:
                raise LimitError(
                    tr(
                        "{player} has {limit} games going, which is the limit. One must end first.",
                        player=f"<@{user_id}>",
                        limit=LIVE_GAMES_A_PERSON,
                    )
                )

    def new_record(
        self, format_: AnyFormat, rules: Rules, place: Place, players: list[Player], grids: tuple[Grid, ...]
    ) -> Record:
        start = Line(Entry(Action(Kind.START, self._clock.now(), grids=grids)))
        language = format_.audience.choose(players=spoken(), channels=self._languages.of_channel(place.guild_id))
        return Record(format_, rules, place, players, [start], language=language)
