"""Tests calls that are nearly right, calls that would spoil a game, and which game a typed call is for."""

import pytest

from tests.club import labels_in, said
from tests.rig.reading import haps_in


async def verdicts(club, person):
    return {game["format"]: [call["verdict"] for call in game["calls"]] for game in await club.games_of(person)}


async def start(club, person, command):
    return (await club.start(person, command)).response


def question(club):
    return next(post for post in club.newest_first() if "Which game" in post.content)


async def test_a_near_call_gets_the_right_form_and_talk_gets_nothing(club):
    await start(club, club.ann, "practice")
    await club.ann.send(club.channel, "ok hpa 9 5 1")
    assert "`hap 1-5-9`" in club.last().content
    await club.ann.send(club.channel, "not gyul yet")
    await club.bo.send(club.channel, "gyul pls")
    assert len(club.posts()) == 2
    assert await verdicts(club, club.ann) == {"practice": []}


async def test_in_a_match_only_the_player_on_turn_hears_of_a_near_call(club):
    table = await club.match(ready=False)
    await club.ann.send(table.channel, "rdy")
    assert "`ready`" in table.last.content
    for player in table.players:
        await player.send(table.channel, "I’m ready, good luck!")
    await club.wait(0.01)
    posts = len(club.posts(table.channel))
    await table.waiting.send(table.channel, "guyl")
    assert len(club.posts(table.channel)) == posts
    await table.on_turn.send(table.channel, "guyl")
    assert "`gyul`" in table.last.content


async def test_a_death_match_is_played_in_forum_posts(club):
    table = await club.match(format="deathmatch")
    listed = ", ".join(haps_in(table.shown))
    hint, cheer = [await club.cy.send(table.channel, text) for text in ("> try 4-7-12 👀", "score is 2-1")]
    assert (club.still_has(hint), club.still_has(cheer)) == (False, True)
    await club.ann.send(table.channel, "GYUL!!! got it")
    await club.wait(1.01)
    early = await club.bo.send(table.channel, f"I would say {listed}")
    await club.ann.send(table.channel, f"My haps: {listed}; 2 5")
    assert "only 2 and 5" in table.last.content
    await club.ann.send(table.channel, f"My haps: {listed} that's all")
    assert club.still_has(early)
    assert (await club.games_of(club.ann))[-1]["score"] == 1


async def test_calls_go_to_the_game_last_started_asked_for_or_called_in(club):
    run = await start(club, club.ann, "practice")
    hunt = await start(club, club.ann, "hunt")
    await club.ann.send(club.channel, haps_in(hunt)[0])
    assert "send only `hap" in club.last().content
    await club.ann.send(club.channel, f"hap {haps_in(hunt)[0]}")
    await club.wait(1)
    for label in haps_in(run)[0].split("-"):
        await club.ann.click(run, label=label)
    await club.ann.send(club.channel, haps_in(run)[1])
    assert await verdicts(club, club.ann) == {"practice": ["right", "right"], "hunt": ["right"]}


async def test_asking_for_the_daily_again_takes_calls_back_to_it(club):
    daily = await start(club, club.ann, "daily")
    await start(club, club.ann, "practice")
    await start(club, club.bo, "hunt")
    await start(club, club.ann, "daily")
    await club.ann.send(club.channel, haps_in(daily)[0])
    assert await verdicts(club, club.ann) == {"daily": ["right"], "practice": []}


async def test_a_call_under_a_new_hunt_is_held_and_does_not_fail_the_daily(club):
    await start(club, club.ann, "daily")
    await start(club, club.bo, "hunt")
    posts = [await club.ann.send(club.channel, "gyul") for _ in range(2)]
    assert not any(club.still_has(post) for post in posts)
    assert [labels_in(post) for post in club.posts() if "Which game" in post.content] == [[["Daily", "Hunt"]]]
    assert "someone else" in said(await club.bo.click(question(club), label="Daily"))
    await club.ann.click(question(club), label="Hunt")
    await club.wait(1)
    assert await verdicts(club, club.ann) == {"daily": [], "hunt": ["wrong"]}


async def test_a_held_call_is_judged_at_its_own_time_and_asked_about_once(club):
    daily = await start(club, club.ann, "daily")
    await start(club, club.bo, "hunt")
    await club.ann.send(club.channel, f"{', '.join(haps_in(daily))} gyul")
    assert not any(hap in post.content for post in club.posts() for hap in haps_in(daily))
    await club.wait(60)
    await club.ann.click(question(club), label="Daily")
    [game] = await club.games_of(club.ann)
    assert game["outcome"] == "solved"
    assert game["seconds"] < 30


@pytest.mark.parametrize("cause", ["later calls", "restart"])
async def test_a_held_call_that_cannot_count_says_so(club, cause):
    daily = await start(club, club.ann, "daily")
    await start(club, club.bo, "hunt")
    await club.ann.send(club.channel, "gyul")
    await club.wait(1)
    if cause == "restart":
        await club.restart()
    else:
        await club.ann.slash(club.channel, "hap", cards=", ".join(haps_in(daily)))
    await club.ann.click(question(club), label="Daily")
    assert any("make it again" in post.content for post in club.posts())
    assert (await club.games_of(club.ann))[0]["outcome"] == "playing"
    await club.ann.send(club.channel, "gyul")
    await club.wait(1)
    assert (await club.games_of(club.ann))[0]["outcome"] != "playing"


async def test_a_gyul_that_just_misses_the_end_of_a_hunt_does_not_fail_the_daily(club):
    await start(club, club.ann, "daily")
    hunt = await start(club, club.bo, "hunt")
    await club.bo.send(club.channel, f"hap {', '.join(haps_in(hunt))} gyul")
    await club.ann.send(club.channel, "gyul")
    await club.wait(6)
    assert await verdicts(club, club.ann) == {"daily": []}


@pytest.mark.parametrize("may_remove", [True, False])
async def test_haps_typed_under_a_puzzle_get_a_pointer_to_answer(club, may_remove):
    await start(club, club.ann, "puzzle")
    if not may_remove:
        club.deny_bot(club.channel, manage_messages=True)
        await club.env.settle()
    talk, haps = [await club.bo.send(club.channel, text) for text in ("grid 2 is hard", "grid 1: 1 5 9, 2 4 6")]
    assert (club.still_has(talk), club.still_has(haps)) == (True, not may_remove)
    assert ["**Answer** on the puzzle" in post.content for post in club.posts()[3:]] == [True]


async def test_a_deck_that_does_not_apply_is_named(club):
    await start(club, club.ann, "hunt")
    assert "one hunt at a time" in said(await club.bo.slash(club.channel, "hunt", deck="finale"))
    assert "one hunt" not in said(await club.bo.slash(club.channel, "hunt"))
    result = await club.bo.slash(club.channel, "practice", deck="finale", code="2JMS-NT79-J0BM")
    assert "`deck` does not apply" in said(result)
