from random import Random

import pytest

from tests.club import Table, said
from tests.game.tables import DEATH_GRID, NO_HAPS, THREE_HAPS, TWO_HAPS
from tests.rig.reading import grid_in
from triadbot.game.cards import Deck
from triadbot.game.codes import grid_code
from triadbot.game.grid import deal


async def start(club, **options):
    return await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, **options)


def file_of(*grids):
    return "grids.txt", "\n\n".join("\n".join(grid.lines()) for grid in grids).encode()


@pytest.mark.parametrize("at", [{}, {"at": "in 5 minutes"}])
async def test_they_are_dealt_in_order_and_nothing_shows_one_early(club, at):
    answer = await start(club, format="show", grids=grid_code(THREE_HAPS), file=file_of(NO_HAPS, TWO_HAPS), **at)
    assert (answer.ephemeral, "3 grids" in said(answer)) == (True, True)
    assert club.last().interaction_metadata is None
    await club.restart(down_for=5 * 60 + 1 if at else 0)
    await club.wait(1)
    table = Table(club, club.channel.threads[0], club.ann, club.bo)
    await table.get_ready()
    dealt = []
    for _ in range(2):
        dealt.append(grid_in(table.shown))
        log = await (await club.host.slash(table.channel, "referee log")).response.attachments[-1].read()
        seen = f"{log.decode()} {await club.export(club.ann)}"
        assert not any(
            each in seen for each in ("\n".join(dealt[-1].lines()), TWO_HAPS.lines()[0] + "\n", grid_code(TWO_HAPS))
        )
        await table.play_round(club.ann)
    assert [*dealt, grid_in(table.shown)] == [THREE_HAPS, NO_HAPS, TWO_HAPS]
    await club.bo.slash(table.channel, "resign")
    assert "a host chose the grids" in table.last.content
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="show"))


async def test_what_cannot_be_dealt_is_refused_in_private_with_its_cause(club):
    no_hap = deal(Deck.DEATHMATCH, range(1), Random(1))
    for words, options in {
        "Grid 2 has no Hap": {"file": file_of(DEATH_GRID, no_hap)},
        "Grid 1 is not from the": {"grids": grid_code(THREE_HAPS)},
        "64 kB": {"file": ("grids.txt", b"red circle on black\n" * 4000)},
        "not plain text": {"file": ("grids.txt", b"\x89PNG\r\n\x1a\n")},
        "grid code": {"grids": "nonsense"},
    }.items():
        refusal = await start(club, **options)
        assert (refusal.ephemeral, words in said(refusal)) == (True, True)
    own = await club.host.slash(
        club.channel, "referee start", first=club.host, second=club.bo, grids=grid_code(DEATH_GRID)
    )
    assert "you play in" in said(own)
    assert not club.channel.threads
