"""Broadcasts: one public message that shows the score of a match which is played in a private thread.

The message is in the channel where the match was asked for. Each edit is an agenda item, so a crash does not lose the
edit, and the limiter sends players' turns first.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakSet

import discord
from sqlalchemy import BigInteger, Column, Connection, Row, Table, delete, insert, select, update

from triadbot.chat.feature import Parts
from triadbot.chat.ids import Recent
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import unknown_button
from triadbot.chat.presenter import Scene
from triadbot.features.matches import plans
from triadbot.features.matches.broadcast_page import broadcast_post, is_finished, round_post
from triadbot.game.actions import SECOND
from triadbot.game.formats.match import Match
from triadbot.game.formats.races import Race
from triadbot.game.grid import Grid
from triadbot.language import speaking
from triadbot.play.agenda import TRY_AGAIN_AFTER, Handler
from triadbot.play.display import GoneError
from triadbot.play.live import LiveGame
from triadbot.store import agenda
from triadbot.store.agenda import Item
from triadbot.store.engines import StoreError
from triadbot.store.records import Place
from triadbot.store.tables import game_id_column, metadata

log = logging.getLogger(__name__)

BROADCAST = "broadcast"
EDIT_EVERY = 5 * SECOND
"""The least time between two edits. It is shorter than the usual break, so every finished round is shown."""
_MESSAGES_REMEMBERED = 4096

broadcasts = Table(
    "broadcasts",
    metadata,
    game_id_column(primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger),  # empty until the message has been sent
)


def begin(db: Connection, game_id: int, audience: Place) -> None:
    """Schedules the public message that will show a new private match's score in the channel `audience`.

    Call it in the transaction that stores the match.
    """
    db.execute(insert(broadcasts), {"game_id": game_id, "channel_id": audience.channel_id})
    agenda.put(db, Item(BROADCAST, str(game_id), agenda.OVERDUE, audience.guild_id))


def _load(db: Connection, game_id: int) -> Row[int, int, int | None] | None:
    return db.execute(select(broadcasts).filter_by(game_id=game_id)).first()


def _if_broadcast(db: Connection, game_id: int) -> int | None:
    return game_id if _load(db, game_id) else None


def _note_message(db: Connection, game_id: int, message_id: int) -> None:
    db.execute(update(broadcasts).filter_by(game_id=game_id).values(message_id=message_id))


def _stop(db: Connection, game_id: int) -> None:
    db.execute(delete(broadcasts).filter_by(game_id=game_id))


def is_rate_limited(error: GoneError) -> bool:
    """Says whether an edit failed only because of Discord's rate limit, and so can be tried again later.

    Discord allows few edits of a message that is over an hour old.
    """
    return isinstance(error.__cause__, discord.RateLimited)


class LiveScores:
    """Keeps the scores on a public message up to date, such as a private match's broadcast or a tournament's page.

    Edits of one message are at least `EDIT_EVERY` apart. `kind` is the kind of their agenda items. `key_of` takes a
    match's id and returns the item's key, or None if no such message shows the match. `edit` makes the edit.
    """

    def __init__(self, parts: Parts, kind: str, key_of: Callable[[Connection, int], int | None], edit: Handler) -> None:
        self._db, self._clock, self._tasks = parts.db, parts.clock, parts.tasks
        self._kind, self._key_of, self._edit = kind, key_of, edit
        self._noted: WeakKeyDictionary[LiveGame, object] = WeakKeyDictionary()
        self._not_shown: WeakSet[LiveGame] = WeakSet()
        self._edited_at: Recent[str, int] = Recent(_MESSAGES_REMEMBERED)

    def note(self, game: LiveGame) -> None:
        """Schedules an edit of the message that shows this match's score, if the score, round or pause has changed.

        It returns at once, so the players' board never waits for it.
        """
        if isinstance(match := game.state, Match) and game not in self._not_shown:
            standing = match.scores, len(match.rounds), match.in_round, match.paused
            if self._noted.get(game) != standing:
                self._noted[game] = standing
                self._tasks.start(self._wake_if_possible(game), f"Noting the score of {game}")

    async def wake(self, game: LiveGame) -> None:
        """Puts an edit on the agenda for the message that shows this match, if any message does."""
        if key := await self._db.read(self._key_of, game.id):
            item = Item(self._kind, str(key), self._next_edit_at(str(key)), game.record.place.guild_id)
            await self._db.write(agenda.put_again, item)
        else:
            self._not_shown.add(game)

    async def handle(self, item: Item) -> int | None:
        if (due_at := self._next_edit_at(item.key)) > self._clock.now():
            return due_at
        try:
            return await self._edit(item)
        finally:
            self._edited_at[item.key] = self._clock.now()

    def _next_edit_at(self, key: str) -> int:
        return max(self._clock.now(), self._edited_at.get(key, 0) + EDIT_EVERY)

    async def _wake_if_possible(self, game: LiveGame) -> None:
        # If the edit can't be stored, the edit for the next change will show this score too.
        with suppress(StoreError):
            await self.wake(game)


class Broadcasts:
    def __init__(self, parts: Parts) -> None:
        self._db, self._clock, self._games = parts.db, parts.clock, parts.games
        self._sender, self._looks = parts.sender, parts.looks
        self._shown: WeakKeyDictionary[LiveGame, tuple[str, object]] = WeakKeyDictionary()
        """Holds each broadcast's text, and what its picture was drawn from."""
        self.scores = LiveScores(parts, BROADCAST, _if_broadcast, self._show)

    async def show_round(self, interaction: Interaction, game_id: int, number: int) -> None:
        """Shows a finished round to one reader in private, so that the public message stays the same for others."""
        row = await self._db.read(_load, game_id)
        game = await self._games.fetch(game_id) if row and row.channel_id == interaction.place.channel_id else None
        wants_marks = (await self._looks.wanted_by(interaction.user_id)).marks
        if not game or not isinstance(match := game.state, Match) or not is_finished(match, number):
            raise unknown_button()
        scene = self._scene(game)
        scene = replace(scene, look=replace(scene.look, marks=True)) if wants_marks else scene
        post = round_post(scene, match, number, await self._secret_grids(game, match))
        is_own_copy = interaction.pressed and interaction.pressed.is_private
        await (interaction.update(post) if is_own_copy else interaction.say(post))

    async def _show(self, item: Item) -> int | None:
        """Sends or edits the public message with a private match's score. Returns when to try again, or None."""
        row = await self._db.read(_load, int(item.key))
        game = await self._games.fetch(row.game_id) if row else None
        if not row or not game or not isinstance(match := game.state, Match):
            return None
        with speaking(game.language):
            post = broadcast_post(game, self._scene(game), match, await self._secret_grids(game, match))
        drawn_from = post.drawings and ([each for each in match.rounds if each.over], game.record.players, game.look)
        text, picture = self._shown.pop(game, (None, None))
        try:
            if not row.message_id:
                message_id = await self._sender.send(row.channel_id, post, f"broadcast {game.id}")
                await self._db.write(_note_message, game.id, message_id)
                # Discord answers a repeated send with the first message, which a crash may have left out of date.
                return self._clock.now() + EDIT_EVERY if match.deals or match.ending else None
            if text != post.text:
                await self._sender.edit(row.channel_id, row.message_id, post, same_pictures=picture == drawn_from)
            self._shown[game] = post.text, drawn_from
        except GoneError as error:
            if is_rate_limited(error):
                return self._clock.now() + TRY_AGAIN_AFTER
            log.warning("The broadcast of %s stops: %s", game, error)
            await self._db.write(_stop, game.id)
        return None

    def _scene(self, game: LiveGame) -> Scene:
        return Scene(self._db, self._clock, game.record, game.record.place, look=game.look)

    async def _secret_grids(self, game: LiveGame, match: Match) -> set[Grid]:
        """Returns those of a match's grids that no audience may see, since this server is playing them or has yet to.

        A host may give two games the same grid, so one game's finished round could spoil the other. Only the cards are
        compared, since each racer has them in other places.
        """
        guild_id = game.record.place.guild_id
        unplayed = await self._db.read(plans.grids_of_appointments, guild_id)
        for state in (each.state for each in self._games.live.in_server(guild_id)):
            unplayed += state.grids_in_play
            if isinstance(state, Match | Race):
                unplayed += state.grids[state.deals :]
        secret = {frozenset(grid.cards) for grid in unplayed}
        return {each.grid for each in match.rounds if frozenset(each.grid.cards) in secret}
