"""Opens a match from its terms, whether it comes from a challenge, a referee, an appointment or a tournament.

There are two steps: `Venues.open` chooses a channel or makes a thread, and `Matches.open` starts the match there. A
caller can store the thread's id between the steps, so that a crash does not lead to a second thread.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from triadbot.chat.display import Opening
from triadbot.chat.feature import Parts
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.matches import broadcasts, queries
from triadbot.features.matches.opening_page import Fixture, opening_post, slowmode_warning
from triadbot.features.matches.plan_pages import standing_post
from triadbot.features.matches.venues import Asked, Venue, Venues
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.formats.terms import Terms
from triadbot.game.formats.turns import TurnRules
from triadbot.language import speaking, spoken, tr
from triadbot.play.display import GoneError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Locks, Urgency, with_urgency
from triadbot.store import decks, people
from triadbot.store.games import Link
from triadbot.store.records import Line, Place, Player, Record


class Matches:
    def __init__(self, parts: Parts, venues: Venues) -> None:
        self._db, self._clock, self._games, self._venues = parts.db, parts.clock, parts.games, venues
        self._sender, self._languages, self._rng = parts.sender, parts.languages, parts.lobby.rng
        self._starting = Locks()

    async def fixture(self, terms: Terms, players: Sequence[Player], referee: Player | None = None) -> Fixture:
        """Gathers what opening a match needs: its terms, its players with their settings, and any host's design.

        If the terms name a level of the AI, the AI is added as the second player.
        """
        seated = [*players, Player(None)] if terms.level else players
        design = await self._db.read(decks.design_of, own) if (own := terms.rules.own_deck) else None
        return Fixture(terms, await self._db.read(people.with_settings, seated), referee, design=design)

    async def open(
        self,
        fixture: Fixture,
        venue: Venue,
        *,
        asked: Asked | None = None,
        link: Link | None = None,
        asked_in: Place | None = None,
        rulings: Sequence[Line] = (),
    ) -> LiveGame:
        """Stores a new match and sends its opening post.

        `asked` is the command or press that asked for the match. `link` runs in the transaction that stores the match.
        `rulings` are a referee's earlier adjustments, which go at the start of the log. If the match is in a private
        thread, its score is shown in `asked_in`, or else where `asked` was made.

        Raises PlayerError if a player has another match in that channel. The caller must check every other limit.
        """
        place, referee = venue.place, fixture.referee
        terms = replace(fixture.terms, without_bot=place.without_bot)
        audience = asked_in or (asked.interaction.place if asked else None)

        def store_also(db: Connection, game_id: int) -> None:
            if venue.private and audience:
                broadcasts.begin(db, game_id, audience)
            if referee:
                people.remember_name(db, place.guild_id, referee)
            if link:
                link(db, game_id)

        async with self._starting[place]:
            self.check_seats(place, fixture.players)
            starter = self._rng.choice((0, 1)) if terms.starter is None else terms.starter
            start = Entry(Action(Kind.START, self._clock.now(), starter, grids=terms.grids))
            log = [Line(start, referee_id=referee.user_id if referee else None), *rulings]
            with self._languages.in_channel(place.guild_id):
                record = Record(terms.format, terms.rules, place, [*fixture.players], log, language=spoken())
                opening = self._opening(replace(fixture, terms=terms), venue, asked)
            return await self._games.start(record, opening, link=store_also)

    def check_seats(self, place: Place, players: Sequence[Player]) -> None:
        """Raises PlayerError if a player already has a match in this channel, since a typed call could mean either."""
        for user_id in filter(None, (player.user_id for player in players)):
            if self._games.live.match_in(place.channel_id, user_id):
                raise PlayerError(
                    tr("{player} is already in a match here. It must end first, or `/resign`.", player=f"<@{user_id}>")
                )

    async def end_match_with_the_ai(self, place: Place, user_id: int) -> None:
        game = self._games.live.match_in(place.channel_id, user_id)
        if game and isinstance(rules := game.record.rules, TurnRules) and rules.level:
            await self._games.order(game, Kind.ABANDON)

    async def note_pointer(self, game: LiveGame, channel_id: int, message_id: int) -> None:
        """Remembers the "The match is in…" message, so that it can be edited to show the result when the match ends."""
        await self._db.write(queries.note_pointer, game.id, channel_id, message_id)
        if game.state.ending:
            await self.update_pointer(game)

    async def update_pointer(self, game: LiveGame) -> None:
        """Edits the "The match is in…" message to show the result, or the link again if the match was reopened."""
        if pointer := await self._db.read(queries.pointer_to, game.id):
            with speaking(game.record.language or spoken()), suppress(GoneError), with_urgency(Urgency.AGENDA):
                await self._sender.edit(*pointer, standing_post(game))

    def _opening(self, fixture: Fixture, venue: Venue, asked: Asked | None) -> Opening:
        post, slowmode = opening_post(fixture, self._clock.now()), self._venues.slowmode(venue)
        post = replace(post, text=lines(post.text, slowmode_warning(slowmode, fixture.terms) if slowmode else None))
        if not (asked and asked.opening_is_reply and venue.place == asked.interaction.place):
            return Opening(post, None, venue.first_post_id)
        # The first post is the reply to the player's own command, so in a match against the AI it notifies nobody.
        post = replace(post, text=lines(post.text, asked.note), notify=None if fixture.terms.level else post.notify)
        return Opening(post, asked.interaction)
