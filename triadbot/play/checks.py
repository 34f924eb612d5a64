"""What an admin can do about a suspected cheat: look at their runs, strike one, or exclude them."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.errors import PlayerError
from triadbot.game.daily import oldest_open
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.store import checks, people, scoreboards
from triadbot.store import games as stored
from triadbot.store.checks import Act, Check, InspectedRun, RankedRun
from triadbot.store.database import Database
from triadbot.store.records import Player


@dataclass(frozen=True, slots=True)
class Checks:
    db: Database
    clock: Clock
    games: Games

    async def inspect(self, guild_id: int, admin_id: int, user_id: int) -> tuple[list[InspectedRun], list[Check]]:
        """A person's last ranked runs in a server, and the checks that were made on them before this one."""
        runs = await self.db.read_long(checks.last_runs, guild_id, user_id)
        earlier = await self.db.read(checks.last_checks, guild_id, user_id)
        if runs:
            await self.db.write(checks.record, guild_id, user_id, Check(Act.INSPECTED, admin_id, self.clock.now()))
        return runs, earlier

    async def strike(self, guild_id: int, admin_id: int, game_id: int, *, struck: bool) -> tuple[RankedRun, bool]:
        """Returns the run, and whether anything changed."""
        if not (run := await self.db.read(checks.ranked_run, guild_id, game_id)):
            raise PlayerError(await self._why_not(guild_id, game_id))
        check = Check(Act.STRUCK if struck else Act.RESTORED, admin_id, self.clock.now(), game_id)
        changed = await self.db.write(checks.strike, guild_id, run, check)
        return run, changed

    async def exclude(self, guild_id: int, player: Player, *, excluded: bool) -> None:
        await self.db.write(people.set_excluded, guild_id, player, excluded)
        await self.db.write(scoreboards.outdate_recent, guild_id, oldest_open(self.clock.now()))
        await self.games.refresh_all(player.user_id or 0)

    async def _why_not(self, guild_id: int, game_id: int) -> str:
        record = await self.db.read(stored.load, game_id)
        if record and record.place.guild_id == guild_id and record.format.is_match:
            return tr("Game {game} is a match. `/referee void` cancels a match and its result.", game=game_id)
        if record and record.place.guild_id == guild_id and record.format.is_open:
            return tr("Game {game} has many players' results. `/setup exclude` takes one player out.", game=game_id)
        return tr(
            "Game {game} is not a ranked run in this server. `/setup inspect` lists a player's runs by number.",
            game=game_id,
        )
