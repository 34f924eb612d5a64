"""Opening a match from its terms. A challenge, a referee, an appointment and a tournament all come through here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Protocol

from triadbot.errors import PlayerError
from triadbot.features.matches import queries
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.formats.terms import Terms
from triadbot.language import speaking, spoken, tr
from triadbot.play.clock import Clock
from triadbot.play.display import Reply
from triadbot.play.games import Games
from triadbot.play.live import Index, LiveGame
from triadbot.play.settings import Languages
from triadbot.play.tasks import Locks
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.games import Link
from triadbot.store.records import Line, Place, Player, Record


@dataclass(frozen=True, slots=True)
class Fixture:
    """A match as it is announced."""

    terms: Terms
    players: Sequence[Player]
    referee: Player | None = None
    starts_at: int | None = None
    """Set while its time has not come."""


@dataclass(frozen=True, slots=True)
class Venue:
    place: Place
    private: bool = False
    first_post_id: int | None = None
    """Set where the match has been announced already, as a forum demands."""
    slowmode: int = 0
    """In seconds."""


class NoVenueError(PlayerError):
    """A match has no place that both players can use and that is as private as the server asks. The text says why."""


class Venues(Protocol):
    """`asked` is the command or the press that is waiting, if one is."""

    async def open(self, fixture: Fixture, place: Place, asked: Reply | None) -> Venue:
        """A thread, a forum post, or `place` itself.

        Raises GoneError or NoVenueError, and UndeliveredError or another PlayerError if it may work later.
        """

    def opening(self, fixture: Fixture, venue: Venue, asked: Reply | None) -> Reply:
        """What the game's first message is made from."""

    async def show_standing(self, game: LiveGame, channel_id: int, message_id: int) -> None:
        """Edits the message that points to a match, so that it tells the result or that play goes on."""


class Matches:
    def __init__(
        self, db: Database, clock: Clock, games: Games, venues: Venues, languages: Languages, rng: Random
    ) -> None:
        self._db, self._clock, self._games, self._venues = db, clock, games, venues
        self._languages, self._rng = languages, rng
        self._starting = Locks()

    async def open(
        self,
        terms: Terms,
        players: Sequence[Player],
        place: Place,
        *,
        referee: Player | None = None,
        asked: Reply | None = None,
        venue: Venue | None = None,
        link: Link | None = None,
    ) -> LiveGame:
        """Stores and announces a match. No limit refuses it: check those before.

        Raises as `Venues.open` does, or PlayerError if it is played in place and a player has another match there.
        """
        fixture = await self._fixture(replace(terms, without_bot=place.without_bot), players, referee)
        venue = venue or await self._open_venue(fixture, place, asked)
        link = partial(queries.opened, guild_id=place.guild_id, referee=referee, link=link)
        async with self._starting[venue.place]:
            check_seats(self._games.live, venue.place, players)
            starter = self._rng.choice((0, 1)) if terms.starter is None else terms.starter
            start = Entry(Action(Kind.START, self._clock.now(), starter, grids=terms.grids))
            lines = [Line(start, referee_id=referee.user_id if referee else None)]
            with self._languages.in_channel(place.guild_id):
                record = Record(
                    terms.format, fixture.terms.rules, venue.place, [*fixture.players], lines, language=spoken()
                )
                opening = self._venues.opening(fixture, venue, asked)
            return await self._games.start(record, opening, link=link)

    async def venue(
        self,
        terms: Terms,
        players: Sequence[Player],
        place: Place,
        *,
        referee: Player | None = None,
        asked: Reply | None = None,
        starts_at: int | None = None,
    ) -> Venue:
        """For a caller that must know where a match will be, before it opens."""
        fixture = replace(await self._fixture(terms, players, referee), starts_at=starts_at)
        return await self._open_venue(fixture, place, asked)

    def check_seats(self, place: Place, players: Sequence[Player]) -> None:
        check_seats(self._games.live, place, players)

    async def note_pointer(self, game: LiveGame, channel_id: int, message_id: int) -> None:
        """The message that says where a match is, and is to tell its result."""
        await self._db.write(queries.note_pointer, game.id, channel_id, message_id)
        if game.state.ending:
            await self.hear_ending(game)

    async def hear_ending(self, game: LiveGame) -> None:
        if game.format.is_match and (pointer := await self._db.read(queries.pointer_to, game.id)):
            with speaking(game.record.language or spoken()):
                await self._venues.show_standing(game, *pointer)

    async def _open_venue(self, fixture: Fixture, place: Place, asked: Reply | None) -> Venue:
        with self._languages.in_channel(place.guild_id):
            return await self._venues.open(fixture, place, asked)

    async def _fixture(self, terms: Terms, players: Sequence[Player], referee: Player | None) -> Fixture:
        seated = [*players, Player(None)] if terms.level else players
        return Fixture(terms, await self._db.read(people.with_settings, seated), referee)


def check_seats(live: Index, place: Place, players: Sequence[Player]) -> None:
    """A call must have one match to go to, so nobody plays two in one channel."""
    for user_id in filter(None, (player.user_id for player in players)):
        if any(game.format.is_match for game in live.own_in(place.channel_id, user_id)):
            raise PlayerError(
                tr("{player} is already in a match here. It must end first, or `/resign`.", player=f"<@{user_id}>")
            )
