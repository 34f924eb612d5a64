import pytest

from tests.art.samples import opened
from triadbot.art.picture import sheet_picture
from triadbot.art.standings import Finisher, TableRow, podium_picture, standings_picture
from triadbot.chat.board_parts import solution
from triadbot.game.cards import Deck
from triadbot.game.examples import example_grid


def answers(count):
    return [solution(example_grid(Deck.CLASSIC), f"Round {n}", label=str(n))() for n in range(1, count + 1)]


def test_a_sheet_holds_each_picture_whole_and_in_its_own_colours():
    first, second = answers(2)
    sheet, (width, height) = sheet_picture(first, second), opened(first).size
    assert opened(sheet).size == (width, 2 * height)
    assert opened(sheet).tobytes() == opened(first).tobytes() + opened(second).tobytes()
    assert sheet.alt == f"{first.alt}\n{second.alt}"


@pytest.mark.parametrize("count", [5, 9])
def test_a_sheet_of_many_is_no_strip_and_its_alt_text_names_them_all(count):
    sheet = sheet_picture(*answers(count))
    assert 0.5 < opened(sheet).width / opened(sheet).height < 1.5
    assert [line.partition(":")[0] for line in sheet.alt.splitlines()] == [f"Round {n + 1}" for n in range(count)]
    assert len(sheet.alt) <= 1024


def test_a_table_of_sixteen_fits_a_phone():
    rows = [TableRow(rank, f"Player {rank}", "3-0-1", "3") for rank in range(1, 17)]
    assert opened(standings_picture(rows, "Standings")).size == (712, 839)


def test_a_podium_has_one_size_however_many_stand_on_it():
    finishers = [Finisher(rank, name, None, "7/7", "4:10") for rank, name in enumerate(("Ann", "Bo", "Cy"), 1)]
    assert {opened(podium_picture(finishers[:count], "Podium")).size for count in (1, 2, 3)} == {(756, 448)}
