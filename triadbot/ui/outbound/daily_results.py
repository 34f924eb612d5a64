"""Tells a server that someone has finished the Daily."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.game.actions import Ending
from triadbot.game.formats.solo import Run
from triadbot.play.live import LiveGame
from triadbot.store.records import NO_SERVER
from triadbot.ui.formats.scenes import Scenes
from triadbot.ui.outbound.sender import Sender


@dataclass(frozen=True, slots=True)
class DailyResults:
    scenes: Scenes
    sender: Sender

    async def hear(self, game: LiveGame) -> None:
        record, run = game.record, game.state
        counts_here = record.day is not None and record.place.guild_id != NO_SERVER
        if counts_here and isinstance(run, Run) and run.ending is Ending.PLAYED_OUT:
            await game.told()
            post = await self.scenes.shared_daily(record, run, record.place, record.players[0].name)
            await self.sender.send(record.place.channel_id, post, f"{game.id}.shared")
