"""Tests what a player and an audience can see of a tournament's rounds."""

import re
from dataclasses import replace

import pytest
from discord.utils import snowflake_time

from tests.club import labels_in, said
from tests.features.tournaments.events import create
from tests.features.tournaments.test_pages import LONG_ID, record_of
from tests.game.tournaments.fields import favourites_win, started
from triadbot.chat.post import MOST_CHARACTERS
from triadbot.features.tournaments.pages import tournament_page
from triadbot.features.tournaments.results_pages import MatchFacts, StoredMatch
from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.state import PairingResult, Stage, System
from triadbot.store.records import Place


def played_out(state):
    while state.stage is Stage.RUNNING:
        state = favourites_win(state)
    return state


def with_first_result(state):
    pairing = state.pending[0]
    return rounds.record(state, replace(pairing, result=PairingResult.PLAYED, winner=min(pairing.seeds)))


async def test_anyone_can_page_back_to_a_result_with_its_game_number_and_its_place_in_the_thread(club):
    event = await create(club, 4, system="swiss")
    thread = event.table_of(club.ann).channel
    opening = club.posts(thread)[0]
    await event.win(club.ann, club.bo)
    await event.win(club.ann, club.cy)

    viewer = club.join("Viewer")
    await viewer.click((await viewer.slash(club.channel, "tournament show")).response, label="All rounds")
    page = club.last(viewer=viewer)
    number = (await club.games_of(club.ann))[0]["id"]
    link = rf"\[Game {number}\]\(https://discord.com/channels/{club.guild.id}/{thread.id}/(\d+)\)"
    place = re.search(rf"\*\*Ann\*\* beat Cy · \*\*0 : 0\*\* · {link}", page.content)[1]
    assert abs((snowflake_time(int(place)) - opening.created_at).total_seconds()) < 1
    assert labels_in(page) == [["Previous", "Next", "Find me", "Round 2"]]
    await viewer.click(page, label="Round 2")
    assert "**Ann** beat Bo" in club.last(viewer=viewer).content

    assert "Your path:** R1 lost to Ann · R2 beat P04" in said(await club.cy.slash(club.channel, "tournament show"))
    (picture,) = next(each for each in club.newest_first() if "champion" in each.content).attachments
    assert "1. Ann, 2-0-0; 2. Bo, 1-0-1; 3. Cy, 1-0-1" in picture.description


@pytest.mark.parametrize(("system", "count"), [(System.KNOCKOUT, 33), (System.SWISS, 33), (System.LEAGUE, 12)])
def test_every_match_has_its_link_whole_on_one_page_whatever_the_names(system, count):
    state = played_out(started(system, count))
    record = record_of(replace(state, entrants=tuple(replace(each, name="*" * 32) for each in state.entrants)))
    numbered = tuple(replace(each, game_id=100_000 + at) for at, each in enumerate(state.pairings) if each.second)
    byes = tuple(each for each in state.pairings if not each.second)
    record = replace(record, place=Place(LONG_ID, 1), state=replace(record.state, pairings=numbered + byes))
    facts = MatchFacts(stored={each.game_id: StoredMatch(2 * 10**12, (-10, 10)) for each in numbered})
    count = int(re.search(r"Page \d+ of (\d+)", tournament_page(record).text)[1])
    pages = [tournament_page(record, page, 1, facts) for page in (None, *range(1, count + 1))]
    linked = re.findall(r"\[Game (\d+)\]\(\S+\)", "\n".join(page.text for page in pages))
    assert list(map(int, linked)) == list(facts.stored)
    assert max(len(page.text) for page in pages) <= MOST_CHARACTERS
    assert all(len({each.route for each in page.buttons[-1]}) == len(page.buttons[-1]) for page in pages)


@pytest.mark.parametrize(
    ("system", "told"),
    [
        (System.KNOCKOUT, "**Your next opponent:** Player 2 or Player 3\n**Your path:** R1 beat Player 4"),
        (System.LEAGUE, "**Your next opponent:** Player 2\n**Your path:** R1 beat Player 4"),
        (System.SWISS, "**Your next opponent** is paired when this round ends.\n**Your path:** R1 beat Player 3"),
    ],
)
def test_a_player_sees_their_next_opponent_and_their_path_above_all_results(system, told):
    text = tournament_page(record_of(with_first_result(started(system, 4))), viewer_id=1).text
    assert text.index(told) < text.index("\n- ")


def test_a_swiss_that_ends_early_says_why():
    assert "It ended after" not in tournament_page(record_of(played_out(started(System.SWISS, 4)))).text
    all_have_met = played_out(replace(started(System.SWISS, 4), rounds=5))
    assert "after round 3 of 5, since another round would" in tournament_page(record_of(all_have_met)).text
    deserted = played_out(entries.leave(replace(started(System.SWISS, 2), rounds=3), 2))
    assert "after round 1 of 3, since fewer than two players" in tournament_page(record_of(deserted)).text


async def test_the_message_shows_live_scores_a_few_seconds_apart_and_private_matches_get_no_other(club):
    await club.host.slash(club.channel, "setup matches", private=True)
    event = await create(club, 2)
    table, posts = event.table_of(club.ann), len(club.posts())
    await table.get_ready()
    await club.wait(5.1)
    assert "Ann vs Bo · **0 : 0** in round 1" in event.text
    await table.type(table.on_turn, "gyul")
    await table.type(table.on_turn, "gyul")
    await club.wait(4)
    assert "**0 : 0**" in event.text
    await club.restart()
    await club.wait(1)
    assert "Ann vs Bo · **−1 : −1** in round 1" in event.text
    assert [each.filename for each in event.message.attachments] == ["bracket.png"]
    assert len(club.posts()) == posts


async def test_the_results_of_a_large_round_share_their_edits(club):
    event = await create(club, 18, system="swiss")
    await club.wait(20)
    for player in (club.ann, club.bo):
        await player.slash(event.table_of(player).channel, "resign")
        await club.wait(1)
    assert event.text.count("by walkover") == 1
    await club.wait(5)
    assert event.text.count("by walkover") == 2


async def test_a_restart_brings_no_early_edit_of_a_large_round(club):
    event = await create(club, 18, system="swiss")
    await club.wait(20)
    for player in (club.ann, club.bo):
        await player.slash(event.table_of(player).channel, "resign")
        await club.wait(0.1)
    edited_at = event.message.edited_at
    await club.restart()
    await club.wait(4)
    assert (event.message.edited_at, event.text.count("by walkover")) == (edited_at, 1)
    await club.wait(2)
    assert event.text.count("by walkover") == 2


def test_a_final_score_has_the_winner_first_and_explains_a_win_from_behind():
    state = started(System.SWISS, 2)
    record = record_of(
        rounds.record(state, replace(state.pending[0], result=PairingResult.PLAYED, winner=2, dealt=True))
    )
    for scores, told in {(1, 4): "**4 : 1**", (4, 1): "by resignation at **1 : 4**"}.items():
        page = tournament_page(record, 2, facts=MatchFacts(stored={1: StoredMatch(2 * 10**12, scores)}))
        assert f"**Player 2** beat Player 1 · {told} · [Game 1]" in page.text
