import re

import pytest

from tests.club import Table, labels_in, said
from tests.rig.reading import is_in_play

MINUTE, HOUR = 60, 3600


async def appoint(club, at="in 2 hours", **options):
    options = {"format": "show", **options}
    result = await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, at=at, **options)
    threads = [thread for parent in club.guild.channels.values() for thread in parent.threads]
    return result.response, Table(club, threads[-1] if threads else club.channel, club.ann, club.bo)


async def outcomes(club):
    return [[game["outcome"] for game in await club.games_of(each)] for each in (club.ann, club.bo)]


async def test_the_thread_opens_at_once_and_the_players_are_reminded_and_then_called(club):
    posted, table = await appoint(club)
    both, starts = sorted([club.ann.id, club.bo.id]), int(club.env.now().timestamp()) + 2 * HOUR
    for message in (posted, table.last):
        assert abs(int(re.search(r"<t:(\d+):F>", message.content)[1]) - starts) < MINUTE
    assert (labels_in(posted), labels_in(table.last), club.notified(table.last)) == ([["Call off"]], [], both)
    assert len(club.parts.games.live) == 0
    assert "starts <t:" in said(await club.ann.slash(table.channel, "ready"))

    await club.restart(down_for=HOUR)
    await club.wait(44 * MINUTE)
    assert len(club.posts(table.channel)) == 1
    await club.wait(2 * MINUTE)
    assert ("your match starts" in table.last.content, club.notified(table.last)) == (True, both)
    await club.wait(15 * MINUTE)
    assert (labels_in(table.last), club.notified(table.last), labels_in(club.last())) == ([["Ready"]], both, [])
    await table.get_ready()
    assert is_in_play(table.last)


async def test_a_no_show_loses_by_an_unrated_walkover_after_the_hosts_grace(club):
    _, table = await appoint(club, "in 10 minutes", grace=3)
    await club.wait(10 * MINUTE + 1)
    await club.bo.send(table.channel, "ready")
    await club.wait(2 * MINUTE)
    assert await outcomes(club) == [["playing"], ["playing"]]
    await club.wait(MINUTE + 2)
    assert await outcomes(club) == [["lost"], ["won"]]
    assert all("by walkover" in each.content for each in (table.last, club.last()))
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="show"))


@pytest.mark.parametrize("down_from", [0, 12 * MINUTE])
async def test_downtime_across_the_time_or_the_grace_gives_a_whole_new_grace(club, down_from):
    _, table = await appoint(club, "in 10 minutes")
    await club.wait(down_from)
    await club.restart(down_for=5 * HOUR)
    await club.wait(1)
    assert club.notified(table.last) == sorted([club.ann.id, club.bo.id])
    await club.ann.send(table.channel, "ready")
    await club.wait(14 * MINUTE)
    assert await outcomes(club) == [["playing"], ["playing"]]
    await club.wait(2 * MINUTE)
    assert await outcomes(club) == [["won"], ["lost"]]


async def test_when_neither_comes_it_is_abandoned_and_a_referee_can_award_it(club):
    _, table = await appoint(club, "in 5 minutes")
    await club.wait(21 * MINUTE)
    assert await outcomes(club) == [["abandoned"], ["abandoned"]]
    await club.host.slash(table.channel, "referee award", player=club.bo)
    assert await outcomes(club) == [["lost"], ["won"]]


@pytest.mark.parametrize("how", ["button", "resign", "void", "deletion"])
async def test_it_is_called_off_before_its_time_at_no_cost(club, how):
    posted, table = await appoint(club)
    assert "Only its players" in said(await club.cy.click(posted, label="Call off"))
    if how == "button":
        await club.ann.click(posted, label="Call off")
    elif how == "deletion":
        assert len((await club.export(club.ann))["plan_seats"]) == 1
        await club.delete_data(club.ann)
    else:
        await (
            club.ann.slash(table.channel, "resign")
            if how == "resign"
            else club.host.slash(table.channel, "referee void")
        )
    await club.wait(1)
    assert "called off" in club.last().content
    await club.wait(3 * HOUR)
    assert ("called off" in club.last().content, labels_in(club.last())) == (True, [])
    assert club.bo.id in club.notified(table.last)
    assert await outcomes(club) == [[], []]


async def test_a_challenge_for_a_time_stands_until_then_and_becomes_an_appointment(club):
    accepted, ignored = [
        (await club.ann.slash(club.channel, "challenge", opponent=each, at="tomorrow 21:00", timezone="Seoul")).response
        for each in (club.bo, club.cy)
    ]
    assert int(re.search(r"<t:(\d+):F>", accepted.content)[1]) % (24 * HOUR) == 12 * HOUR
    await club.wait(HOUR)
    await club.bo.click(accepted, label="Accept")
    assert [labels_in(each)[0][0] for each in club.posts()] == ["Call off", "Accept"]
    await club.wait(48 * HOUR)
    assert "Match abandoned" in club.posts()[0].content
    assert (club.last().id, "has lapsed" in club.last().content) == (ignored.id, True)


@pytest.mark.parametrize("who", ["ann", "bo"])
async def test_a_challenge_lapses_at_once_when_one_of_its_players_deletes_their_data(club, who):
    await club.ann.slash(club.channel, "challenge", opponent=club.bo, at="in 3 days")
    person = getattr(club, who)
    await club.delete_data(person)
    await club.wait(1)
    assert ("has lapsed" in club.last().content, labels_in(club.last())) == (True, [])


async def test_a_deleted_thread_is_opened_anew_at_the_time(club):
    _, table = await appoint(club, "in 5 minutes")
    club.env.backend.delete_channel(table.channel.id)
    await club.wait(5 * MINUTE + 1)
    (thread,) = club.channel.threads
    assert labels_in(club.last(thread)) == [["Ready"]]
    assert f"<#{thread.id}>" in club.last().content


@pytest.mark.parametrize("venue", ["forum", "in place"])
async def test_it_works_in_a_forum_and_in_place_and_a_death_match_prepares_from_its_time(club, venue):
    options = {"forum": club.guild.create_forum_channel("matches")} if venue == "forum" else {"threads": False}
    await club.host.slash(club.channel, "setup matches", **options)
    _, table = await appoint(club, "in 5 minutes", format="deathmatch")
    assert (len(club.posts(table.channel)), club.notified(table.last)) == (1, sorted([club.ann.id, club.bo.id]))
    await club.wait(5 * MINUTE + 1)
    await club.ann.send(table.channel, "ready")
    await club.wait(44 * MINUTE)
    assert await outcomes(club) == [["playing"], ["playing"]]
    await club.wait(2 * MINUTE)
    assert await outcomes(club) == [["won"], ["lost"]]


async def test_a_match_that_was_stored_but_never_announced_is_announced_after_the_restart(club):
    _, table = await appoint(club, "in 5 minutes")
    club.env.inject_error("POST", f"/channels/{table.channel.id}/messages", status=503, times=1)
    await club.wait(5 * MINUTE + 0.5)
    assert labels_in(table.last) == []
    await club.restart(down_for=HOUR)
    await club.wait(1)
    (opening,) = [each for each in club.posts(table.channel) if labels_in(each) and "5 rounds" in each.content]
    assert (club.notified(opening), await outcomes(club)) == (sorted([club.ann.id, club.bo.id]), [["playing"]] * 2)
