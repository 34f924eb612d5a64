"""A Death Match on a deck of 27 cards has nine to a grid, says so in its rules, and is not rated."""

from dataclasses import replace
from random import Random

import pytest

from tests.club import Table, said
from tests.features.tournaments.events import create
from tests.game.tables import new_match
from tests.rig.reading import haps_in
from triadbot.game.cards import Deck
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.grid import ANY_HAPS, deal

SEED_OF_NO_HAP = 80


def cards_on(message):
    return message.attachments[0].description.split("; ")


def test_every_nine_card_grid_holds_a_hap():
    table = new_match(DEATHMATCH).first("ready").other("ready")
    state = replace(table.state, rules=replace(table.rules, deck=Deck.FINALE))
    # About one grid in 2,200 has no Hap, and this seed deals such a one to a format that allows it.
    grids = [state.due(table.now, Random(seed)).grids[0] for seed in (SEED_OF_NO_HAP, 1, 2)]
    assert not deal(Deck.FINALE, ANY_HAPS, Random(SEED_OF_NO_HAP)).haps
    assert {(grid.deck, len(grid.cards), bool(grid.haps)) for grid in grids} == {(Deck.FINALE, 9, True)}


async def test_it_is_played_to_its_end_through_a_crash_and_its_rematch_keeps_the_deck(club):
    table = await club.match(ready=False, format="deathmatch", deck="finale")
    rules = table.last.content
    assert "when object, colour and background are each" in rules
    assert (rules.count("✅"), rules.count("❌"), "shading" in rules) == (3, 3, False)
    await table.get_ready()
    assert len(cards_on(table.shown)) == 9
    await table.type(club.ann, "gyul")
    await club.wait(1.01)
    assert "`4 7 9, 2 5 9`" in table.last.content
    assert "1 to 9" in said(await club.ann.slash(table.channel, "hap", cards="4 7 12"))
    await table.type(club.ann, " ".join(hap.replace("-", "") for hap in haps_in(table.shown)))
    await club.restart()
    await club.wait(6.01)
    for _ in range(4):
        await table.win_list_round(club.ann)
    assert "rated only with its usual number of cards" in table.last.content
    await club.bo.click((await club.ann.click(table.last, label="Rematch")).response, label="Accept")
    games = [(game["deck"], game["score"], game["ranked"]) for game in await club.games_of(club.ann)]
    assert games == [("finale", 5, False), ("finale", 0, False)]


@pytest.mark.parametrize(("deck", "cards", "rated"), [("classic", 9, False), ("deathmatch", 12, True)])
async def test_it_is_rated_only_on_its_own_deck(club, deck, cards, rated):
    await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, deck=deck)
    table = Table(club, club.channel.threads[-1], club.ann, club.bo)
    await table.get_ready()
    assert len(cards_on(table.shown)) == cards
    await club.bo.slash(table.channel, "resign")
    assert (await club.games_of(club.ann))[0]["ranked"] is rated


async def test_house_rules_may_choose_its_deck(club):
    await club.host.slash(club.channel, "rules save", name="Nine", base="deathmatch", deck="classic", rounds=1)
    table = await club.match(rules="Nine")
    assert len(cards_on(table.shown)) == 9
    await table.win_list_round(club.bo)
    assert table.is_over


async def test_a_tournament_may_choose_its_deck(club):
    event = await create(club, 2, format="deathmatch", deck="finale")
    table = event.table_of(club.ann)
    await table.get_ready()
    assert len(cards_on(table.shown)) == 9
    await club.bo.slash(table.channel, "resign")
    assert not (await club.games_of(club.ann))[0]["ranked"]
