import struct
import zlib

import pytest
from PIL import Image, ImageStat

from tests.art.samples import CLEAR, SAMPLES, arrow, cat, house, sample, saved, sheet
from triadbot.art.fairness import shape_difference
from triadbot.art.stencils import SIDE, area, outlined, stencil_of, tinted
from triadbot.art.uploads import PictureError, prepare
from triadbot.game.designs import Shape

RED = (228, 36, 44)


def header_only(width, height):
    """Returns a PNG that claims this size and has no pixels, so that decoding it would fail as damaged."""
    small = saved(Image.new("1", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_picture_is_trimmed_centred_and_mostly_takes_the_cards_colour(name):
    sprite = tinted(sample(name), RED, SIDE)
    left, top, right, bottom = sprite.getbbox()
    assert 124 <= max(right - left, bottom - top) <= SIDE - 4
    assert abs(left + right - SIDE) <= 4
    assert abs(top + bottom - SIDE) <= 4
    assert tuple(ImageStat.Stat(sprite, sprite.getchannel("A")).median[:3]) == RED


@pytest.mark.parametrize(
    ("name", "where", "tone"),
    [("emoji", (52, 55), "dark"), ("emoji", (72, 91), "light"), ("off-centre JPEG", (48, 81), "light")],
)
def test_inner_detail_is_kept(name, where, tone):
    level, _ = stencil_of(sample(name)).getpixel(where)
    assert level < 40 if tone == "dark" else level > 215


@pytest.mark.parametrize("name", ["line art", "clear line art", "huge hairlines"])
def test_line_art_is_filled_and_keeps_its_inner_lines(name):
    around_the_door = stencil_of(sample(name)).crop((45, 100, 100, 115))
    assert around_the_door.getchannel("A").getextrema() == (255, 255)
    assert around_the_door.getchannel("L").getextrema()[0] < 50


def test_a_picture_that_is_halved_to_save_memory_keeps_its_hairlines():
    huge = Shape("huge", prepare(saved(house(scale=13, width=2).convert("1"))))
    assert shape_difference(huge, sample("huge hairlines")) < 0.05


def test_a_picture_is_turned_as_its_exif_says():
    assert shape_difference(sample("turned"), Shape("upright", prepare(saved(arrow())))) < 0.05


def test_a_shape_gets_a_light_outline_on_a_dark_background():
    sprite = tinted(sample("silhouette"), RED, SIDE)
    on_dark, on_light = (outlined(sprite, ground) for ground in ((0, 0, 60), (250, 250, 250)))
    assert on_light == sprite
    assert area(on_dark.getchannel("A")) > area(sprite.getchannel("A"))
    assert min(on_dark.getpixel((SIDE // 2, on_dark.getbbox()[3] - 2))[:3]) > 200


@pytest.mark.parametrize(
    ("file", "why"),
    [
        (lambda: saved(cat()) + bytes(10 * 2**20), "larger than 10 MB"),
        (lambda: header_only(5001, 5000), "25 million pixels"),
        (lambda: header_only(60_000, 60_000), "25 million pixels"),
        (lambda: saved(cat())[:300], "damaged"),
        (lambda: saved(cat(), "TIFF"), "not a PNG"),
        (lambda: b"", "not a PNG"),
        (lambda: saved(sheet("white")[0]), "no shape"),
        (lambda: saved(sheet(CLEAR, (1, 1))[0]), "no shape"),
        (lambda: saved(Image.linear_gradient("L")), "white ground"),
    ],
)
def test_what_cannot_be_a_shape_is_refused_with_its_cause(file, why):
    with pytest.raises(PictureError, match=why):
        prepare(file())
