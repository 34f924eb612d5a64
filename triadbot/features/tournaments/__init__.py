"""Tournaments, which the bot pairs and runs with no work from a host.

Each change is stored together with the agenda items that act on it, so a crash loses nothing.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import discord
from sqlalchemy import Connection

from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import lacking_in, seen_by
from triadbot.chat.permissions import TO_REFEREE, check_user
from triadbot.errors import PlayerError
from triadbot.features.matches import MatchesFeature
from triadbot.features.tournaments import export, queries, replies
from triadbot.features.tournaments.matches import TournamentMatches
from triadbot.features.tournaments.messages import SCORES, TournamentMessages
from triadbot.features.tournaments.organiser import Changes, Organiser, Starts
from triadbot.features.tournaments.queries import ListedTournament
from triadbot.features.tournaments.replies import refusals_explained
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import MATCHES
from triadbot.language import tr
from triadbot.play.agenda import Handler
from triadbot.play.display import News
from triadbot.play.live import LiveGame
from triadbot.play.outbox import Listener
from triadbot.store.results import StorageHooks


class _Storage(StorageHooks):
    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        queries.abandon(db, game_id, now)

    def export(self, db: Connection, user_id: int) -> dict[str, Any]:
        return {"tournaments_entered": export.entered_by(db, user_id)}

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        queries.wake_for(db, user_id)


class TournamentsFeature(BotFeature):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        changes = Changes(parts.db, parts.clock)
        self._db = parts.db
        self.organiser = Organiser(parts.db, parts.clock, changes)
        self.starts = Starts(parts.db, parts.clock, changes)
        self.messages = TournamentMessages(parts)
        self._matches = TournamentMatches(parts, parts.feature(MatchesFeature).matches, changes, self.messages)

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {
            queries.START: self.starts.by_the_clock,
            queries.MATCHES: self._matches.follow_pairings,
            queries.CALL_OFF: self._matches.call_off,
            SCORES: self.messages.scores.handle,
            queries.MESSAGE: self.messages.refresh,
        }

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        return {self._matches.take_result: MATCHES}

    async def before_board(self, game: LiveGame, news: News) -> list[str]:
        self.messages.scores.note(game)
        return []

    async def check_ruling(self, game: LiveGame) -> None:
        with refusals_explained():
            await self._matches.check_ruling(game)

    async def visible_to(self, raw: discord.Interaction) -> list[ListedTournament]:
        """Returns the server's tournaments that are in channels which the caller can see."""
        return await _in_sight(raw, await self.organiser.in_server(raw.guild_id or 0))

    async def hosted_by(self, raw: discord.Interaction, name: str | None) -> int:
        """Returns the id of the tournament called `name`. Raises PlayerError unless the caller is a host there."""
        check_user(raw, TO_REFEREE)
        chosen = replies.chosen(await self.visible_to(raw), name)
        if names := await lacking_in(Interaction.of(raw), chosen.channel_id, TO_REFEREE):
            raise PlayerError(
                tr("You need the {permissions} permission in that tournament's channel.", permissions=names)
            )
        return chosen.id

    async def titles_visible_to(self, raw: discord.Interaction, user_id: int) -> list[str]:
        """Returns the names of a person's tournament wins in this server, in channels that the caller can see."""
        won = await self._db.read(queries.won_by, user_id, raw.guild_id or 0)
        return [each.name for each in await _in_sight(raw, won)]


async def _in_sight(raw: discord.Interaction, listed: list[ListedTournament]) -> list[ListedTournament]:
    # A tournament is in a text channel, and all of those are in the cache.
    seen = await seen_by(raw.user, {each.channel_id for each in listed}, most_fetches=0)
    return [each for each in listed if each.channel_id in seen or each.channel_id == raw.channel_id]
