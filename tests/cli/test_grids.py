import io
from argparse import ArgumentParser

import pytest

from triadbot.art.grids import grid_picture
from triadbot.cli.grids import add_commands
from triadbot.errors import SetupError
from triadbot.game.cards import Deck, Look
from triadbot.game.codes import read_codes
from triadbot.game.grid_text import read_grid

GRID = """Café round
1: two blue lined squiggles
2: three red lined squiggles
3: three green solid squiggles
4: one green solid diamond
5: two red clear ovals
6: three blue solid squiggles
7: three red clear ovals
8: one blue solid oval
9: one blue clear diamond
10: three red solid diamonds
11: two blue solid squiggles
12: two blue clear ovals
"""
HAPS = "1-4-7\n2-4-12\n2-7-10\n"


def run(*words):
    parser = ArgumentParser()
    add_commands(parser.add_subparsers())
    args = parser.parse_args(map(str, words))
    return args.run(args)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "grid.txt"
    path.write_bytes(GRID.encode())
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_solve_prints_only_the_haps_however_the_file_was_saved(encoding, file, capsys):
    file.write_bytes(GRID.replace("\n", "\r\n").replace(": ", ":\u00a0").encode(encoding))
    assert run("solve", file) == 0
    assert capsys.readouterr() == (HAPS, "")


def test_solve_reads_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(GRID.encode("utf-16"))))
    run("solve", "-")
    assert capsys.readouterr().out == HAPS


def test_a_grid_with_no_hap_is_a_note_and_not_a_failure(file, capsys):
    file.write_text("red circle on black\nred square on black\nblue triangle on grey")
    assert run("solve", file) == 0
    assert capsys.readouterr() == ("", "These 3 cards hold no Hap.\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GRID.replace("clear diamond", "clear dimond").encode(), "Line 10: 'dimond'"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not plain text"),
        (GRID.encode() + b"\0", "not plain text"),
        (b"\n" * 200_000, "too long"),
    ],
    ids=["typo", "picture", "stray zero", "huge"],
)
def test_a_file_that_is_no_grid_is_the_users_mistake(content, message, file):
    file.write_bytes(content)
    with pytest.raises(SetupError, match=message):
        run("solve", file)


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_a_file_that_cannot_be_read_is_named(name, tmp_path):
    with pytest.raises(SetupError, match="Can't read"):
        run("solve", tmp_path / name)


@pytest.mark.parametrize("marks", [False, True])
def test_the_picture_is_the_grid_with_no_answers(marks, file, tmp_path):
    run("solve", file, "--image", tmp_path / "grid.png", *["--marks"] * marks)
    assert (tmp_path / "grid.png").read_bytes() == grid_picture(read_grid(GRID), look=Look(marks=marks)).png


def test_the_picture_never_replaces_the_cards(file):
    with pytest.raises(SetupError, match="another name"):
        run("solve", file, "--image", file)
    assert file.read_bytes() == GRID.encode()


def test_the_picture_replaces_only_another_picture(file, tmp_path):
    with pytest.raises(SetupError, match="not a PNG"):
        run("deal", "--image", file)
    assert file.read_bytes() == GRID.encode()
    for _ in range(2):
        assert run("deal", "--image", tmp_path / "grid.png") == 0


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("1라운드", "cp949"), ("Раунд 1", "cp1251"), ("“Week 3” – go", "cp1252"), ("🎉★🎉", "utf-16-le")],
)
def test_a_title_in_any_script_does_not_garble_the_cards(title, encoding, file, capsys):
    file.write_bytes(GRID.replace("Café round", title).encode(encoding))
    run("solve", file)
    assert capsys.readouterr().out == HAPS


def test_nothing_is_dealt_when_its_picture_cannot_be_written(tmp_path, capsys):
    with pytest.raises(SetupError, match="Can't write the picture"):
        run("deal", "--image", tmp_path / "missing" / "grid.png")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("deck", Deck)
def test_deal_prints_and_draws_one_grid_that_solve_reads(deck, tmp_path, capsys):
    assert run("deal", "--deck", deck.upper(), "--image", tmp_path / "grid.png") == 0
    grid = read_grid(capsys.readouterr().out)
    assert (grid.deck, len(grid.cards)) == (deck, deck.grid_size)
    assert (tmp_path / "grid.png").read_bytes() == grid_picture(grid).png


def test_deal_gives_a_new_solo_grid_by_default(capsys):
    grids = set()
    for _ in range(100):
        run("deal")
        grids.add(read_grid(capsys.readouterr().out))
    assert len(grids) == 100
    assert all(grid.deck is Deck.CLASSIC and 2 <= len(grid.haps) <= 6 for grid in grids)


def test_solve_prints_only_the_code_of_any_full_grid(file, capsys):
    twelve_haps = "\n".join(map(str, Deck.CLASSIC.cards[:9]))
    file.write_text(twelve_haps)
    assert run("solve", file, "--code") == 0
    assert read_codes(capsys.readouterr().out) == [read_grid(twelve_haps)]


def test_a_grid_that_is_not_full_has_no_code(file):
    file.write_text("\n".join(map(str, Deck.CLASSIC.cards[:8])))
    with pytest.raises(SetupError, match="9 cards, not 8"):
        run("solve", file, "--code")
