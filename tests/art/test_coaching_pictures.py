from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.art.samples import opened
from tests.game.tables import CHARACTERS
from triadbot.art.chart import Series, chart_picture
from triadbot.art.drill import drill_picture, miss_picture
from triadbot.art.palette import CORAL, GOLD
from triadbot.art.trios import Row, trios_picture
from triadbot.art.verdicts import Tone
from triadbot.game.cards import Deck, Look
from triadbot.game.drill import Miss
from triadbot.game.grid import Grid, write_trio

CIRCLES = Grid.from_indexes(Deck.CLASSIC, range(9))
TWELVE = Grid.from_indexes(Deck.DEATHMATCH, range(12))
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


def pixels_of(ink, picture):
    return sum(count for count, colour in opened(picture).getcolors() if colour == ink)


def times(*values, hours=24):
    points = tuple((NOON + timedelta(hours=hours * place), value) for place, value in enumerate(values))
    return Series("Practice", points, "s", lower_is_better=True)


def test_answers_name_each_trio_with_its_verdict_and_then_the_cards():
    rows = [Row((1, 5, 9), "민아, 4.2 s", Tone.GOOD), Row((1, 2, 3), "missed", Tone.MISSED), Row((4, 5, 6))]
    alt = trios_picture(CIRCLES, rows, title="Answers").alt
    assert alt.startswith("Answers: 1-5-9 (right, 민아, 4.2 s); 1-2-3 (missed); 4-5-6. Cards: 1: red circle on black")


def test_answers_with_no_rows_say_so():
    assert trios_picture(CIRCLES, [], title="Answers").alt.startswith("Answers: no Haps")


@pytest.mark.parametrize("title", ["", "1: red", "🎉"])
def test_answers_start_with_a_word_whatever_their_title(title):
    assert trios_picture(CIRCLES, [], title=title).alt[0].isalpha()


def test_twenty_rows_with_long_notes_are_all_named_in_a_picture_that_is_not_too_tall():
    trios = list(combinations(range(1, 13), 3))[-20:]
    picture = trios_picture(TWELVE, [Row(trio, "W" * 500, Tone.MISSED) for trio in trios], title="Review " * 50)
    assert len(picture.alt) <= 1024
    assert all(write_trio(trio) in picture.alt for trio in trios)
    width, height = opened(picture).size
    assert height < 1.8 * width


def test_the_feature_that_spoils_a_trio_stands_out():
    def explained(trio):
        return trios_picture(CIRCLES, [Row(trio, explained=True)], title="Example")

    assert pixels_of(CORAL, explained((1, 2, 3))) == 0
    assert pixels_of(CORAL, explained((1, 2, 4))) > 100


def test_each_tone_has_an_icon_of_its_own_shape():
    def silhouette(tone):
        icon = opened(trios_picture(CIRCLES, [Row((1, 2, 3), tone=tone)], title="Answers")).crop((390, 24, 422, 56))
        return icon.convert("L").point(lambda value: value > 100).tobytes()

    for one, other in combinations(map(silhouette, Tone), 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > 100


@given(st.text(CHARACTERS), st.text(CHARACTERS), st.text(CHARACTERS))
def test_no_text_breaks_the_answers_or_widens_them(title, note, name):
    picture = trios_picture(CIRCLES, [Row((1, 2, 3), note, name=name)], title=title)
    assert opened(picture).width == 750
    assert "1-2-3" in picture.alt


def test_a_drill_words_the_pair_and_the_numbered_choices():
    assert drill_picture(CIRCLES.cards[:2], CIRCLES.cards[2:6]).alt == (
        "Drill: which card makes a Hap with red circle on black and red circle on white? "
        "1: red circle on grey; 2: yellow circle on black; 3: yellow circle on white; 4: yellow circle on grey"
    )


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("count", [4, 5, 6])
def test_a_drill_shows_every_card_whole(deck, count):
    cards = list(deck.cards[: count + 2])
    drawings = {drill_picture(tuple(cards[:2]), cards[2:], look=Look(marks=marks)).png for marks in (False, True)}
    for place in range(len(cards)):
        changed = [*cards[:place], deck.cards[-1], *cards[place + 1 :]]
        drawings.add(drill_picture(tuple(changed[:2]), changed[2:]).png)
    assert len(drawings) == len(cards) + 2
    image = opened(drill_picture(tuple(cards[:2]), cards[2:]))
    assert len(image.crop((image.width - 8, 0, image.width, image.height)).getcolors()) == 1


def test_a_chart_sums_up_each_series_in_words():
    rating = Series("Rating", ((NOON + timedelta(days=1), 1180.4), (NOON, 1200)))
    assert chart_picture([times(61.25, 30, 42.5), rating, times(9)]).alt == (
        "Chart: Practice, 3 results, from 61.2 s on 2026-03-01 to 42.5 s on 2026-03-03, best 30 s; "
        "Rating, 2 results, from 1,200 on 2026-03-01 to 1,180 on 2026-03-02, best 1,200; "
        "Practice, one result, 9 s on 2026-03-01"
    )


@pytest.mark.parametrize(
    "series",
    [
        times(42),
        times(0, 0),
        times(30, 30, 30),
        times(50, 40, 45, hours=0),
        times(-5, 1e9),
        times(*[30] * 100, 1800),
        times(*(20 + place * 37 % 90 for place in range(5000)), hours=1),
    ],
)
def test_a_chart_of_any_results_shows_the_best_one(series):
    picture = chart_picture([series])
    plot = opened(picture).crop((0, 98, 712, 266))
    assert sum(count for count, colour in plot.getcolors() if colour == GOLD) > 150


@pytest.mark.parametrize("deck", Deck)
def test_a_wrong_pick_stays_in_view_with_its_pair_and_the_right_card(deck):
    cards = deck.cards
    misses = [Miss(cards[:2], cards[5]), Miss(cards[:2], cards[6]), Miss((cards[0], cards[3]), cards[5])]
    pictures = [drill_picture(cards[10:12], cards[12:18], miss=miss) for miss in (None, *misses)]
    assert len({picture.png for picture in pictures}) == 4
    assert [pixels_of(CORAL, picture) > 100 for picture in pictures] == [False, True, True, True]
    assert miss_picture(misses[0]).alt.endswith(f"with {cards[2]}, and not with {cards[5]}")


def test_words_change_the_alt_text_and_not_the_picture():
    one, other = (trios_picture(CIRCLES, [Row((1, 2, 3), word)], title=word) for word in ("Answers", "정답"))
    assert one.png == other.png
    assert one.alt != other.alt


def test_a_finders_name_and_time_are_drawn():
    rows = [Row((1, 2, 3), name=name, millis=millis) for name in ("Ann", "W" * 10) for millis in (4000, 9000)]
    assert len({trios_picture(CIRCLES, [row], title="Answers").png for row in rows}) == 4
