from unittest.mock import patch

import discord
import pytest

from tests.club import labels_in, said
from tests.features.tournaments.events import create
from triadbot.chat.display import DiscordDisplay
from triadbot.features.tournaments.matches import LAST_BOARD_SECONDS
from triadbot.play.display import UndeliveredError

GRACE = 5 * 60 + 2
HOUR = 3600


async def test_a_knockout_runs_from_sign_up_to_a_title_through_a_restart(club):
    event = await create(club, 3, start=False)
    assert labels_in(event.message) == [["Join", "Leave"]]
    assert "already in" in await event.press(club.ann, "Join")
    await event.host("tournament start")
    assert "Bo (2) vs Cy (3)" in event.message.content
    assert event.message.attachments[0].filename == "bracket.png"
    table = event.table_of(club.bo)
    assert club.notified(table.last) == sorted([club.bo.id, club.cy.id])

    await event.win(club.cy)
    await club.restart(down_for=HOUR)
    await event.win(club.cy)
    assert "**Cy** is the champion" in event.text
    assert club.notified(club.last()) == [club.cy.id]
    assert "**Cy** is the champion" in said(await club.bo.click(club.last(), label="Results"))
    assert len(club.channel.threads) == 1
    assert await event.results() == ["bye", "played", "played"]
    assert [row["name"] for row in await event.sheet("standings")] == ["Cy", "Ann", "Bo"]
    assert "Cup" in said(await club.ann.slash(club.channel, "stats", player=club.cy))
    assert "Cup" not in said(await club.ann.slash(club.channel, "stats"))

    # The winner of a rated match is the top seed next time.
    assert "Cy has a bye" in (await create(club, 3, name="Second")).text


async def test_a_live_start_calls_everyone_to_check_in_and_leaves_out_the_absent(club):
    event = await create(club, 3, start=False, at="in 1 hour")
    await club.wait(50 * 60 + 1)
    call = club.last()
    assert club.notified(call) == sorted(each.id for each in event.players)
    await club.ann.click(call, label="Check in")
    await event.press(club.cy, "Check in")
    await club.wait(10 * 60)
    assert "Ann vs Cy" in event.text
    assert "Bo" not in event.text


async def test_a_check_in_that_the_bot_slept_through_is_held_late_and_too_few_close_it(club):
    event = await create(club, 2, start=False, at="in 1 hour")
    await club.restart(down_for=2 * HOUR)
    await club.wait(1)
    await club.restart(down_for=GRACE)
    await club.wait(1)
    assert "checked in" in await event.press(club.ann, "Check in")
    await club.wait(GRACE)
    assert "too few entrants" in event.text
    assert "too few entrants" in club.last().content


async def test_swiss_no_shows_are_withdrawn_and_may_join_again(club):
    event = await create(club, 6, system="swiss")
    await event.win(club.ann)
    table = event.table_of(club.bo)
    club.guild.remove_member(table.players[1])
    await club.bo.click(table.last, label="Ready")
    await club.wait(GRACE)
    await club.wait(LAST_BOARD_SECONDS + 1)
    assert (await event.results())[:3] == ["played", "walkover", "unplayed"]
    assert event.text.count("(withdrawn)") == 3
    assert "next round" in await event.press(club.cy, "Join")
    assert "Half of its rounds" in await event.press(club.join("Late"), "Join")
    await event.win(club.ann)
    assert "Round 3 of 3" in event.text
    assert labels_in(event.table_of(club.cy).last) == [["Ready"]]


async def test_a_leaver_gives_walkovers_but_a_match_that_has_begun_is_played_out(club):
    event = await create(club, 4, system="league")
    playing = event.table_of(club.bo)
    await playing.get_ready()
    await event.leave(club.ann)
    await event.leave(club.bo)
    assert await event.results() == ["walkover", "playing"]
    await club.cy.slash(playing.channel, "resign")
    await club.wait(0.01)
    await event.win(club.cy)
    assert await event.results() == ["walkover", "played", "played", "unplayed", "walkover", "walkover"]


async def test_a_ruling_pairs_the_next_match_anew_until_that_has_begun(club):
    event = await create(club, 3)
    await event.win(club.cy)
    semi_final = int((await event.sheet("matches"))[1]["game"])
    await event.host("referee award", player=club.bo, game=semi_final)
    assert "Ann vs Bo" in event.text
    assert [game["outcome"] for game in await club.games_of(club.cy)].count("abandoned") == 1
    await event.table_of(club.ann).get_ready()
    refused = await club.host.slash(club.channel, "referee award", player=club.cy, game=semi_final)
    assert "next match has begun" in said(refused)


async def test_a_corrected_final_moves_the_title_until_the_standings_freeze(club):
    event = await create(club, 2)
    final = event.table_of(club.ann)
    await club.bo.slash(final.channel, "resign")
    await club.wait(23 * HOUR)
    await club.host.slash(final.channel, "referee award", player=club.bo)
    await club.wait(2 * HOUR)
    assert "changed the result" in club.last().content
    assert "standings are final" in said(await club.host.slash(final.channel, "referee void"))
    assert "Cup" in said(await club.bo.slash(club.channel, "stats"))
    assert "Cup" not in said(await club.ann.slash(club.channel, "stats"))


async def test_with_hours_a_round_can_be_extended_and_the_keener_of_two_who_never_met_goes_on(club, monkeypatch):
    monkeypatch.setattr("triadbot.features.tournaments.messages.CHECK_DEADLINES_EVERY", HOUR * 1000)
    event = await create(club, 2, hours=3)
    table = event.table_of(club.ann)
    await event.host("tournament extend", hours=2)
    for player in (club.bo, club.ann, club.bo):
        await player.slash(table.channel, "ready")
        await club.wait(1.3 * HOUR)
    assert await event.results() == ["playing"]
    await club.wait(1.2 * HOUR)
    await club.wait(61)
    told = next(each for each in club.posts() if "never together" in each.content)
    assert club.notified(told) == [club.host.id]
    assert "**Bo** is the champion" in event.text


async def test_a_deleted_thread_a_deleted_person_and_a_deleted_message_do_not_stop_it(club):
    event = await create(club, 4)
    assert (await club.export(club.bo))["tournaments_entered"][0]["name"] == "Cup"
    await club.delete_data(club.bo)
    await club.wait(0.01)
    assert "**Cy** beat A former player by walkover" in event.text
    assert (await club.export(club.bo))["tournaments_entered"] == []
    thread = event.table_of(club.ann).channel
    await club.host.delete(event.message)
    club.env.backend.delete_channel(thread.id)
    await club.wait(0.01)
    event.message_id = next(each.id for each in club.posts() if each.content.startswith("## "))
    assert "was abandoned · **Ann** goes on" in event.text
    await event.win(club.cy)
    assert "**Cy** is the champion" in event.text


async def test_matches_wait_while_the_bot_may_not_post_and_cancelling_ends_them(club):
    event = await create(club, 2, start=False)
    club.deny_bot(club.channel, attach_files=True)
    await event.host("tournament start")
    await club.wait(GRACE)
    assert (await event.results(), club.channel.threads) == (["playing"], [])
    club.deny_bot(club.channel)
    await club.wait(61)
    assert labels_in(event.table_of(club.ann).last) == [["Ready"]]
    await event.host("tournament cancel")
    assert await event.results() == ["unplayed"]
    assert labels_in(event.message) == [["Previous", "Next", "Find me", "All rounds"]]
    assert (await club.games_of(club.ann))[0]["outcome"] == "abandoned"


@pytest.mark.parametrize("place", ["forum", "channel"])
async def test_matches_are_played_where_the_server_has_chosen(club, place):
    forum = club.guild.create_forum_channel("arena")
    await club.host.slash(
        club.channel, "setup matches", **({"forum": forum} if place == "forum" else {"threads": False})
    )
    event = await create(club, 2, format="deathmatch")
    table = event.table_of(club.ann)
    assert table.channel.id == (forum.threads[0] if place == "forum" else club.channel).id
    await club.host.slash(table.channel, "referee award", player=club.bo)
    await club.wait(0.01)
    assert "**Bo** is the champion" in event.text


@pytest.mark.parametrize("deleted", [True, False])
async def test_it_is_cancelled_when_its_channel_is_deleted_or_has_been_closed_to_the_bot_for_long(
    club, deleted, monkeypatch
):
    # The bot looks every minute, and a whole day of that is slow.
    monkeypatch.setattr("triadbot.features.tournaments.matches.GIVE_UP_AFTER", 10 * 60_000)
    event = await create(club, 2, start=deleted)
    other = club.guild.create_text_channel("other")
    if deleted:
        club.env.backend.delete_channel(club.channel.id)
    else:
        club.deny_bot(club.channel, send_messages=True)
        await event.host("tournament start")
        await club.restart(down_for=25 * HOUR)
        await club.wait(1)
        assert "Ann (1) vs Bo (2)" in said(await club.ann.slash(other, "tournament show"))
        await club.wait(11 * 60)
    await club.wait(1)
    assert "cancelled" in said(await club.join("Admin", administrator=True).slash(other, "tournament show"))


async def test_a_host_adds_a_player_from_a_channel_that_the_player_cannot_see(club):
    event, staff = await create(club, 0, start=False), club.guild.create_text_channel("staff")
    club.overwrite(staff, club.ann, deny=discord.Permissions(view_channel=True).value)
    club.overwrite(club.channel, club.bo, deny=discord.Permissions(view_channel=True).value)
    assert "is in" in said(await club.host.slash(staff, "tournament add", player=club.ann))
    assert "can't see" in said(await club.host.slash(staff, "tournament add", player=club.bo))
    assert [row["name"] for row in await event.sheet("standings")] == ["Ann"]


async def test_what_hosts_and_entrants_may_not_do_is_refused_with_its_cause(club):
    role = club.guild.create_role("League")
    event = await create(club, 0, start=False, role=role)
    assert "Only people with the role" in await event.press(club.ann, "Join")
    assert "Manage Threads" in await event.host("tournament start", by=club.ann)
    assert "only for a Swiss" in await event.host("tournament create", name="B", rounds=3)
    assert "zone of `at`" in await event.host("tournament create", name="B", timezone="Seoul")
    assert "going already" in await event.host("tournament create", name="cup")
    assert "nothing to extend" in await event.host("tournament extend", hours=1)
    for player in (club.ann, club.host):
        await event.host("tournament add", player=player)
    await event.host("tournament start")
    assert "own opponent" in await event.host("tournament drop", player=club.ann)
    assert "Your match" in await event.host("tournament show", by=club.ann)
    for name in "BCDE":
        await event.host("tournament create", name=name)
    assert "the limit" in await event.host("tournament create", name="F")
    assert "Choose one with `name`" in await event.host("tournament cancel")
    assert "No tournament here is called" in await event.host("tournament cancel", name="Z")


async def test_only_those_who_may_in_its_own_channel_see_it_or_run_it(club):
    await create(club, 0, start=False)
    lounge = club.guild.create_text_channel("lounge")
    club.overwrite(lounge, club.bo, allow=discord.Permissions(manage_threads=True).value)
    club.overwrite(club.channel, club.ann, deny=discord.Permissions(view_channel=True).value)
    assert "found no tournament" in said(await club.ann.slash(lounge, "tournament show"))
    assert "in that tournament's channel" in said(await club.bo.slash(lounge, "tournament cancel"))
    assert "It starts when" in said(await club.bo.slash(lounge, "tournament show"))


async def test_its_message_states_the_terms_that_its_matches_get(club):
    event = await create(club, 0, start=False, format="deathmatch", hours=24, role=club.guild.create_role("League"))
    assert "to prepare" not in event.text
    (exported,) = (await club.export(club.host))["tournaments"]
    assert (exported["message_id"], type(exported["role_id"])) == (str(event.message_id), str)


async def test_each_reader_turns_the_pages_of_a_private_copy(club):
    event = await create(club, 17)
    own = await club.ann.click(event.message, label="Next")
    assert (own.ephemeral, "Page 2 of 3" in said(own)) == (True, True)
    await club.ann.click(own.response, label="Next")
    copies = [each.content for each in club.posts(viewer=club.ann) if each.flags.ephemeral and "Page" in each.content]
    assert ["Page 3 of 3" in each for each in copies] == [True]
    assert "Page 1 of 3" in event.text


async def test_a_match_in_a_forum_gets_the_tag_of_its_format(club):
    forum = club.guild.create_forum_channel("arena")
    tags = [
        {"id": str(number), "name": name, "moderated": False, "emoji_id": None, "emoji_name": None}
        for number, name in enumerate(("Cup", "Finale", "Show Rules"), 1)
    ]
    club.env.backend.edit_channel(forum.id, {"available_tags": tags})
    await club.host.slash(club.channel, "setup matches", forum=forum)
    event = await create(club, 3)
    assert club.env.backend.get_channel(event.table_of(club.bo).channel.id).applied_tags == [3]


async def test_an_opening_post_that_a_crash_held_up_still_names_the_tournament_and_its_round(club):
    event = await create(club, 2, start=False)
    with patch.object(DiscordDisplay, "tell", side_effect=UndeliveredError):
        await event.host("tournament start")
        await club.restart()
        (thread,) = club.channel.threads
        assert thread.history() == []
    await club.wait(60)
    (opening,) = thread.history()
    assert opening.content.startswith("## Cup, round 1 · Show rules\n")
    assert labels_in(opening) == [["Ready"]]
