import asyncio
from dataclasses import replace
from random import Random

import pytest

from tests.cli.test_grids import run
from triadbot.art.grids import grid_picture
from triadbot.errors import SetupError
from triadbot.game.alt_text import grid_in_any_words
from triadbot.game.card_text import Vocabulary
from triadbot.game.cards import Deck, Look
from triadbot.game.codes import grid_code
from triadbot.game.designs import FOURTH_SEASON, Colour, Shape
from triadbot.game.examples import example_grid
from triadbot.game.grid import ANY_HAPS, Grid, deal, write_trio
from triadbot.game.grid_text import read_grid
from triadbot.store import decks
from triadbot.store.database import Database

GRID = example_grid(Deck.CLASSIC)
OURS = replace(
    FOURTH_SEASON,
    name="Cup",
    shapes=(Shape("lightning bolt"), Shape("heart"), Shape("cloud")),
    colours=(Colour("sea green", (0, 124, 52)), Colour("gold", (252, 212, 0)), Colour("red", (255, 0, 0))),
)


def alt_text(grid, design=OURS):
    return "; ".join(grid.lines(design))


def test_the_haps_of_an_alt_text_are_found_without_its_deck():
    for seed in range(200):
        grid = deal(Deck.CLASSIC, ANY_HAPS, Random(seed))
        assert grid_in_any_words(alt_text(grid)).haps == grid.haps


@pytest.mark.parametrize(("right", "wrong"), [("heart", "haert"), ("9:", "8:"), ("; 9", "; gold heart on grey; 9")])
def test_a_doubtful_alt_text_is_not_read(right, wrong):
    two_shapes = alt_text(Grid.from_indexes(Deck.CLASSIC, range(0, 18, 2)))
    assert grid_in_any_words(two_shapes)
    assert grid_in_any_words(two_shapes.replace(right, wrong, 1)) is None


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
