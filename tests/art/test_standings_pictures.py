from tests.art.samples import opened
from triadbot.art.standings import Finisher, TableRow, podium_picture, standings_picture


def test_a_table_of_sixteen_fits_a_phone():
    rows = [TableRow(rank, f"Player {rank}", "3-0-1", "3") for rank in range(1, 17)]
    assert opened(standings_picture(rows, "Standings")).size == (712, 839)


def test_a_podium_has_one_size_however_many_stand_on_it():
    finishers = [Finisher(rank, name, None, "7/7", "4:10") for rank, name in enumerate(("Ann", "Bo", "Cy"), 1)]
    assert {opened(podium_picture(finishers[:count], "Podium")).size for count in (1, 2, 3)} == {(756, 448)}
