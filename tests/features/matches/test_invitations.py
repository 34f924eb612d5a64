"""Tests whom a challenge notifies, how often, and how long it stands."""

import pytest

from tests.club import labels_in, said

MINUTE, HOUR = 60, 3600


async def challenge(club, person, **options):
    posted = (await person.slash(club.channel, "challenge", **options)).response
    return posted, club.notified(posted.message)


async def pass_time(club, seconds):
    await club.wait(seconds)
    await club.sweep()


async def choose_role(club):
    role = club.guild.create_role("Players", mentionable=True)
    return role, (await club.host.slash(club.channel, "setup matches", role=role)).response


@pytest.mark.parametrize("ending", ["Decline", "Withdraw", "lapse"])
async def test_after_a_challenge_that_was_not_accepted_the_challenger_waits_an_hour_to_notify_again(club, ending):
    posted, notified = await challenge(club, club.ann, opponent=club.bo)
    assert notified == [club.bo.id]
    await pass_time(club, 5 * MINUTE + 1 if ending == "lapse" else 4 * MINUTE)
    if ending != "lapse":
        await (club.bo if ending == "Decline" else club.ann).click(posted, label=ending)
    await club.restart(down_for=55 * MINUTE if ending == "Withdraw" else 59 * MINUTE)
    again, notified = await challenge(club, club.ann, opponent=club.bo)
    assert (notified, "notifies nobody" in again.content) == ([], True)
    await club.ann.click(again, label="Withdraw")
    assert (await challenge(club, club.cy, opponent=club.bo))[1] == [club.bo.id]
    await club.wait(2 * MINUTE)
    assert (await challenge(club, club.ann, opponent=club.bo))[1] == [club.bo.id]


async def test_accepting_ends_the_wait_and_deleting_ones_data_does_not(club):
    await club.bo.click((await challenge(club, club.ann, opponent=club.bo))[0], label="Decline")
    await club.delete_data(club.ann)
    posted, notified = await challenge(club, club.ann, opponent=club.bo)
    assert notified == []
    await club.bo.click(posted, label="Accept")
    assert (await challenge(club, club.ann, opponent=club.bo))[1] == [club.bo.id]


async def test_someone_who_refuses_challenges_gets_neither_one_nor_a_rematch(club):
    table = await club.match()
    await club.bo.slash(table.channel, "resign")
    assert "Nobody can challenge you" in said(await club.bo.slash(club.channel, "settings", challenges=False))
    assert (await club.export(club.bo))["challenge_refusals"] == [{"user_id": str(club.bo.id)}]
    for refused in (
        await club.ann.slash(club.channel, "challenge", opponent=club.bo),
        await club.ann.click(table.last, label="Rematch"),
    ):
        assert (refused.ephemeral, "does not take challenges" in said(refused)) == (True, True)
    await club.bo.slash(club.channel, "settings", challenges=True)
    assert (await challenge(club, club.ann, opponent=club.bo))[1] == [club.bo.id]


@pytest.mark.parametrize(("rules", "named", "hours"), [(None, False, 1), ("post", False, 24), ("post", True, 24)])
async def test_an_open_challenge_stands_for_an_hour_and_one_with_long_turns_for_a_day(club, rules, named, hours):
    await club.host.slash(club.channel, "rules save", name="post", seconds=HOUR)
    options = ({"rules": rules} if rules else {}) | ({"opponent": club.bo} if named else {})
    await challenge(club, club.ann, **options)
    await pass_time(club, hours * HOUR - 1)
    assert "Accept" in labels_in(club.last())[0]
    await pass_time(club, 2)
    assert "has lapsed" in club.last().content


async def test_open_challenges_notify_the_role_once_in_ten_minutes_until_an_admin_stops_it(club):
    role, reply = await choose_role(club)
    await club.host.slash(club.channel, "setup matches", threads=False)
    assert f"<@&{role.id}>" in said(await club.host.slash(club.channel, "setup show"))
    assert (await challenge(club, club.ann, opponent=club.bo))[1] == [club.bo.id]
    assert (await challenge(club, club.ann))[1] == [role.id]
    await club.restart(down_for=9 * MINUTE)
    assert (await challenge(club, club.bo))[1] == []
    await club.wait(MINUTE)
    assert (await challenge(club, club.cy))[1] == [role.id]
    await club.host.click(reply, label="Notify no role")
    await club.wait(10 * MINUTE)
    assert (await challenge(club, club.host))[1] == []


@pytest.mark.parametrize("threads", [True, False])
@pytest.mark.parametrize("options", [{}, {"at": "in 2 hours"}])
async def test_whoever_posted_an_open_challenge_is_notified_when_it_is_taken(club, threads, options):
    await club.host.slash(club.channel, "setup matches", threads=threads)
    posted, _ = await challenge(club, club.ann, **options)
    await club.wait(50 * MINUTE)
    await club.bo.click(posted, label="Accept")
    news = club.last(club.channel.threads[0] if threads else club.channel)
    assert news.id != posted.message.id
    assert club.ann.id in club.notified(news)


@pytest.mark.parametrize("threads", [True, False])
async def test_a_match_against_the_ai_meanwhile_does_not_keep_anyone_from_accepting(club, threads):
    await club.host.slash(club.channel, "setup matches", threads=threads)
    posted, _ = await challenge(club, club.ann)
    await club.ann.click(posted, label="Play the AI")
    await club.bo.click(posted, label="Accept")
    assert len(await club.games_of(club.ann)) == 2
    assert [game["outcome"] for game in await club.games_of(club.bo)] == ["playing"]
