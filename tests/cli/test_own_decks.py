import asyncio

import pytest

from tests.cli.test_grids import run
from tests.game.test_own_words import OURS, alt_text
from triadbot.art.grids import grid_picture
from triadbot.errors import SetupError
from triadbot.game.card_text import Vocabulary
from triadbot.game.cards import Deck, Look
from triadbot.game.codes import grid_code
from triadbot.game.designs import FOURTH_SEASON
from triadbot.game.examples import example_grid
from triadbot.game.grid import write_trio
from triadbot.game.grid_text import read_grid
from triadbot.store import decks
from triadbot.store.database import Database

GRID = example_grid(Deck.CLASSIC)


@pytest.mark.parametrize("design", [OURS, FOURTH_SEASON])
def test_solve_reads_a_decks_own_words(design, home, capsys):
    (file := home / "grid.txt").write_text(alt_text(GRID, design))
    assert run("solve", file) == 0
    assert capsys.readouterr().out.split() == [write_trio(hap) for hap in sorted(GRID.haps)]


def test_a_saved_deck_gives_codes_pictures_and_new_grids(home, capsys, monkeypatch):
    async def save():
        await (db := Database(str(home / "bot.db"))).open()
        await db.write(decks.save, 1, "cup", OURS, 1)
        await db.write(decks.save, 2, "cup", FOURTH_SEASON, 1)
        await db.close()

    asyncio.run(save())
    monkeypatch.setenv("TRIADBOT_DATABASE", str(home / "bot.db"))
    (file := home / "grid.txt").write_text(alt_text(GRID))
    for words, cause in (
        ([], "name it with --deck"),
        (["--deck", "Cup"], "--server: 1, 2"),
        (["--deck", "x"], "no deck"),
    ):
        with pytest.raises(SetupError, match=cause):
            run("solve", file, "--code", *words)
    run("solve", file, "--code", "--deck", "Cup", "--server", 1, "--image", home / "grid.png")
    assert capsys.readouterr().out.strip() == grid_code(GRID)
    assert (home / "grid.png").read_bytes() == grid_picture(GRID, look=Look(design=OURS)).png
    run("deal", "--deck", "Cup", "--server", 1)
    assert len(read_grid(capsys.readouterr().out, Vocabulary.of(OURS)).cards) == 9
