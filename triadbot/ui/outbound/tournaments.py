"""Keeps a tournament's one message up to date, and makes its announcements, each once."""

from __future__ import annotations

import logging
from contextlib import suppress

import discord

from triadbot.game.actions import DAY, MINUTE, SECOND
from triadbot.game.formats.readiness import LONG
from triadbot.game.tournaments.state import LIVE, Stage
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError
from triadbot.play.games import Games
from triadbot.play.languages import Languages
from triadbot.play.tasks import Locks
from triadbot.play.tournaments.matches import deadlines
from triadbot.store import tournaments
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.records import Place
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.failures import UNKNOWN_MESSAGE, code_of
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.pages.tournaments.announcements import Announcement, announcements, held_up
from triadbot.ui.pages.tournaments.message import tournament_page
from triadbot.ui.permissions import TO_PLAY, bot_lacks

log = logging.getLogger(__name__)

LOOK_AGAIN_AFTER = 10 * MINUTE


class TournamentMessages:
    def __init__(
        self, client: discord.Client, db: Database, clock: Clock, games: Games, languages: Languages, sender: Sender
    ) -> None:
        self._client, self._db, self._clock, self._sender = client, db, clock, sender
        self._games, self._languages = games, languages
        self._locks = Locks()
        self._shown: dict[int, int] = {}

    async def post(self, record: TournamentRecord, interaction: Interaction) -> None:
        """The response to the command that created it."""
        async with self._locks[record.id]:
            await self._show(record, interaction)

    async def own_copy(self, record: TournamentRecord, viewer_id: int, page: int | None = None) -> Post:
        return tournament_page(record, page, viewer_id, await deadlines(self._games, record))

    async def refresh(self, item: Item) -> int | None:
        async with self._locks[int(item.key)]:
            if not (record := await self._db.read(tournaments.load, int(item.key))):
                return None
            try:
                self.check_channel(record.place)
                look_again_at = await self._next_look(record)
                await self._show(record)
                with self._languages.in_channel(record.place.guild_id):
                    await self._announce(record, announcements(record))
            except GoneError as error:
                log.warning("Tournament %d can't be shown: %s", record.id, error)
                now = self._clock.now()
                return now + LOOK_AGAIN_AFTER if now - (record.state.ended_at or now) < DAY else None
        return look_again_at

    async def tell_why_held_up(self, tournament_id: int, reason: str) -> None:
        async with self._locks[tournament_id]:
            if record := await self._db.read(tournaments.load, tournament_id):
                with suppress(GoneError), self._languages.in_channel(record.place.guild_id):
                    await self._announce(record, [held_up(record, reason)])

    async def _next_look(self, record: TournamentRecord) -> int | None:
        """A match does not tell its tournament when its deadline moves, which downtime does in its last hour."""
        if not record.hours or record.state.stage is not Stage.RUNNING:
            return None
        now, closes = self._clock.now(), await deadlines(self._games, record)
        if not closes:
            return now + LONG
        soonest = min(closes.values())
        return now + 5 * SECOND if soonest <= now else max(soonest - LONG, now + MINUTE)

    def check_channel(self, place: Place) -> None:
        """Raises GoneError, with no request, if nothing can be posted there."""
        channel = self._client.get_channel(place.channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise GoneError("its channel is out of reach")
        if names := bot_lacks(channel, TO_PLAY):
            raise GoneError(f"its channel does not give the bot {names}")

    async def _show(self, record: TournamentRecord, interaction: Interaction | None = None) -> None:
        closes = await deadlines(self._games, record)
        with self._languages.in_channel(record.place.guild_id):
            post = tournament_page(record, closes=closes)
        # The picture has no fact that the text lacks.
        digest = hash((post.text, *(each for row in post.buttons for each in row)))
        if self._shown.pop(record.id, None) != digest and not await self._edit(record, post):
            nonce = f"tournament {record.id} after {record.message_id}"
            message_id = await self._sender.send(record.place.channel_id, post, nonce, interaction)
            await self._db.write(tournaments.note_message, record.id, message_id)
        if record.state.stage in LIVE:
            self._shown[record.id] = digest

    async def _edit(self, record: TournamentRecord, post: Post) -> bool:
        """False if there is no message, or someone has deleted it."""
        if not record.message_id:
            return False
        try:
            await self._sender.edit(record.place.channel_id, record.message_id, post)
        except GoneError as error:
            if code_of(error) != UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _announce(self, record: TournamentRecord, wanted: list[Announcement]) -> None:
        due = [each for each in wanted if record.announced.get(each.subject) != each.version]
        announced = dict(record.announced)
        for each in due:
            nonce = f"tournament {record.id} {each.subject} {each.version} after {announced.get(each.subject)}"
            await self._sender.send(record.place.channel_id, each.post, nonce)
            announced[each.subject] = each.version
            await self._db.write(tournaments.note_announced, record.id, dict(announced))
