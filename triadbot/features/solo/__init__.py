"""Practice: a solo run against the clock, in the channel where it is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.presenter import Presenter
from triadbot.features.solo.presenter import PracticePresenter
from triadbot.game.cards import DeckChoice
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.solo import FROM_A_CODE, PRACTICE, RunRules
from triadbot.game.grid import Grid
from triadbot.play.display import Reply
from triadbot.store.records import Place, Player


class SoloFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self._games, self._lobby = parts.games, parts.lobby

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        return {PRACTICE: PracticePresenter()}

    async def practice(
        self,
        player: Player,
        place: Place,
        choice: DeckChoice,
        reply: Reply,
        grid: Grid | None = None,
        rules: RunRules | None = None,
    ) -> None:
        """Starts a practice run, and abandons any that the person still has in play.

        With no `grid`, it deals one. A `grid` without `rules` is taken to come from a friend's code, and is unranked.
        """
        lobby, user_id = self._lobby, player.user_id or 0
        async with lobby.starting[user_id]:
            await lobby.make_way(PRACTICE, user_id, place)
            rules = replace(rules or (FROM_A_CODE if grid else PRACTICE.usual), own_deck=choice.own)
            grids = (grid,) if grid else PRACTICE.deal(choice.deck, lobby.rng)
            await self._games.start(lobby.new_record(PRACTICE, rules, place, [player], grids), reply)
