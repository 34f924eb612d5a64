import re

import pytest

from tests.club import Table, said
from tests.features.tournaments.events import create
from tests.rig.reading import haps_in, wrongs_in
from triadbot.chat.words import name_key
from triadbot.features.decks import DecksFeature
from triadbot.features.decks.options import read_design
from triadbot.game.cards import Deck
from triadbot.game.codes import grid_code
from triadbot.game.examples import example_grid
from triadbot.store import decks

NAME = "Our *Cup*"
OURS = {
    "shapes": "sun, heart, cloud",
    "colours": "_gold_ #ffd700, *ruby* #ff0000, @everyone #0000ff",
    "backgrounds": "black, white, grey",
}
OTHERS = OURS | {"shapes": "moon, star, square"}
ON_OURS = re.compile(r"(\d: (_gold_|\*ruby\*|@everyone) (sun|heart|cloud) on \w+(; |$)){9}")


async def store(club, words):
    """Stores the deck as `/deck save` would, without the cost of judging and drawing it."""
    design = read_design(NAME, **words, has_picture=[False] * 3)
    assert await club.parts.db.write(decks.save, club.guild.id, name_key(NAME), design, 1)


@pytest.fixture(autouse=True)
async def saved(club):
    await store(club, OURS)


def is_on_ours(message):
    return bool(ON_OURS.fullmatch(message.attachments[0].description))


async def save_over(club):
    await store(club, OTHERS)


@pytest.mark.parametrize("command", ["practice", "rush", "hunt", "puzzle"])
async def test_a_game_keeps_its_deck_through_a_new_save_and_a_restart(club, command):
    assert is_on_ours((await club.ann.slash(club.channel, command, deck="our *cup*")).response)
    await save_over(club)
    await club.restart()
    assert is_on_ours((await club.ann.slash(club.channel, "grid", marks=True)).response)


async def test_a_race_is_run_on_its_deck(club):
    posted = (await club.ann.slash(club.channel, "race", deck=NAME)).response
    assert r"Our \*Cup\* deck" in posted.content
    assert is_on_ours((await club.bo.click(posted, label="Start")).response)


async def test_verdicts_reviews_and_drills_keep_the_decks_words_as_text(club):
    assert "Saved" in said(await club.host.slash(club.channel, "deck save", name=NAME, **OURS))
    shown = (await club.ann.slash(club.channel, "practice", deck=NAME)).response
    haps, cards = haps_in(shown), shown.attachments[0].description.split("; ")
    wrong = next(
        trio for trio in wrongs_in(shown) if len({cards[int(each) - 1].split()[1] for each in trio.split("-")}) == 2
    )
    escaped = re.compile("colour: " + ", ".join([r"(\\_gold\\_|\\\*ruby\\\*|@\u200beveryone)"] * 3))
    verdict = said(await club.ann.slash(club.channel, "hap", cards=wrong))
    assert escaped.search(verdict)
    await club.ann.slash(club.channel, "hap", cards=", ".join(haps))
    result = (await club.ann.slash(club.channel, "gyul")).response
    await club.host.slash(club.channel, "deck delete", name=NAME)

    review = (await club.ann.click(result, label="Review")).response
    assert escaped.search(review.content)
    drill = (await club.ann.click(review, label="Drill")).response
    next_question = (await club.ann.click(drill, label="1")).response
    for page in (review, drill, next_question):
        assert re.search("sun|heart|cloud", page.attachments[0].description)
    assert is_on_ours((await club.ann.click(result, label="Play again")).response)
    assert "Ann" in said(await club.ann.slash(club.channel, "leaderboard", board="practice", deck="tv4"))


async def test_a_challenge_keeps_its_deck_is_rated_and_is_logged_in_its_words(club):
    asked = await club.ann.slash(club.channel, "challenge", opponent=club.bo, format="finale", deck=NAME)
    assert r"Our \*Cup\* deck" in said(asked)
    assert "unrated" not in said(asked)
    assert "Saved" in said(await club.host.slash(club.channel, "deck save", name=NAME, **OTHERS))
    await club.bo.click(asked.response, label="Accept")
    table = Table(club, club.channel.threads[0], club.ann, club.bo)
    await table.get_ready()
    assert is_on_ours(table.shown)
    await table.command(club.bo, "resign")
    log = (await club.host.slash(table.channel, "referee log")).response.attachments[-1]
    assert re.search(r"1: \S+ (sun|heart|cloud) on", (await log.read()).decode())


async def test_house_rules_keep_their_deck_and_tv4_has_the_fourth_seasons(club):
    await club.host.slash(club.channel, "rules save", name="League", base="deathmatch", deck=NAME)
    await save_over(club)
    table = await club.match(rules="League", ready=False)
    assert re.search("sun|heart|cloud", table.last.attachments[0].description)
    await table.get_ready()
    assert is_on_ours(table.shown)
    table = await club.match(club.cy, club.host, rules="tv4")
    assert re.match("1: (orange|green|purple) (sun|moon|star) on", table.shown.attachments[0].description)


async def test_a_hosts_grids_may_be_in_the_decks_words_the_usual_ones_or_codes(club):
    grid, design = example_grid(Deck.CLASSIC), await club.parts.feature(DecksFeature).decks.named(club.guild.id, NAME)
    words = "\n".join(grid.lines(design))
    misspelt = ("grid.txt", words.replace("heart", "haert", 1).encode())
    assert "nearest is 'heart'" in said(await club.host.slash(club.channel, "referee puzzle", deck=NAME, file=misspelt))
    for given in (
        {"file": ("grid.txt", words.encode())},
        {"file": ("grid.txt", "\n".join(grid.lines()).encode())},
        {"grids": grid_code(grid)},
    ):
        people = {"first": club.join("Dee"), "second": club.join("Eve")}
        await club.host.slash(club.channel, "referee start", format="finale", deck=NAME, **people, **given)
        table = Table(club, club.channel.threads[-1], *people.values())
        await table.get_ready()
        assert table.shown.attachments[0].description == "; ".join(grid.lines(design))


async def test_the_option_suggests_every_deck_takes_labels_and_refuses_other_names(club):
    offered = await club.ann.autocomplete(club.channel, "practice", "deck", "")
    assert [each["value"] for each in offered] == ["classic", "finale", "deathmatch", NAME, "tv4"]
    for label in ("deathmatch", "Death Match", "데스매치"):
        shown = (await club.ann.slash(club.channel, "practice", deck=label)).response
        assert "12: " in shown.attachments[0].description
    refusal = said(await club.bo.slash(club.channel, "hunt", deck="chess"))
    assert r"classic, finale, deathmatch, Our \*Cup\*, tv4" in refusal
    assert len(club.parts.games.live) == 1


async def test_a_rematch_is_on_the_same_deck(club):
    table = await club.match(deck=NAME)
    await table.command(club.bo, "resign")
    await save_over(club)
    await club.ann.click(table.last, label="Rematch")
    await club.bo.click(table.last, label="Accept")
    await table.get_ready()
    assert not table.is_over
    assert is_on_ours(table.last)


async def test_a_tournament_keeps_its_deck(club):
    event = await create(club, 2, start=False, deck=NAME)
    await save_over(club)
    await event.host("tournament start")
    table = event.table_of(club.ann)
    await table.get_ready()
    assert is_on_ours(table.shown)
