import pytest

from tests.club import past_the_welcome, said
from tests.features.daily.dailies import DAY, HOUR, SCOREBOARD_WAIT, dailies, fail, schedule, set_up
from tests.rig.reading import grid_in, is_in_play
from triadbot.features.schedules import SchedulesFeature, queries


async def server_in(club, zone):
    """Makes a server in this time zone, and returns its channel and Ann as a member of it."""
    guild = club.env.create_guild(zone)
    channel = guild.create_text_channel("general")
    await club.join("Admin", guild=guild, manage_guild=True).slash(channel, "setup daily", timezone=zone)
    return channel, guild.add_member(club.ann.user)


async def test_in_new_york_thursday_at_six_and_friday_at_eight_are_a_streak(club):
    assert "A new Daily starts at midnight in America" in said(await schedule(club, "9am", timezone="New York"))
    await club.wait(23 * HOUR)
    await club.solve(club.ann, "daily")
    await club.wait(2 * HOUR)
    assert "Daily #1" in said(await past_the_welcome(club.bo, await club.bo.click(dailies(club)[0], label="Play")))
    await club.wait(DAY)
    assert "Streak: 2 days" in (await club.solve(club.ann, "daily")).content
    assert "Daily streak: 2 days" in said(await club.ann.slash(club.channel, "stats"))


async def test_only_a_dailys_schedule_with_a_zone_sets_the_servers_and_only_if_it_has_none(club):
    await schedule(club)
    await schedule(club, timezone="Tokyo", post="hunt")
    assert "midnight in UTC" in said(await set_up(club))
    await schedule(club, "9am Seoul")
    await schedule(club, timezone="Berlin")
    assert "Seoul" in said(await set_up(club))
    assert "09:00 Asia/\u200bSeoul" in said(await schedule(club))


async def test_zones_26_hours_apart_give_one_attempt_at_each_number_and_no_answers_early(club):
    (east, ann_east), (west, ann_west) = await server_in(club, "Kiritimati"), await server_in(club, "UTC-12")
    await club.wait(DAY + 11 * HOUR)
    assert "Daily #3" in (await club.solve(ann_east, "daily", east)).content
    first = (await club.start(ann_west, "daily", west)).response
    assert "Daily #1" in first.content
    failed = (await ann_west.slash(west, "gyul")).response
    assert "waits until nobody can play it" in said(await ann_west.click(failed, label="Review"))
    await club.wait(HOUR)
    assert "Missed" in said(await ann_west.click(failed, label="Review"))
    assert "Streak: 2 days" in (await club.solve(ann_west, "daily", west)).content
    assert "Daily streak: 2 days" in said(await ann_east.slash(east, "stats"))
    await club.wait(DAY)
    assert not is_in_play((await club.start(ann_west, "daily", west)).response)
    assert [game["daily_number"] for game in await club.games_of(club.ann)] == [3, 1, 2]


async def test_a_change_of_zone_in_mid_day_gives_no_second_attempt_and_no_second_post(club):
    confirmed = (await schedule(club, "12")).response
    await club.wait(13 * HOUR)
    await fail(club, club.ann)
    await set_up(club, timezone="Auckland")
    ahead = (await club.start(club.bo, "daily")).response
    assert "Daily #2" in ahead.content
    await set_up(club, timezone="UTC")
    assert not is_in_play((await club.start(club.ann, "daily")).response)
    assert "already been made" in said(await club.host.click(confirmed, label="Post now"))
    assert grid_in((await club.start(club.bo, "daily")).response) == grid_in(ahead)
    await club.bo.slash(club.channel, "gyul")
    await club.wait(HOUR)
    assert len(dailies(club)) == 1
    await club.wait(DAY)
    assert [post.content.split()[2] for post in dailies(club)] == ["#1", "#2"]
    assert "1 has played" in dailies(club)[1].content


async def test_outside_a_server_the_day_is_the_persons_own(club):
    await club.wait(16 * HOUR)
    assert "Asia/Seoul, where it is now 01:00" in said(await club.ann.slash(club.channel, "settings", timezone="seoul"))
    assert "Daily #1" in (await fail(club, club.ann)).content
    assert "Daily #2" in said(await club.ann.user.slash("daily"))
    assert (await club.export(club.ann))["time_zones"][0]["zone"] == "Asia/Seoul"


async def test_post_now_never_posts_a_daily_twice_when_the_schedule_has_another_date(club):
    await set_up(club, timezone="UTC")
    await club.wait(HOUR)
    confirmed = (await schedule(club, "9am", timezone="Los Angeles")).response
    await club.host.click(confirmed, label="Post now")
    await club.wait(10 * HOUR)
    assert "already been made" in said(await club.host.click(confirmed, label="Post now"))
    await club.wait(31 * HOUR)
    assert [post.content.split()[2] for post in dailies(club)] == ["#1", "#2"]


async def test_a_post_that_the_first_release_claimed_under_its_schedules_date_is_neither_repeated_nor_skipped(club):
    await set_up(club, timezone="UTC")
    confirmed = (await schedule(club, "8am", timezone="Seoul")).response
    daily = await club.parts.feature(SchedulesFeature).schedules.find(club.guild.id, "daily")
    # The post is due on 2 January in Seoul, which is still Daily 1 in UTC.
    claim, _ = await club.parts.db.write(queries.claim, daily, "2026-01-02", daily.due_at)
    await club.parts.db.write(queries.amend, claim, sent=True)
    assert "already been made" in said(await club.host.click(confirmed, label="Post now"))
    await club.restart(down_for=2 * DAY - 60)
    assert [post.content.split()[2] for post in dailies(club)] == ["#2"]


async def test_a_post_shows_no_answers_that_a_zone_further_west_can_still_use(club):
    await schedule(club, "9:30", timezone="Seoul")
    await club.wait(HOUR)
    for _ in range(2):
        await club.solve(club.ann, "daily")
        await club.wait(DAY)
    _, second, third = dailies(club)
    assert [each.description.split()[0] for each in second.attachments] == ["Face-down"]
    assert third.attachments[0].description.splitlines()[1].startswith("Answers to Daily #1")


async def test_a_solver_reviews_at_once_and_nobody_else_learns_from_it(club):
    result = await club.solve(club.ann, "daily")
    review = await club.ann.click(result, label="Review")
    assert review.ephemeral
    assert review.response.attachments
    assert "You did not play" in said(await club.bo.slash(club.channel, "review", game=1))
    assert "By kind" not in said(await club.bo.slash(club.channel, "stats", player=club.ann))


@pytest.mark.parametrize(
    ("old", "new", "hours", "today"), [("UTC", "Auckland", 13, 3), ("UTC-12", "Kiritimati", 35, 4)]
)
async def test_the_dailies_that_a_new_zone_passes_over_break_no_streak(club, old, new, hours, today):
    await set_up(club, timezone=old)
    await club.wait(13 * HOUR)
    await club.solve(club.ann, "daily")
    await club.wait(DAY + (hours - 13) * HOUR)
    await set_up(club, timezone=new)
    assert "Daily streak: 1 day" in said(await club.ann.slash(club.channel, "stats"))
    assert "Ann · 1 day" in said(await club.bo.slash(club.channel, "leaderboard", board="streak"))
    result = (await club.solve(club.ann, "daily")).content
    assert f"Daily #{today}" in result
    assert "Streak: 2 days" in result
    await club.wait(SCOREBOARD_WAIT)
    assert "Server streak: 2 days" in dailies(club)[-1].content
    assert [each["day"] for each in (await club.export(club.ann))["excused_dailies"]] == [*range(2, today)]


async def test_a_new_zone_excuses_no_day_that_was_missed_before_and_nobody_who_plays_elsewhere(club):
    await club.solve(club.ann, "daily")
    await club.wait(DAY)
    guild = club.env.create_guild("Other")
    await club.solve(guild.add_member(club.bo.user), "daily", guild.create_text_channel("general"))
    await club.wait(DAY + 13 * HOUR)
    await set_up(club, timezone="Auckland")
    for person in (club.ann, club.bo):
        assert "Streak: 1 day" in (await club.solve(person, "daily")).content
