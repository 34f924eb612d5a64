"""Tests what hosts and referees do to a tournament that is under way, and how a player leaves it."""

import re

import discord
import pytest

from tests.club import labels_in, said
from tests.features.tournaments.events import create

GRACE = 5 * 60 + 2
HOUR = 3600


async def games(event):
    return [int(row["game"]) for row in await event.sheet("matches") if row["game"]]


async def test_a_start_with_one_entrant_is_refused_and_changes_nothing(club):
    event = await create(club, 1, start=False)
    before = event.text
    assert "at least two entrants" in await event.host("tournament start")
    assert event.text == before
    await event.press(club.bo, "Join")
    assert "has started" in await event.host("tournament start")


@pytest.mark.parametrize("system", ["knockout", "swiss"])
async def test_a_dropped_player_loses_the_match_in_play_and_deleting_their_data_does_not_lift_the_drop(club, system):
    event = await create(club, 4, system=system)
    await event.win(club.ann, club.bo)
    final = event.table_of(club.ann)
    await final.get_ready()
    await club.restart()
    await event.host("tournament drop", player=club.ann)
    assert "awarded the match to Bo" in final.last.content
    if system == "swiss":
        await club.delete_data(club.ann)
        await event.win(club.cy)
        assert "4. A former player (dropped)" in event.text
    assert "**Bo** is the champion" in event.text
    assert (await event.sheet("standings"))[-1]["seed"] == "1"


async def test_a_void_knockout_match_is_played_again_in_a_new_thread(club):
    event = await create(club, 2)
    first = event.table_of(club.ann)
    await event.win(club.ann)
    (voided,) = await games(event)
    await event.host("referee void", game=voided)
    assert "Cup" not in said(await club.ann.slash(club.channel, "stats"))
    await club.restart()
    again = event.table_of(club.ann)
    assert again.channel.id != first.channel.id
    await again.get_ready()
    assert "Rule on that one" in await event.host("referee award", player=club.ann, game=voided)
    await club.ann.slash(again.channel, "resign")
    await club.wait(0.01)
    assert "**Bo** is the champion" in event.text


async def test_an_award_of_a_void_match_calls_off_the_one_that_was_to_replace_it(club):
    event = await create(club, 2)
    (voided,) = await games(event)
    await event.host("referee void", game=voided)
    again = event.table_of(club.ann)
    await event.host("referee award", player=club.bo, game=voided)
    assert ("**Bo** is the champion" in event.text, await games(event)) == (True, [voided])
    assert "abandoned" in again.last.content


async def test_a_void_is_not_played_again_if_one_of_its_players_was_dropped(club):
    event = await create(club, 4)
    await event.win(club.ann)
    await event.host("tournament drop", player=club.ann)
    await event.host("referee void", game=(await games(event))[0])
    assert "Ann vs P04 is void · **P04** goes on" in event.text


async def test_a_wrong_award_is_put_right_by_another(club):
    event = await create(club, 2)
    final = event.table_of(club.ann)
    for winner in (club.ann, club.bo):
        await club.host.slash(final.channel, "referee award", player=winner)
        await club.wait(0.01)
        assert f"**{winner.name}** is the champion" in event.text


async def test_leaving_after_the_start_is_confirmed_and_a_host_can_bring_a_leaver_back(club):
    event = await create(club, 4, system="league")
    assert "not in this tournament" in await event.press(club.host, "Leave")
    asked = await club.ann.click(event.message, label="Leave")
    assert (asked.ephemeral, labels_in(asked.response)) == (True, [["Leave", "Stay"]])
    await club.ann.click(asked.response, label="Stay")
    assert await event.results() == ["playing", "playing"]
    await event.leave(club.ann)
    assert "is in" in await event.host("tournament add", player=club.ann)
    await event.win(club.bo)
    assert await event.results() == ["walkover", "played", "playing", "playing"]


async def test_a_knockout_leaver_plays_again_once_they_are_added_and_the_walkover_is_voided(club):
    event = await create(club, 4)
    await event.leave(club.ann)
    assert "only if you void it" in await event.host("tournament add", player=club.ann)
    await event.host("referee void", game=(await games(event))[0])
    await event.win(club.ann)
    assert await event.results() == ["played", "playing"]


async def test_a_swiss_no_show_is_told_once_and_an_award_brings_them_back(club):
    event = await create(club, 4, system="swiss")
    await event.table_of(club.bo).get_ready()
    playing, missed = event.table_of(club.bo), event.table_of(club.ann)
    await club.host.slash(playing.channel, "referee pause")
    await club.ann.click(missed.last, label="Ready")
    await club.wait(GRACE)
    await club.restart()
    (told,) = (each for each in club.posts() if "have been withdrawn" in each.content)
    assert (club.notified(told), labels_in(told)) == ([club.cy.id], [["Join"]])
    await club.host.slash(missed.channel, "referee award", player=club.cy)
    await club.host.slash(playing.channel, "referee award", player=club.bo)
    await club.wait(0.01)
    assert "withdrawn" not in event.text
    assert "Bo vs Cy" in event.text


async def paused_final(club, **options):
    event = await create(club, 2, **options)
    table = event.table_of(club.ann)
    await table.get_ready()
    await club.host.slash(table.channel, "referee pause")
    return event, table


async def test_a_pause_in_a_live_tournament_ends_after_half_an_hour_and_a_no_show_loses(club):
    event, table = await paused_final(club)
    await club.wait(29 * 60)
    assert "Ready" not in str(labels_in(table.last))
    await club.wait(61)
    assert labels_in(table.last) == [["Ready"]]
    await club.bo.click(table.last, label="Ready")
    await club.wait(GRACE)
    await club.wait(1)
    assert "**Bo** beat Ann by walkover" in event.text


async def test_with_hours_a_pause_ends_after_a_day_and_the_new_deadline_is_shown(club):
    event, table = await paused_final(club, hours=48)
    await club.wait(23.9 * HOUR)
    assert "Ready" not in str(labels_in(table.last))
    await club.wait(0.2 * HOUR)
    closes = re.search(r"<t:(\d+)", table.last.content)[1]
    assert f"by <t:{closes}:f>" in await event.host("tournament show")


async def test_a_match_that_can_open_nowhere_waits_and_the_host_is_told_once(club):
    event = await create(club, 2, start=False)
    club.overwrite(club.channel, club.bo, deny=discord.Permissions(view_channel=True).value)
    await event.host("tournament start")
    for _ in range(2):
        await club.wait(61)
    (told,) = (each for each in club.posts() if "can't open yet" in each.content)
    assert (club.notified(told), club.channel.threads) == ([club.host.id], [])
    club.overwrite(club.channel, club.bo)
    await club.wait(61)
    await event.win(club.bo)
    assert "**Bo** is the champion" in event.text


@pytest.mark.parametrize(
    ("options", "shut_out", "result", "outcome"),
    [
        ({}, ["ann"], "walkover", "**Bo** is the champion"),
        ({"system": "league"}, ["bo"], "walkover", "**Ann** is the champion"),
        ({"system": "swiss"}, ["ann", "bo"], "unplayed", "no champion"),
    ],
)
async def test_whoever_is_shut_out_for_the_rounds_usual_time_loses(club, options, shut_out, result, outcome):
    event = await create(club, 2, start=False, **options)
    for name in shut_out:
        club.overwrite(club.channel, getattr(club, name), deny=discord.Permissions(view_channel=True).value)
    await event.host("tournament start")
    assert "loses by walkover" in club.last().content
    await club.wait(5 * 60 - 30)
    assert await event.results() == ["playing"]
    await club.wait(61)
    assert await event.results() == [result]
    assert outcome in event.text


async def test_nobody_loses_a_match_that_the_bot_may_open_no_private_thread_for(club, monkeypatch):
    monkeypatch.setattr("triadbot.features.tournaments.matches.GIVE_UP_AFTER", 10 * 60_000)
    await club.host.slash(club.channel, "setup matches", private=True)
    event = await create(club, 2, start=False)
    club.deny_bot(club.channel, create_private_threads=True)
    await event.host("tournament start")
    await club.wait(GRACE)
    assert await event.results() == ["playing"]
    await club.wait(GRACE + 60)
    assert "cancelled" in event.text


async def test_a_host_who_has_entered_may_drop_nobody_but_themselves_even_after_leaving(club):
    event = await create(club, 3, start=False, system="league")
    await event.press(club.host, "Join")
    await event.host("tournament start")
    for rival in event.players:
        assert "any other rival" in await event.host("tournament drop", player=rival)
    assert "(dropped)" not in event.text
    await event.leave(club.host)
    assert "any other rival" in await event.host("tournament drop", player=club.cy)
    assert "has been dropped" in await event.host("tournament drop", player=club.host)
    assert "any other rival" in await event.host("tournament drop", player=club.cy)


async def test_a_host_who_has_been_knocked_out_may_drop_a_player(club):
    event = await create(club, 3, start=False)
    await event.press(club.host, "Join")
    await event.host("tournament start")
    await club.host.slash(event.table_of(club.ann).channel, "resign")
    await club.wait(0.01)
    assert "has been dropped" in await event.host("tournament drop", player=club.cy)
