import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from triadbot.art.palette import PANEL, WHITE
from triadbot.art.spelling import respell
from triadbot.art.text import Style, coverage, font

STYLE = Style(24, WHITE, PANEL)


@pytest.mark.parametrize(
    ("written", "drawn"),
    [
        ("Zoë Ørsted", "Zoe Orsted"),
        ("홍진호, 4.2 s", "hongjinho, 4.2 s"),
        ("Женя", "Zhenya"),
        ("さくら", "sakura"),
        ("𝓜𝓲𝓷𝓪 🎉, −1", "Mina, -1"),
        ("🎉🎉, 4.2 s", "4.2 s"),
        ("李 明 won", "… won"),
        ("two\nlines", "two lines"),
    ],
)
def test_names_are_respelt_in_letters_that_the_font_has(written, drawn):
    assert respell(written) == drawn


@given(st.text())
@example("".join(map(chr, range(0x3400))))
def test_no_text_is_drawn_with_a_missing_glyph(text):
    missing = bytes(font(24).getmask("\uffff"))
    assert all(bytes(font(24).getmask(character)) != missing for character in set(respell(text)))


@given(st.text(), st.integers(60, 400))
@example("W" * 5000, 100)
def test_a_line_keeps_to_its_width(text, width):
    assert coverage(text, STYLE, width).width <= width


def test_a_long_name_is_clipped_before_its_time_is():
    name = "Bartholomew " * 100
    assert coverage(f"{name}, 4.2 s", STYLE, 300) != coverage(f"{name}, 9.7 s", STYLE, 300)
