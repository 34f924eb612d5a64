import pytest

from tests.club import labels_in, past_the_welcome, said
from tests.features.daily.dailies import DAY, HOUR, SCOREBOARD_WAIT, dailies, fail, requests, schedule, set_up
from tests.rig.reading import haps_in, is_in_play


async def test_results_share_one_message_that_changes_at_most_once_in_five_seconds(club):
    await club.solve(club.ann, "daily", seconds=9)
    await club.solve(club.bo, "daily", seconds=1)
    await fail(club, club.cy)
    assert requests(club, "PATCH", club.channel) == 0
    await club.restart(down_for=SCOREBOARD_WAIT)

    (board,) = club.posts()
    assert "## Daily #1\n🥇 Bo · 1.0 s\n🥈 Ann · 9.0 s\n**3 have played** · 1 did not solve it\n" in board.content
    assert (requests(club, "PATCH", club.channel), board.flags.silent) == (1, True)
    assert is_in_play((await past_the_welcome(club.host, await club.host.click(board, label="Play"))).response)


@pytest.mark.parametrize("is_an_edit", [False, True])
async def test_a_clock_that_is_put_forward_does_not_hurry_the_next_change(club, monkeypatch, is_an_edit):
    if is_an_edit:
        await fail(club, club.ann)
        await club.wait(SCOREBOARD_WAIT)
    observe = club.parts.clock.observe
    with monkeypatch.context() as lagging:
        lagging.setattr(club.parts.clock, "observe", lambda stamp: observe(stamp - 300))
        await fail(club, club.bo)
        await club.wait(0.01)
    (board,) = dailies(club)
    changed_at = board.edited_at if is_an_edit else board.created_at
    await fail(club, club.cy)
    await club.wait(SCOREBOARD_WAIT)
    assert 5 <= (dailies(club)[0].edited_at - changed_at).total_seconds() <= SCOREBOARD_WAIT


async def test_milliseconds_only_part_a_tie(club):
    for person, seconds in ((club.ann, 9.01), (club.bo, 9.04), (club.cy, 12.34)):
        await club.solve(person, "daily", seconds=seconds)
    rows = "🥇 Ann · 9.010 s\n🥈 Bo · 9.040 s\n🥉 Cy · 12.3 s"
    assert rows in club.last().content
    assert rows in said(await club.host.slash(club.channel, "leaderboard"))


async def test_early_results_wait_for_the_scheduled_post_which_is_then_edited_and_keeps_its_picture(club):
    await schedule(club)
    await club.solve(club.ann, "daily")
    assert club.posts() == []
    await club.wait(9 * HOUR)
    await club.solve(club.bo, "daily", seconds=7)
    (post,) = club.posts()
    assert "🥇 Bo · 7.0 s\n🥈 Ann · 10.0 s" in post.content
    assert len(post.attachments) == 1


async def test_results_that_waited_for_a_post_are_shown_when_it_is_unscheduled(club):
    await schedule(club)
    await club.solve(club.ann, "daily")
    await club.host.slash(club.channel, "setup unschedule")
    await club.wait(1)
    assert "🥇 Ann" in club.last().content


async def test_a_post_that_is_scheduled_later_in_the_day_takes_the_scoreboards_place(club):
    await club.solve(club.ann, "daily")
    await club.host.click((await schedule(club)).response, label="Post now")
    (post,) = club.posts()
    assert "one attempt" in post.content
    assert "🥇 Ann" in post.content


async def test_the_chosen_channel_gets_the_scoreboard_for_as_long_as_it_takes_posts(club):
    results = club.guild.create_text_channel("results")
    chosen = await set_up(club, channel=results)
    await club.solve(club.ann, "daily")
    assert (len(dailies(club)), len(dailies(club, results))) == (0, 1)
    club.env.backend.delete_channel(results.id)
    await club.wait(DAY)
    await club.solve(club.ann, "daily")
    assert len(dailies(club)) == 1
    assert "not to their channel" in said(await club.host.slash(club.channel, "setup show"))
    assert "where the first player finishes" in said(await club.host.click(chosen.response, label="Drop the channel"))


@pytest.mark.parametrize(("status", "code"), [(429, 30046), (400, 30046), (404, 10008)])
async def test_when_edits_are_refused_one_new_message_an_hour_takes_over(club, status, code):
    await club.host.click((await schedule(club)).response, label="Post now")
    club.env.inject_error("PATCH", f"/channels/{club.channel.id}/messages/*", status=status, code=code, times=None)
    for person in (club.ann, club.bo, club.cy):
        await club.solve(person, "daily")
    assert requests(club, "POST", club.channel) == 2
    assert "1 has played" in club.last().content
    await club.wait(HOUR + 300)
    assert requests(club, "POST", club.channel) == 3
    assert ["3 have played" in each.content for each in dailies(club)] == [False, True]


async def test_a_failed_edit_is_made_later_with_no_new_message(club):
    await club.solve(club.ann, "daily")
    club.env.inject_error("PATCH", f"/channels/{club.channel.id}/messages/*", status=503)
    await club.solve(club.bo, "daily")
    await club.wait(31)
    (board,) = club.posts()
    assert "2 have played" in board.content


@pytest.mark.parametrize("results", ["board", "each"])
async def test_an_excluded_player_is_not_announced_ranked_or_counted(club, results):
    await set_up(club, results=results)
    await club.host.slash(club.channel, "setup exclude", player=club.ann)
    await club.solve(club.ann, "daily", seconds=1)
    assert club.posts() == []
    assert "First to solve it in this server" in (await club.solve(club.bo, "daily")).content
    (post,) = club.posts()
    assert "Ann" not in post.content
    assert "2 have" not in post.content


async def test_a_name_leaves_the_scoreboard_when_its_player_is_excluded_or_deleted(club):
    results = [await club.solve(person, "daily") for person in (club.ann, club.bo, club.cy)]
    await club.host.slash(club.channel, "setup exclude", player=club.ann)
    await club.delete_data(club.bo)
    await club.wait(SCOREBOARD_WAIT)
    assert "## Daily #1\n🥇 Cy · 10.0 s\n**1 has played**" in club.last().content
    assert "can't post it" in said(await club.ann.click(results[0], label="Share here"))


async def test_with_results_off_nothing_is_posted_and_the_ranking_still_counts(club):
    await set_up(club, results="off")
    assert labels_in(await club.solve(club.ann, "daily")) == [["Review"], ["Practice"]]
    await club.wait(60)
    assert club.posts() == []
    assert "🥇 Ann" in said(await club.bo.slash(club.channel, "leaderboard"))


async def test_five_503s_on_a_public_result_do_not_resend_the_private_one(club):
    await set_up(club, results="each")
    club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=503, times=5)
    await club.solve(club.ann, "daily")
    await club.wait(60)
    await club.restart()
    told = [post.content for post in club.posts(viewer=club.ann)]
    assert [sum(words in each for each in told) for words in ("Solved in", "**Ann** solved Daily #1")] == [1, 1]
    assert club.ann.user.dm_channel.last_message is None


async def test_a_crowds_results_share_messages_when_each_is_posted(club):
    await set_up(club, results="each")
    people = [club.join(f"P{number}") for number in range(8)]
    for person in people:
        await fail(club, person)
    await club.wait(6.01)
    assert [post.content.count("did not solve") for post in club.posts()] == [1, 1, 1, 5]


async def test_a_failed_share_can_be_tried_again(club):
    result = await club.solve(club.ann, "daily")
    club.env.inject_error("POST", "/interactions/*/callback", status=503, times=1)
    assert "try again" in said(await club.ann.click(result, label="Share here"))
    await club.ann.click(result, label="Share here")
    assert "already" in said(await club.ann.click(result, label="Share here"))
    assert sum("**Ann** solved" in post.content for post in club.posts()) == 1


async def test_a_run_that_ends_after_midnight_goes_on_its_own_days_scoreboard(club):
    await club.solve(club.bo, "daily")
    await club.wait(DAY - 70)
    shown = (await club.start(club.ann, "daily")).response
    await club.wait(120)
    assert "`/daily` is now #2" in said(
        await club.ann.slash(club.channel, "hap", cards=f"{', '.join(haps_in(shown))} gyul")
    )
    (board,) = club.posts()
    assert "🥈 Ann · 2:00.0" in board.content
