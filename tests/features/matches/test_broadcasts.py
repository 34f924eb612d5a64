"""A broadcast is the message that lets a channel follow a match in a private thread."""

from random import Random

import pytest

from tests.club import Table, labels_in
from tests.rig.reading import is_in_play
from triadbot.game.cards import Deck
from triadbot.game.codes import grid_code
from triadbot.game.formats.races import shuffled
from triadbot.game.grid import SOLO_HAPS, deal


@pytest.fixture
async def private(club):
    await club.host.slash(club.channel, "setup matches", private=True)
    return club


def cards_of(message):
    return message.attachments[0].description


def broadcasts(club):
    return [each for each in club.posts() if "Game " in each.content]


async def test_one_message_follows_the_match_through_a_crash_and_shows_only_finished_grids(private):
    club, table = private, await private.match()
    await club.wait(5)
    (message,) = broadcasts(club)
    assert "Ann **0 : 0** Bo\nRound 1 is in play" in message.content
    assert not message.attachments

    first_grid, haps = cards_of(table.shown), table.left
    await table.play_round(club.ann)
    await club.restart()
    second_grid = cards_of(table.shown)
    await club.wait(5)
    assert f"Ann **{len(haps) + 3} : 0** Bo\nRound 2 is in play" in club.last().content
    assert f"Answers to round 1**\nAnn: {', '.join(haps)}" in club.last().content
    assert first_grid in cards_of(club.last())
    assert not is_in_play(club.last())

    await table.play_round(club.bo)
    third_grid = cards_of(table.shown)
    await club.bo.slash(table.channel, "resign")
    await club.restart()
    await club.wait(5)
    assert [each.id for each in broadcasts(club)] == [message.id]
    assert "**Ann** wins" in club.last().content
    assert second_grid in cards_of(club.last())
    assert third_grid not in cards_of(club.last())

    own_copy = await club.cy.click(club.last(), label="Round 1")
    assert own_copy.ephemeral
    assert first_grid in cards_of(own_copy.response)
    assert labels_in(own_copy.response) == [["Round 2"]]
    await club.host.slash(table.channel, "referee replay")
    await club.host.slash(table.channel, "referee void")
    await club.wait(5)
    assert "Match void" in club.last().content


async def test_changes_within_a_few_seconds_share_one_edit(private):
    club, table = private, await private.match()
    await club.wait(5.1)
    before = club.last().content
    await table.type(table.on_turn, "gyul")
    await table.type(table.on_turn, "gyul")
    await club.wait(4)
    assert club.last().content == before
    await club.wait(1)
    assert "Ann **−1 : −1** Bo" in club.last().content


async def test_a_finished_grid_is_held_back_while_another_match_has_it_to_play(private):
    club, eve = private, private.join("Eve")
    table = await club.match()
    grid = club.parts.games.live.of_person(club.ann.id)[0].state.round.grid
    await club.host.slash(
        club.channel, "referee start", first=club.cy, second=eve, format="show", grids=grid_code(grid)
    )
    await table.play_round(club.ann)
    await club.wait(5)
    message = broadcasts(club)[0]
    assert "**Round 1** is held back" in message.content
    assert not message.attachments


async def test_an_appointment_is_broadcast_when_it_opens(private):
    await private.match(ready=False, at="in 20 minutes")
    assert not broadcasts(private)
    await private.wait(20 * 60 + 1)
    assert "Waiting for the players" in broadcasts(private)[0].content


async def test_a_broadcast_that_a_moderator_deletes_stays_away_and_the_match_goes_on(private):
    club, table = private, await private.match()
    await club.host.delete(club.last())
    await table.play_round(club.ann)
    await club.wait(5)
    assert not broadcasts(club)
    assert "Round 2 of" in table.shown.content


async def test_a_match_in_a_public_thread_has_no_broadcast(club):
    table = await club.match()
    before = [each.content for each in club.posts()]
    await table.play_round(club.ann, table.press)
    assert [each.content for each in club.posts()] == before


async def test_an_adjustment_shows_without_its_reason(private):
    club, table = private, await private.match()
    await club.host.slash(table.channel, "referee adjust", player=club.ann, points=2, reason="1-5-9 was in time")
    await club.wait(5)
    assert "Ann **2 : 0** Bo" in club.last().content
    assert club.last().content.endswith("⚖️ Ann +2")


GRID = deal(Deck.CLASSIC, SOLO_HAPS, Random(1))


@pytest.mark.parametrize("other", ["race", "appointment"])
async def test_a_broadcast_does_not_spoil_a_race_or_a_later_match(club, other):
    async def host(command, grid=GRID, **options):
        await club.host.slash(club.channel, f"referee {command}", grids=grid_code(grid), **options)

    await club.host.slash(club.channel, "setup matches", private=True)
    await host("start", first=club.ann, second=club.bo, format="show")
    table = Table(club, club.channel.threads[0], club.ann, club.bo)
    if other == "race":
        await host("race", shuffled(GRID, Random(2)))
    else:
        await host("start", first=club.cy, second=club.join("Eve"), format="show", at="in 2 hours")
    await table.get_ready()
    await table.play_round(club.ann)
    await club.wait(5)
    (broadcast,) = (each for each in club.posts() if "📺" in each.content)
    assert "**Round 1** is held back" in broadcast.content
    assert not broadcast.attachments
