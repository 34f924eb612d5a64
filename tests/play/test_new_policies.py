"""A format that joins the policies in a new way needs no change to the engine."""

from asyncio import sleep
from dataclasses import replace
from unittest.mock import patch

from tests.play.harness import on_a_fake_clock
from triadbot.game.formats.policies import Ranking
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.solo import DAILY
from triadbot.play.display import GoneError

SPRINT = replace(DAILY, key="sprint", ranking=Ranking.POINTS)


@on_a_fake_clock
async def test_another_private_run_outlasts_its_channel_and_a_crash(play):
    with patch.dict(FORMATS, sprint=SPRINT):
        await play.run(SPRINT)
        play.display.failures.append(GoneError("deleted"))
        await play.call(0, "1-2-3")
        await sleep(1)
        await play.crash(60)
        await play.recover()
        assert await play.games.private_game_of(1) is play.game
        assert play.kinds == ["start", "shown", "hap", "afresh"]
