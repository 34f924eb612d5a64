"""Works out which Daily is today's, and starts a person's one attempt at it or shows it to them again."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from triadbot.chat.words import stamp
from triadbot.errors import PlayerError
from triadbot.features.daily import attempts
from triadbot.game.daily import closes, day_at, oldest_open
from triadbot.game.formats.solo import DAILY
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.display import Reply
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.settings import Calendars
from triadbot.store.database import Database
from triadbot.store.engines import ConflictError
from triadbot.store.records import Place, Player


@dataclass(frozen=True, slots=True)
class DailyRuns:
    db: Database
    games: Games
    lobby: Lobby

    async def play(self, player: Player, place: Place, reply: Reply, today: int) -> LiveGame | None:
        """Starts a person's Daily, or shows their unfinished run again. In both cases it returns None.

        If they have already finished today's Daily, it shows nothing and returns that game.
        """
        user_id = player.user_id or 0
        async with self.lobby.starting[user_id]:
            attempt = await self.db.read(attempts.attempt, user_id, today)
            if not attempt:
                # If another process started the run first, that run is shown instead.
                with suppress(ConflictError):
                    await self._start(player, place, reply, today)
                    return None
                attempt = await self.db.read(attempts.attempt, user_id, today)
            game = await self.games.fetch(attempt.game_id) if attempt and attempt.game_id else None
            if not game:
                raise PlayerError(tr("You have used today's attempt. There is a new Daily tomorrow."))
            await self.games.refresh(game)
            if game.state.ending:
                return game
            await self.show(game, player, place, reply)
            return None

    async def is_newcomer(self, user_id: int) -> bool:
        return await self.db.read(attempts.is_newcomer, user_id)

    async def closed_grid(self, day: int, today: int, now: int) -> Grid:
        """Returns the grid of a Daily that has closed everywhere. Raises PlayerError if that Daily is not over yet."""
        if day > today:
            raise PlayerError(tr("Daily #{number} has not begun. Today's is #{today}.", number=day, today=today))
        if day >= oldest_open(now):
            raise PlayerError(
                tr(
                    "Daily #{number} is still open in other time zones. You can play it {when}.",
                    number=day,
                    when=stamp(closes(day)),
                )
            )
        if not await self.db.read(attempts.is_over, day, oldest_open(now)):
            raise PlayerError(tr("Someone is still finishing Daily #{number}. Try again a little later.", number=day))
        return await self.grid_of(day)

    async def show(self, game: LiveGame, player: Player, place: Place, reply: Reply) -> None:
        await self.db.write(attempts.show_in, game.record, place, player)
        await self.games.refresh(game)
        self.games.show(game, reply, place)

    async def grid_of(self, day: int) -> Grid:
        """Returns a day's grid, which is dealt the first time that it is asked for."""
        grid = await self.db.read(attempts.grid_of, day)
        return grid or await self.db.write(attempts.keep_grid, day, DAILY.deal(DAILY.deck, self.lobby.rng)[0])

    async def _start(self, player: Player, place: Place, reply: Reply, day: int) -> None:
        self.lobby.new_games.spend(player.user_id or 0)
        record = self.lobby.new_record(DAILY, DAILY.usual, place, [player], (await self.grid_of(day),))
        use_attempt = partial(attempts.begin, day=day, player=player, guild_id=place.guild_id)
        await self.games.start(replace(record, day=day), reply, link=use_attempt)


async def todays_number(calendars: Calendars, user_id: int, guild_id: int, now: int) -> int:
    return day_at(now, await calendars.zone_of_days(user_id, guild_id))
