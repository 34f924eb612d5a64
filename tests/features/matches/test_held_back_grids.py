"""A broadcast holds back a finished grid that a host has also given to a game that is not over."""

from random import Random

import pytest

from tests.club import Table
from triadbot.game.cards import Deck
from triadbot.game.codes import grid_code
from triadbot.game.formats.races import shuffled
from triadbot.game.grid import SOLO_HAPS, deal

GRID = deal(Deck.CLASSIC, SOLO_HAPS, Random(1))


@pytest.mark.parametrize("other", ["race", "appointment"])
async def test_a_broadcast_does_not_spoil_a_race_or_a_later_match(club, other):
    async def host(command, grid=GRID, **options):
        await club.host.slash(club.channel, f"referee {command}", grids=grid_code(grid), **options)

    await club.host.slash(club.channel, "setup matches", private=True)
    await host("start", first=club.ann, second=club.bo, format="show")
    table = Table(club, club.channel.threads[0], club.ann, club.bo)
    if other == "race":
        await host("race", shuffled(GRID, Random(2)))
    else:
        await host("start", first=club.cy, second=club.join("Eve"), format="show", at="in 2 hours")
    await table.get_ready()
    await table.play_round(club.ann)
    await club.wait(5)
    (broadcast,) = (each for each in club.posts() if "📺" in each.content)
    assert "**Round 1** is held back" in broadcast.content
    assert not broadcast.attachments
