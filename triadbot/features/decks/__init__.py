"""A server's own decks: a host's shapes, colours and backgrounds for the 27 cards."""

from __future__ import annotations

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.decks.decks import Decks


class DecksFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self.decks = Decks(parts.db, parts.clock)
