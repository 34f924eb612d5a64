"""Tells a channel that its game has ended with no result, because the game's stored rows could not be read.

A private game gets no message, since the channel must not learn of it.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Row, select

from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.post import Post, notifying
from triadbot.chat.words import lines
from triadbot.game.formats.registry import FORMATS
from triadbot.language import speaking, tr
from triadbot.play.agenda import Handler
from triadbot.play.display import GoneError
from triadbot.store import agenda, people
from triadbot.store.agenda import OVERDUE, Item
from triadbot.store.results import StorageHooks
from triadbot.store.tables import games

NOTICE = "damaged game"


def _row_of(db: Connection, game_id: int) -> Row[Any] | None:
    return db.execute(select(games).filter_by(id=game_id)).first()


class _Storage(StorageHooks):
    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        game = _row_of(db, game_id)
        # A game that ended earlier keeps its result.
        if game and game.ended_at == now and not game.without_bot:
            agenda.put(db, Item(NOTICE, str(game_id), OVERDUE, game.guild_id))


class DamagedGamesFeature(BotFeature):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        self._db, self._sender, self._languages = parts.db, parts.sender, parts.languages

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {NOTICE: self._tell}

    async def _tell(self, item: Item) -> None:
        game = await self._db.read(_row_of, int(item.key))
        if not game or not (format_ := FORMATS.get(game.format)) or format_.audience.follows_player:
            return
        players = format_.audience.owners((await self._db.read(people.seated, [game.id]))[game.id])
        user_ids = [each.user_id for each in players if each.user_id]
        mentions, notify = " ".join(f"<@{each}>" for each in user_ids), notifying(*user_ids)
        with speaking(game.language or self._languages.of_channel(game.guild_id)), suppress(GoneError):
            text = tr("Game {number} can't go on, since my record of it is damaged. It has no result.", number=game.id)
            await self._sender.send(game.channel_id, Post(lines(text, mentions), notify=notify), f"damaged {game.id}")
