"""A game leaves one live board in a channel, however much people talk."""

from itertools import cycle, zip_longest

import pytest

from tests.club import labels_in
from tests.rig.chat import CHAT
from tests.rig.reading import haps_in, is_in_play, wrong_in


def grids(club, channel=None):
    return [each for each in club.posts(channel) if each.attachments]


def is_closed(opening):
    return (labels_in(opening), "<t:" in opening.content, "Gyul" in opening.content) == ([], False, True)


async def test_a_hunt_and_two_runs_amid_a_hundred_lines_of_chat_leave_three_messages(club):
    people = [club.ann, club.bo, club.cy, club.join("Di"), club.join("Ed")]
    games = []
    for command, players in (("hunt", people[2:]), ("practice", people[:1]), ("practice", people[1:2])):
        board = (await players[0].slash(club.channel, command)).response
        games.append(list(zip(cycle(players), [*(f"hap {each}" for each in haps_in(board)), "gyul"])))
    calls, talk = [call for turn in zip_longest(*games) for call in turn if call], list(zip(cycle(people), CHAT[:100]))
    for number, call in enumerate(calls):
        for person, text in (*talk[number :: len(calls)], call):
            await person.send(club.channel, text)
    assert sorted("Solved in" in each.content for each in club.posts()) == [False, True, True]
    assert [each.attachments[0].description[:7] for each in grids(club)] == ["Answers"]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_hunts_old_board_goes_when_it_moves(club, restart):
    board = (await club.ann.slash(club.channel, "hunt")).response
    for hap in [*haps_in(board), "gyul"]:
        await club.cy.send(club.channel, "anyone for lunch?")
        if restart:
            await club.restart()
        call = await club.bo.send(club.channel, hap if hap == "gyul" else f"hap {hap}")
        assert [each.id > call.id for each in club.posts()] == [True]
    assert "The hunt is over" in club.last().content


async def test_a_puzzle_that_is_shown_again_takes_all_its_old_grids_away(club):
    await club.ann.slash(club.channel, "puzzle")
    first = club.last().id
    await club.restart()
    await club.bo.slash(club.channel, "puzzle")
    assert [each.id > first for each in club.posts()] == [True] * 3


async def test_replies_to_what_was_typed_go_when_the_game_ends(club):
    await club.ann.slash(club.channel, "practice")
    await club.ann.send(club.channel, "hap 1 2")
    assert len(club.posts()) == 2
    await club.ann.slash(club.channel, "resign")
    assert ["given up" in each.content for each in club.posts()] == [True]


async def test_a_matchs_own_thread_keeps_its_rules_and_one_message_a_round(club):
    table = await club.match(quick=True)
    for _ in range(3):
        await table.play_round(club.ann)
    opening, *rounds = club.posts(table.channel)
    assert is_closed(opening)
    assert [each.attachments[0].description[:18] for each in rounds] == [f"Answers to round {n}" for n in "123"]


async def test_a_match_in_place_keeps_one_board(club):
    await club.host.slash(club.channel, "setup matches", threads=False)
    table = await club.match(quick=True)
    for _ in range(3):
        await table.play_round(club.ann)
        assert [each.id for each in grids(club)] == [table.last.id]


async def test_a_death_match_in_place_keeps_one_grid_and_its_lists_as_text(club):
    await club.host.slash(club.channel, "setup matches", threads=False)
    table = await club.match(format="deathmatch")
    wrong = wrong_in(table.last)
    await club.ann.slash(club.channel, "hap", cards=f"gyul {wrong}")
    await club.wait(1.01)
    await club.wait(61.01)
    assert [each.id for each in club.posts() if is_in_play(each)] == [table.last.id]
    assert f"listed {wrong}. That list fails" in club.posts()[-2].content


async def test_a_death_matchs_thread_keeps_each_rounds_grid_lists_and_answers(club):
    table = await club.match(format="deathmatch")
    grid = table.last
    await club.ann.slash(table.channel, "hap", cards=f"gyul {wrong_in(grid)}")
    await club.wait(1.01)
    await club.bo.send(table.channel, ", ".join(haps_in(grid)))
    _, first, *lists, answers = club.posts(table.channel)
    assert (first.id, answers.attachments[0].description[:7]) == (grid.id, "Answers")
    assert ("That list fails" in lists[-1].content, any(each.attachments for each in lists)) == (True, False)


@pytest.mark.parametrize("way", ["typed", "restart", "resign"])
async def test_an_opening_post_stops_asking_for_ready_and_keeps_its_picture(club, way):
    table = await club.match(format="deathmatch", ready=False)
    before = table.last
    await club.ann.send(table.channel, "ready")
    assert labels_in(club.posts(table.channel)[0]) == [["Ready"]]
    if way == "restart":
        await club.restart()
    await (club.bo.slash(table.channel, "resign") if way == "resign" else club.bo.send(table.channel, "ready"))
    opening, _ = club.posts(table.channel)
    assert is_closed(opening)
    assert [each.id for each in opening.attachments] == [before.attachments[0].id]


async def test_tidying_a_keypad_match_amid_talk_spends_none_of_the_bots_requests(club):
    table = await club.match(quick=True, ready=False)
    before = len(club.env.http_requests)
    await table.get_ready()

    async def press_after_talk(player, call):
        await club.cy.send(table.channel, "good luck both")
        await table.press(player, call)

    for _ in range(2):
        await table.play_round(club.ann, press_after_talk)
    assert len(club.posts(table.channel)) == 4
    assert [each.path for each in club.env.http_requests[before:] if each.path.startswith("/channels")] == []
