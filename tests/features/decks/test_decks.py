from io import BytesIO

import pytest
from PIL import Image
from simcord.backend.errors import SetupError

from tests.art.samples import SAMPLES, cat, saved
from tests.club import said
from triadbot.art.grids import design_picture
from triadbot.card_words import deck_name
from triadbot.features.decks import DecksFeature, decks
from triadbot.game.cards import Deck
from triadbot.game.designs import FOURTH_SEASON
from triadbot.language import speaking

USUAL = {"shapes": "Suns, heart, lightning bolt", "colours": "gold, red, blue", "backgrounds": "black, white, gray"}


async def save(club, name="Ours", **options):
    return await club.host.slash(club.channel, "deck save", name=name, **USUAL | options)


async def listed(club):
    return said(await club.host.slash(club.channel, "deck show"))


async def test_a_deck_of_pictures_is_saved_shown_after_a_restart_and_deleted(club):
    pictures = {"first": ("cat.png", SAMPLES["silhouette"]()), "third": ("house.jpg", SAMPLES["line art"]())}
    answer = await save(
        club, "Our *Cup*", shapes="@everyone, star, _hut_", colours="gold, green #0a0, blue", **pictures
    )
    assert "Colours: gold (G), green (R), blue (B)" in said(answer)
    assert all(text in said(answer) for text in (r"Our \*Cup\*", r"\_hut\_", "@\u200beveryone", "black (dots)"))
    (sheet,) = answer.response.attachments
    assert "Shapes: @everyone, star, _hut_" in sheet.description
    assert (252, 212, 0) in {colour for _, colour in Image.open(BytesIO(await sheet.read())).convert("RGB").getcolors()}

    await club.restart()
    shown = await club.host.slash(club.channel, "deck show", name="our *cup*")
    assert await shown.response.attachments[0].read() == await sheet.read()
    offered = await club.host.autocomplete(club.channel, "deck show", "name", "")
    assert [each["value"] for each in offered] == ["Our *Cup*", "tv4"]
    other = club.env.create_guild("Other")
    stranger = club.join("Dee", other, manage_threads=True)
    assert "no deck of that name" in said(
        await stranger.slash(other.create_text_channel("hall"), "deck show", name="Our *Cup*")
    )
    assert "Deleted" in said(await club.host.slash(club.channel, "deck delete", name="Our *Cup*"))
    assert "Cup" not in await listed(club)


async def test_what_cannot_be_saved_is_refused_with_its_cause_and_changes_nothing(club):
    await save(club)
    kept = club.parts.feature(DecksFeature).decks
    before, twin = await kept.named(club.guild.id, "Ours"), ("cat.png", saved(cat()))
    for words, options in {
        "`shapes` needs three names": {"shapes": "sun, moon"},
        "does not draw “dragon”. Attach a picture of it as `second`": {"shapes": "sun, dragon, moon"},
        "`shapes` has “sun” twice": {"shapes": "sun, Suns, moon"},
        "“wine” in `colours` is not a colour": {"colours": "wine, red, blue"},
        r"ff0000” in `colours` is not a colour": {"colours": "#ff0000, gold, blue"},
        "“transparent” in `backgrounds`": {"backgrounds": "transparent, black, white"},
        "24 characters": {"colours": f"{'x' * 25} #ff0000, gold, blue"},
        "“on sun on black” would be misread": {"colours": "on #ff0000, gold, blue"},
        "colours “red” and “crimson” are too close": {"colours": "red, crimson, blue"},
        "backgrounds “white” and “ivory” are too close": {"backgrounds": "black, white, ivory"},
        "“snow” vanishes on the background “white”": {"colours": "snow, red, blue"},
        "shapes “cat” and “kit” look alike": {"shapes": "cat, kit, sun", "first": twin, "second": twin},
        "`third` can't be used. It is damaged": {"third": ("notes.png", b"notes")},
        "`first` can't be used. It is larger than 10 MB": {"first": ("big.png", bytes(10 * 2**20 + 1))},
        "built in": {"name": "Finale"},
        "32 characters": {"name": "x" * 33},
    }.items():
        assert words in said(await save(club, **options))
    assert await kept.named(club.guild.id, "Ours") == before
    assert "built in" in said(await club.host.slash(club.channel, "deck delete", name="tv4"))
    with pytest.raises(SetupError, match="not visible"):
        await club.cy.slash(club.channel, "deck delete", name="Ours")


async def test_a_full_server_can_only_replace_a_deck(club, monkeypatch):
    monkeypatch.setattr(decks, "MOST_DECKS", 1)
    await save(club)
    assert "which is the limit" in said(await save(club, "One more", first=("notes.png", b"not even read")))
    replaced = said(await save(club, "OURS", colours="red, green, blue"))
    assert all(words in replaced for words in ("Saved", "everyone gets the marks"))


async def test_a_deck_cannot_take_a_built_in_decks_label_in_any_language(club):
    for language in ("en", "ko"):
        with speaking(language):
            label = deck_name(Deck.DEATHMATCH)
        assert "is built in" in said(await save(club, label))


async def test_the_fourth_seasons_deck_is_built_in(club):
    shown = await club.host.slash(club.channel, "deck show", name="TV4")
    assert await shown.response.attachments[0].read() == design_picture(FOURTH_SEASON).png
