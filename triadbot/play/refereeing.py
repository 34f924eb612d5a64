"""Which game a referee means, and their rulings on it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress

from triadbot.errors import PlayerError
from triadbot.features.matches import queries
from triadbot.features.matches.opening import check_seats
from triadbot.features.matches.queries import ListedGame
from triadbot.game.actions import DAY, Action, Kind, Refusal, RefusedError
from triadbot.game.formats.format import AnyFormat
from triadbot.language import tr
from triadbot.play.display import Reply
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import Place, Player

MOST_OFFERED = 25
_OFFERED_FOR = 30 * DAY
_LOOKED_AT = 200
_LARGEST_ID = 2**63 - 1


class Refereeing:
    def __init__(self, db: Database, games: Games, check_ruling: Callable[[LiveGame], Awaitable[None]]) -> None:
        """`check_ruling` raises PlayerError if another feature forbids a ruling on a game."""
        self._db, self._games = db, games
        self._check_ruling = check_ruling

    async def numbered(self, guild_id: int, game_id: int) -> LiveGame | None:
        """A game of this server that is not someone's own."""
        game = await self._games.fetch(game_id) if 0 < game_id <= _LARGEST_ID else None
        return game if game and game.record.place.guild_id == guild_id and not game.format.is_solo else None

    async def meant(
        self, place: Place, player_id: int | None, ruling: Action | None, now: int, puzzle: LiveGame | None = None
    ) -> list[LiveGame]:
        """The matches here that a ruling could apply to, newest first. If there is none, the newest match here.

        The channel's `puzzle` is taken as one of them.
        """
        listed = await self._db.read(queries.in_channel, place, player_id, MOST_OFFERED)
        live = (game for game in self._games.live.in_channel(place.channel_id) if game.format.is_match)
        ids = {game.id for game in live if not player_id or game.record.seat_of(player_id) is not None}
        ids |= {each.id for each in listed if now - (each.ended_at or now) <= DAY}
        if puzzle and (not puzzle.state.ending or now - puzzle.record.lines[-1].entry.action.at <= DAY):
            ids.add(puzzle.id)
        recent = await self._fetch(sorted(ids, reverse=True))
        fitting = [game for game in recent if not ruling or _allows(game, ruling)]
        newest = sorted([each.id for each in listed[:1]] + ([puzzle.id] if puzzle else []))[-1:]
        return fitting[:MOST_OFFERED] or recent[:1] or await self._fetch(newest)

    async def offered(self, place: Place, now: int, also: AnyFormat | None) -> list[ListedGame]:
        """For autocomplete: this channel's matches and games of `also`, and then the rest of the server's."""
        here = await self._db.read(queries.in_channel, place, None, MOST_OFFERED, also)
        elsewhere = await self._db.read(queries.in_server, place.guild_id, now - _OFFERED_FOR, _LOOKED_AT, also)
        return list(dict.fromkeys([*here, *elsewhere]))

    async def rule(
        self, game: LiveGame, ruling: Action, referee: Player, source_id: int, reply: Reply | None
    ) -> Refusal | None:
        await self._check_ruling(game)
        if _allows(game, ruling):
            if ruling.kind is Kind.REPLAY and game.state.ending:
                check_seats(self._games.live, game.record.place, game.record.players)
            await self._db.write(people.remember_name, game.record.place.guild_id, referee)
        request = Request([ruling], source_id=source_id, reply=reply, referee_id=referee.user_id)
        return (await self._games.act(game, request)).refusal

    async def referees(self, game: LiveGame) -> dict[int, str]:
        """The names of those who opened it or ruled on it, by id."""
        ids = {line.referee_id for line in game.record.lines if line.referee_id}
        return await self._db.read(people.names_of, game.record.place.guild_id, ids)

    async def _fetch(self, ids: list[int]) -> list[LiveGame]:
        return [game for game_id in ids if (game := await self._games.fetch(game_id))]


def check_impartial(game: LiveGame, referee_id: int) -> None:
    if game.record.seat_of(referee_id) is not None:
        raise PlayerError(
            tr("You can't referee a match that you play in.")
            if game.format.is_match
            else tr("You can't referee a puzzle that you have entered.")
        )


def _allows(game: LiveGame, ruling: Action) -> bool:
    with suppress(RefusedError):
        game.state.apply(ruling)
        return True
    return False
