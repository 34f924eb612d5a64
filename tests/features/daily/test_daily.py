import re

import pytest
from sqlalchemy import insert

from tests.club import labels_in, said
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.features.daily.tables import daily_runs

DAY = 86400


async def start(club, person=None, channel=None):
    return (await club.start(person or club.ann, "daily", channel)).response


async def board(club, channel=None, person=None, **options):
    return said(await (person or club.cy).slash(channel or club.channel, "leaderboard", **options))


@pytest.fixture
def elsewhere(club):
    """Gives a channel of another server, and Ann as a member of that server."""
    guild = club.env.create_guild("Elsewhere")
    return guild.create_text_channel("general"), guild.add_member(club.ann.user)


async def test_everyone_gets_the_same_grid_privately_and_tomorrow_another(club):
    anns, bos = await start(club), await start(club, club.bo)
    assert anns.ephemeral
    assert "Daily #1" in anns.content
    assert grid_in(anns) == grid_in(bos)
    await club.restart(down_for=DAY)
    assert grid_in(await start(club, club.cy)) != grid_in(anns)
    assert not any(is_in_play(post) for post in club.posts())


async def test_asking_again_anywhere_shows_the_same_run_with_its_clock_going(club, elsewhere):
    channel, ann_there = elsewhere
    shown = await start(club)
    await club.wait(20)
    await club.start(ann_there, "daily", channel)
    await club.wait(20)
    await ann_there.slash(channel, "hap", cards=", ".join(haps_in(shown)))
    assert "Solved in 40.0 s" in said(await ann_there.slash(channel, "gyul"))
    assert not is_in_play(await start(club))
    assert len(await club.games_of(club.ann)) == 1


async def test_a_result_gives_its_share_only_among_ten_others_and_never_as_nought(club):
    async def result(name, seconds):
        return (await club.solve(club.join(name), "daily", seconds=seconds)).content

    def store_nine_others(db):
        runs = [{"user_id": each, "millis": (30 - each) * 1000} for each in range(9)]
        db.execute(insert(daily_runs).values(day=1, game_id=10**6, over=True), runs)

    await club.parts.db.write(store_nine_others)
    assert "Ahead of" not in await result("Tenth", 21)
    assert "Ahead of" not in await result("Slowest", 40)
    assert "Ahead of 54% of players everywhere" in await result("Middling", 25.5)


async def test_a_typed_call_counts_is_removed_and_gets_a_private_verdict(club):
    shown = await start(club)
    await club.ann.send(club.channel, f"hap {haps_in(shown)[0]}")
    await club.ann.send(club.channel, "hap 1 2")
    verdict, unclear = club.posts(viewer=club.ann)[-2:]
    assert "is a Hap" in verdict.content
    assert "needs three cards" in unclear.content
    assert not any(
        "Hap" in each.content.replace("Hap!", "") or "hap" in each.content
        for each in club.channel.history(viewer=club.bo)
    )


async def test_where_calls_cannot_be_removed_the_player_and_the_admin_are_told(club):
    club.deny_bot(club.channel, manage_messages=True)
    await club.ann.send(club.channel, haps_in(await start(club))[0])
    assert "Use the keypad or `/hap`" in club.last(viewer=club.ann).content
    assert "Manage Messages" in said(await club.host.slash(club.channel, "setup show"))


@pytest.mark.parametrize("lapse", ["token", "restart"])
async def test_without_a_token_a_verdict_goes_by_dm_and_the_keypad_still_works(club, lapse):
    shown = await start(club)
    first, *rest = haps_in(shown)
    await (club.wait(16 * 60) if lapse == "token" else club.restart())
    await club.ann.send(club.channel, first)
    assert "is a Hap" in club.ann.user.dm_channel.last_message.content
    for number in "-".join(rest).split("-"):
        await club.ann.click(shown, label=number)
    assert "Solved" in said(await club.ann.click(shown, label="Gyul"))


async def test_with_dms_closed_the_call_still_counts_and_nothing_leaks(club):
    hap = haps_in(await start(club))[0]
    await club.restart()
    club.env.inject_error("POST", f"/channels/{club.ann.user.dm_channel.id}/messages", status=403, code=50007)
    await club.ann.send(club.channel, hap)
    assert "Use `/daily`" in club.last().content
    assert hap not in club.last().content
    assert f"Found: {hap}" in (await start(club)).content


async def test_a_run_begun_in_a_server_can_be_typed_in_a_dm(club):
    for call in [*haps_in(await start(club)), "gyul"]:
        await club.ann.send_dm(call)
    assert "Solved" in club.ann.user.dm_channel.last_message.content
    assert "🥇 Ann" in club.last().content


async def test_a_result_is_shared_without_spoilers(club):
    await club.solve(club.bo, "daily", seconds=50)
    await club.solve(club.cy, "daily", seconds=5)
    shown = await start(club)
    await club.wait(20)
    await club.ann.slash(club.channel, "hap", cards=", ".join([wrong_in(shown), *haps_in(shown)]))
    private = (await club.ann.slash(club.channel, "gyul")).response
    await club.ann.click(private, label="Share here")

    assert club.last().content == (
        "**Ann** solved Daily #1 in **30.0 s**\n"
        "🟨🟨🟨🟨🟨🟨🟩🟥\n"
        "-# 1 penalty (+10 s) · 🔥 Streak: 1 day · #2 of 3 in this server · Game 3"
    )
    assert not club.last().attachments
    assert "The next Daily comes <t:1767312000:R>" in private.content
    assert "```\nTriad Hunt Daily #1\n🟨🟨🟨🟨🟨🟨🟩🟥 30.0 s 🔥1\n```" in private.content


async def test_answers_stay_hidden_until_the_day_and_its_last_run_are_over(club):
    await club.wait(DAY - 600)
    await start(club)
    failed = (await club.ann.slash(club.channel, "gyul")).response
    assert not failed.attachments
    assert not re.search(r"\d-\d-\d", failed.content)
    late = await start(club, club.bo)
    await club.wait(700)
    assert "waits until nobody can play it" in said(await club.ann.click(failed, label="Review"))
    assert "waits until nobody can play it" in said(await club.ann.slash(club.channel, "review"))
    assert "By kind" not in said(await club.ann.slash(club.channel, "stats"))

    await club.bo.slash(club.channel, "hap", cards=", ".join(haps_in(late)))
    assert re.search("Daily #1\n.* 11:40.0", said(await club.bo.slash(club.channel, "gyul")))
    assert "closes everywhere" in said(await club.ann.slash(club.channel, "review"))
    await club.wait(DAY / 2)
    assert f"Missed: {', '.join(haps_in(late))}" in said(await club.ann.slash(club.channel, "review"))


@pytest.mark.parametrize("ending", ["resign", "idle"])
async def test_a_resigned_or_abandoned_daily_is_a_used_attempt(club, ending):
    await start(club)
    await (club.ann.slash(club.channel, "resign") if ending == "resign" else club.wait(1802))
    assert not is_in_play(await start(club))
    assert club.ann.user.dm_channel.last_message is None


async def test_streaks_and_the_boards_follow_the_days(club):
    # The first of January is a Thursday, so the fifth starts a new week.
    for day in range(1, 6):
        await club.solve(club.ann, "daily", seconds=10)
        if day != 3:
            await club.solve(club.bo, "daily", seconds=5)
        await club.restart(down_for=DAY)
    assert "Nobody is ranked yet" in await board(club)
    assert "🥇 Bo · 1 solved" in await board(club, period="week")
    for period in ("month", "all"):
        assert "🥇 Ann · 5 solved · average 10.0 s\n🥈 Bo · 4 solved" in await board(club, period=period)
    assert "🥇 Ann · 5 days · best 5\n🥈 Bo · 2 days · best 2" in await board(club, board="streak")
    await club.restart(down_for=DAY)
    assert "Nobody is ranked yet" in await board(club, board="streak")


async def test_a_daily_counts_only_where_it_was_played_or_shared(club, elsewhere):
    channel, ann_there = elsewhere
    stranger = club.join("Eve", guild=ann_there.guild)
    await club.solve(club.ann, "daily")
    assert "Ann" not in await board(club, channel, stranger)
    assert "No finished games" in said(await stranger.slash(channel, "stats", player=ann_there))
    result = await start(club, ann_there, channel)
    assert labels_in(result)[0] == ["Share here", "Review"]
    await ann_there.click(result, label="Share here")
    assert "First to solve it in this server" in club.posts(channel)[1].content
    assert "Ann" in await board(club, channel, stranger)
    assert "already" in said(await ann_there.click(result, label="Share here"))


async def test_an_excluded_player_leaves_the_rankings_until_put_back(club):
    await club.solve(club.ann, "daily")
    await club.host.slash(club.channel, "setup exclude", player=club.ann)
    assert "Ann" not in await board(club) + await board(club, board="streak")
    await club.host.slash(club.channel, "setup exclude", player=club.ann, excluded=False)
    assert "Ann" in await board(club)
