from tests.club import past_the_welcome, said
from tests.features.daily.dailies import DAY, HOUR, fail, set_up
from tests.rig.reading import is_in_play


async def settings(club, **options):
    return said(await club.ann.slash(club.channel, "settings", **options))


def reminders(club):
    return [post for post in club.ann.user.dm_channel.history() if "is waiting" in post.content]


async def test_a_reminder_comes_at_the_persons_own_time_and_only_when_the_daily_is_unplayed(club):
    assert "by **20:00**" in await settings(club, remind="8pm", timezone="Berlin")
    await club.solve(club.ann, "daily")
    await club.restart(down_for=DAY + 19 * HOUR - 60)
    assert reminders(club) == []
    await club.wait(60)
    await club.restart()
    (reminder,) = reminders(club)
    assert "Daily #2" in reminder.content
    assert "streak is 1 day" in reminder.content
    await settings(club, remind="9pm")
    await club.wait(2 * HOUR)
    assert len(reminders(club)) == 1
    assert is_in_play(
        (await past_the_welcome(club.ann.user, await club.ann.user.click(reminder, label="Play"))).response
    )


async def test_the_stop_button_the_off_setting_and_deleting_ones_data_each_end_the_reminders(club):
    await settings(club, remind="9")
    await club.wait(10 * HOUR)
    assert (await club.export(club.ann))["reminders"][0]["minute"] == 540
    await club.ann.user.click(reminders(club)[0], label="Stop")
    await club.wait(DAY)
    await settings(club, remind="9")
    assert "reminder is **off**" in await settings(club, remind="Off")
    await club.wait(DAY)
    await settings(club, remind="9")
    await club.delete_data(club.ann)
    await club.wait(DAY)
    assert len(reminders(club)) == 1


async def test_it_ends_after_seven_unplayed_days_in_a_row(club):
    await settings(club, remind="9")
    await club.wait(2 * DAY)
    await fail(club, club.ann)
    await club.wait(9 * DAY)
    assert ["last reminder" in each.content for each in reminders(club)] == [False] * 8 + [True]
    assert "reminder is **off**" in await settings(club)


async def test_it_outlasts_a_503_and_ends_with_a_refused_dm(club):
    await settings(club, remind="9")
    path = f"/channels/{club.ann.user.dm_channel.id}/messages"
    club.env.inject_error("POST", path, status=503)
    await club.wait(10 * HOUR)
    club.env.inject_error("POST", path, status=403, code=50007)
    await club.wait(2 * DAY)
    assert len(reminders(club)) == 1
    assert "reminder is **off**" in await settings(club)


async def test_after_downtime_yesterdays_reminder_is_not_sent(club):
    await settings(club, remind="22")
    await club.restart(down_for=DAY + 3 * HOUR)
    assert reminders(club) == []


async def test_a_time_is_in_the_servers_zone_for_someone_who_has_none_and_bad_input_changes_nothing(club):
    await set_up(club, timezone="Tokyo")
    assert "can't read that" in await settings(club, remind="teatime", timezone="Paris")
    assert "no time zone" in await settings(club)
    assert "Your time zone is Asia/Tokyo" in await settings(club, remind="10")
    await settings(club, timezone="Kolkata")
    await club.wait(4 * HOUR)
    assert reminders(club) == []
    await club.wait(HOUR)
    assert len(reminders(club)) == 1
