"""Starts games of every format, within the limits."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.cards import Deck
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.solo import DAILY, FROM_A_CODE, PRACTICE
from triadbot.game.formats.state import Rules
from triadbot.game.grid import Grid
from triadbot.language import spoken, tr
from triadbot.play.clock import Clock
from triadbot.play.display import Reply
from triadbot.play.games import Games
from triadbot.play.languages import Languages
from triadbot.play.limits import (
    LIVE_GAMES_A_PERSON,
    LIVE_GAMES_A_SERVER,
    NEW_GAMES_A_MINUTE,
    TOO_MANY_GAMES,
    LimitError,
    PerMinute,
)
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Locks
from triadbot.store import dailies, people, schedules
from triadbot.store import games as stored
from triadbot.store.database import ConflictError, Database
from triadbot.store.games import Link
from triadbot.store.records import NO_SERVER, Line, Place, Player, Record
from triadbot.store.schedules import Claim


class Lobby:
    def __init__(self, db: Database, games: Games, clock: Clock, languages: Languages, rng: Random) -> None:
        self._db, self._games, self._clock, self.rng = db, games, clock, rng
        self._languages = languages
        self.new_games = PerMinute(clock, NEW_GAMES_A_MINUTE, TOO_MANY_GAMES)
        self._starting = Locks()
        """By person or by channel, so that two requests at once start one game."""

    async def practice(
        self, user_id: int, player: Player, place: Place, deck: Deck, reply: Reply, grid: Grid | None = None
    ) -> None:
        """`grid` comes from a code, and makes the run unranked."""
        async with self._starting[user_id]:
            self.new_games.spend(user_id)
            last = self._games.live.of_person(user_id, PRACTICE)
            if not last:
                self.check_room(place.guild_id, [user_id])
            for game in last:
                await self._games.order(game, Kind.ABANDON)
            rules = FROM_A_CODE if grid else PRACTICE.usual
            grids = (grid,) if grid else PRACTICE.deal(deck, self.rng)
            await self._games.start(self._record(PRACTICE, rules, place, [player], grids), reply)

    async def daily(self, user_id: int, player: Player, place: Place, reply: Reply, today: int) -> LiveGame | None:
        """Shows a person their run in play, or starts today's. If today's is over, returns it instead."""
        async with self._starting[user_id]:
            attempt = await self._db.read(dailies.attempt, user_id, today)
            if not attempt:
                self.new_games.spend(user_id)
                record = self._record(DAILY, DAILY.usual, place, [player], (await self.daily_grid(today),))
                record.day = today
                # If another process began it first, that run is the one to show.
                with suppress(ConflictError):
                    await self._games.start(record, reply)
                    return None
                attempt = await self._db.read(dailies.attempt, user_id, today)
            game = await self._games.fetch(attempt.game_id) if attempt and attempt.game_id else None
            if not game:
                raise PlayerError(tr("You have used today's attempt. There is a new Daily tomorrow."))
            await self._games.refresh(game)
            if game.state.ending:
                return game
            await self.show_daily(game, player, place, reply)
            return None

    async def show_daily(self, game: LiveGame, player: Player, place: Place, reply: Reply) -> None:
        await self._db.write(stored.show_daily_in, game.record, place, player)
        await self._games.refresh(game)
        self._games.show(game, reply, place)

    async def daily_in_play(self, user_id: int) -> LiveGame | None:
        """A person's unfinished Daily, through whichever process it was begun."""
        attempt = await self._db.read(dailies.attempt, user_id)
        return await self._games.fetch(attempt.game_id) if attempt and attempt.game_id else None

    async def daily_grid(self, day: int) -> Grid:
        grid = await self._db.read(dailies.grid_of, day)
        return grid or await self._db.write(dailies.keep_grid, day, DAILY.deal(DAILY.deck, self.rng)[0])

    async def open_game(self, format_: AnyFormat, user_id: int, place: Place, deck: Deck, reply: Reply) -> None:
        """Posts a hunt or a puzzle, or shows the one that the channel has."""
        async with self._starting[place]:
            self.new_games.spend(user_id)
            marks = await self._db.read(people.is_colourblind, user_id)
            if game := next(iter(self._games.live.in_channel(place.channel_id, format_)), None):
                game.marks_asked |= marks
                self._games.show(game, reply)
                return
            self.check_room(place.guild_id, [])
            await self._games.start(self._open_record(format_, place, deck, scheduled=False), reply, marks=marks)

    async def scheduled_game(self, post: Claim, place: Place) -> LiveGame:
        async with self._starting[place]:
            record = self._open_record(post.post, place, Deck.CLASSIC, scheduled=True)
            return await self._games.start(record, None, link=lambda db, id_: schedules.amend(db, post, game_id=id_))

    async def hosted_game(
        self, format_: AnyFormat, rules: Rules, grids: tuple[Grid, ...], place: Place, host_id: int, link: Link
    ) -> LiveGame:
        """A host's puzzle. It takes the place of the channel's, unless that is a host's too."""
        async with self._starting[place]:
            self.new_games.spend(host_id)
            here = self._games.live.in_channel(place.channel_id, format_)
            if any(game.state.hosting for game in here):
                raise PlayerError(tr("A host's puzzle is open here. End it first, with `/referee close` or `void`."))
            self.check_room(place.guild_id, [])
            for game in here:
                await self._games.order(game, Kind.CLOSE)
                await game.told()
            record = self._record(format_, rules, place, [], grids)
            record.lines = [replace(line, referee_id=host_id) for line in record.lines]
            return await self._games.start(record, None, link=link)

    def check_room(self, guild_id: int, user_ids: Sequence[int]) -> None:
        """Raises LimitError if a server, or one of these people, has too many games going."""
        if guild_id != NO_SERVER and self._games.live.count_in_server(guild_id) >= LIVE_GAMES_A_SERVER:
            raise LimitError(
                tr(
                    "This server has {limit} games going, which is the limit. Try again soon.",
                    limit=LIVE_GAMES_A_SERVER,
                )
            )
        for user_id in user_ids:
            if len(self._games.live.of_person(user_id)) >= LIVE_GAMES_A_PERSON:
                raise LimitError(
                    tr(
                        "{player} has {limit} games going, which is the limit. One must end first.",
                        player=f"<@{user_id}>",
                        limit=LIVE_GAMES_A_PERSON,
                    )
                )

    def _open_record(self, format_: AnyFormat, place: Place, deck: Deck, *, scheduled: bool) -> Record:
        rules = replace(format_.usual, scheduled=True) if scheduled else format_.usual
        return self._record(format_, rules, place, [], format_.deal(deck, self.rng))

    def _record(
        self, format_: AnyFormat, rules: Rules, place: Place, players: list[Player], grids: tuple[Grid, ...]
    ) -> Record:
        start = Line(Entry(Action(Kind.START, self._clock.now(), grids=grids)))
        language = spoken() if format_.private else self._languages.of_channel(place.guild_id)
        return Record(format_, rules, place, players, [start], language=language)
