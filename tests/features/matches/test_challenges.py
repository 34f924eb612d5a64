"""Tests open challenges, getting ready, where a result is shown, and options that do not apply."""

import pytest

from tests.club import labels_in, said
from triadbot.language import spoken


async def test_anyone_but_the_challenger_accepts_an_open_challenge_once(club):
    posted = (await club.ann.slash(club.channel, "challenge", format="finale")).response
    assert (labels_in(posted), club.notified(posted.message)) == ([["Accept", "Withdraw", "Play the AI"]], [])
    assert "your own challenge" in said(await club.ann.click(posted, label="Accept"))
    await club.restart()
    await club.cy.click(posted, label="Accept")
    (thread,) = club.channel.threads
    assert (thread.name, labels_in(club.last())) == ("Finale: Ann vs Cy", [])


async def test_the_result_and_each_ruling_replace_the_pointer_even_after_a_restart(club):
    table = await club.match()
    pointer = club.last()
    assert f"The match is in <#{table.channel.id}>" in pointer.content
    await club.restart()
    await club.ann.slash(table.channel, "resign")
    number = (await club.games_of(club.ann))[0]["id"]
    assert club.last().id == pointer.id
    for words in ("**Bo** wins", "Ann **0 : 0** Bo", f"Game {number}", f"<#{table.channel.id}>"):
        assert words in club.last().content
    await club.host.slash(table.channel, "referee void")
    assert "Match void" in club.last().content


async def test_a_match_against_the_ai_tells_its_result_too(club):
    await club.ann.slash(club.channel, "play")
    await club.ann.slash(club.channel.threads[0], "resign")
    assert "Match called off" in club.last().content


@pytest.mark.parametrize("command", ["grid", "resign"])
async def test_a_command_in_the_parent_channel_points_to_the_match(club, command):
    table = await club.match()
    assert f"Your match is in <#{table.channel.id}>" in said(await club.ann.slash(club.channel, command))
    assert "no game here" in said(await club.cy.slash(club.channel, command))
    assert (await club.games_of(club.ann))[0]["outcome"] == "playing"


async def test_resigning_before_any_grid_costs_no_rating(club):
    table = await club.match(ready=False)
    await club.ann.slash(table.channel, "resign")
    assert "called off" in table.last.content
    assert (await club.games_of(club.ann))[0]["outcome"] == "abandoned"
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="show"))


async def test_a_ready_from_hours_ago_starts_nothing_and_its_owner_is_asked_again(club):
    table = await club.match(ready=False, format="deathmatch", prep=600)
    await club.ann.send(table.channel, "ready")
    await club.wait(4 * 3600)
    await club.bo.send(table.channel, "ready")
    assert club.notified(table.last) == [club.ann.id]
    assert (await club.games_of(club.bo))[0]["rounds"] == 0
    await club.ann.click(table.last, label="Ready")
    assert (await club.games_of(club.bo))[0]["rounds"] == 1


async def test_a_ready_is_taken_back_by_its_button(club):
    table = await club.match(ready=False)
    await club.ann.send(table.channel, "ready")
    assert "nothing to take back" in said(await club.bo.click(table.last, label="Not ready"))
    await club.ann.click(table.last, label="Not ready")
    await club.bo.send(table.channel, "ready")
    assert "Waiting for **Ann**" in table.last.content


async def test_an_old_option_that_does_not_apply_is_named_and_the_match_goes_ahead(club):
    assert "`prep` does not apply" in said(await club.ann.slash(club.channel, "challenge", opponent=club.bo, prep=5))
    started = await club.host.slash(
        club.channel, "referee start", first=club.ann, second=club.bo, format="finale", prep=5
    )
    assert "`prep` does not apply" in said(started)
    assert len(club.channel.threads) == 1


async def test_a_new_option_that_does_not_apply_is_refused_by_name(club):
    for option, options in {
        "quick": {"quick": True},
        "timezone": {"timezone": "Seoul"},
        "format": {"format": "finale", "rules": "tv"},
        "seconds": {"seconds": 20, "rules": "tv"},
        "rules": {"rules": "no such"},
        "at": {"at": "in 31 days"},
    }.items():
        refusal = await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, **options)
        assert (refusal.ephemeral, f"`{option}`" in said(refusal)) == (True, True)
    assert not club.channel.threads


async def test_what_the_channel_sees_is_in_the_servers_language_whoever_asks(club, monkeypatch):
    monkeypatch.setattr("triadbot.chat.words.format_name", lambda format_: f"in {spoken()}")
    await club.ann.slash(club.channel, "settings", language="ko")
    table = await club.match(club.ann, club.bo, ready=False)
    assert all("in en" in each.content for each in (club.last(), table.last))
    await club.host.slash(club.channel, "setup language", language="ko")
    assert "in ko" in said(await club.bo.slash(club.channel, "challenge"))


async def test_someone_who_presses_keys_but_is_too_slow_is_still_playing(club):
    table = await club.match()
    for _ in range(2):
        await table.on_turn.click(table.shown, label="1")
        await club.wait(5 * 11 + 6.5)
    (game,) = await club.games_of(club.ann)
    assert (game["outcome"], game["rounds"], game["calls"]) == ("playing", 3, [])


async def test_resigning_in_the_parent_channel_during_a_match_does_not_give_up_the_daily(club):
    await club.start(club.ann, "daily")
    table = await club.match()
    assert f"<#{table.channel.id}>" in said(await club.ann.slash(club.channel, "resign"))
    await club.ann.slash(table.channel, "resign")
    assert "given up" in said(await club.ann.slash(club.channel, "resign"))
