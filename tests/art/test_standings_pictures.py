from io import BytesIO

from PIL import Image

from triadbot.art.standings import Finisher, TableRow, podium_picture, standings_picture


def size_of(picture):
    return Image.open(BytesIO(picture.png)).size


def test_a_table_of_sixteen_fits_a_phone():
    rows = [TableRow(rank, f"Player {rank}", "3-0-1", "3") for rank in range(1, 17)]
    assert size_of(standings_picture(rows, "Standings")) == (712, 839)


def test_a_podium_has_one_size_however_many_stand_on_it():
    finishers = [Finisher(rank, name, None, "7/7", "4:10") for rank, name in enumerate(("Ann", "Bo", "Cy"), 1)]
    assert {size_of(podium_picture(finishers[:count], "Podium")) for count in (1, 2, 3)} == {(756, 448)}
