"""Time passes while the bot is down, or while Discord has yet to send it a server."""

import asyncio

from tests.rig.entrants import Entrants
from tests.rig.playing import next_board
from tests.rig.reading import haps_in, is_in_play
from triadbot.features.schedules import queries
from triadbot.standin import Permission

DAY = 86_400_000


async def make_an_appointment(scene, host):
    """Returns the post that announces a match in two days, and the match's thread."""
    options = {"first": scene.ann, "second": scene.bo, "format": "show", "at": "in 2 days"}
    posted = await host.run(scene.channel, "referee start", **options).answer()
    thread = await scene.channel.next_thread()
    await thread.next_message()
    await scene.until(lambda: scene.stored("SELECT message_id FROM plans") == [(posted.id,)])
    return posted, thread


def make_the_appointment_overdue(scene):
    scene.change(
        f"UPDATE plans SET starts_at = starts_at - {3 * DAY}",
        f"UPDATE agenda SET due_at = due_at - {3 * DAY} WHERE kind = 'appointment'",
    )


async def test_an_appointment_reopens_its_archived_thread_after_a_kill_across_its_time(scene):
    host = scene.discord.add_person("host", scene.server, permissions=Permission.MANAGE_THREADS)
    posted, thread = await make_an_appointment(scene, host)
    await scene.bot.kill()
    scene.discord.archive(thread)
    make_the_appointment_overdue(scene)

    await scene.bot.start()
    opening = await thread.next_message()
    assert ("Press **Ready** by" in opening.content, thread.archived) == (True, False)
    assert set(opening.notifies) == {scene.ann, scene.bo}
    await scene.until(lambda: not scene.channel.messages[posted.id].buttons)
    assert scene.stored("SELECT count(*) FROM games") == [(1,)]


async def test_all_that_fell_due_waits_for_a_late_server_and_then_happens_at_once(scene):
    discord, server = scene.discord, scene.server
    host = discord.add_person("host", server, permissions=Permission.MANAGE_THREADS | Permission.MANAGE_GUILD)
    forum, room = discord.add_channel(server, "hunts", forum=True), discord.add_channel(server, "room")
    await host.run(scene.channel, "setup schedule", channel=forum, time="12:00", post="hunt").answer()
    await host.run(scene.channel, "setup room", channel=room).answer()
    _, thread = await make_an_appointment(scene, host)
    board = await scene.practice(host)
    await scene.bot.kill()
    make_the_appointment_overdue(scene)
    scene.change(
        f"UPDATE schedules SET due_at = due_at - {DAY}",
        f"UPDATE agenda SET due_at = due_at - {DAY} WHERE kind = '{queries.POST}'",
    )

    with discord.late(server):
        await scene.bot.start()
        await asyncio.sleep(1)
        assert not thread.posts.unread
    assert "Press **Ready** by" in (await thread.next_message()).content
    await (await forum.next_thread()).next_message(is_in_play)
    host.say(scene.channel, f"hap {haps_in(board)[0]}")
    await next_board(scene.channel, lambda each: "is a Hap" in each.content)
    assert f"<#{room.id}>" in (await host.run(scene.channel, "setup show").answer()).content
    assert scene.stored("SELECT left_at FROM servers") == [(None,)]
    assert " WARNING triadbot" not in scene.bot.log


async def test_a_tournaments_start_waits_for_a_late_server_and_follows_as_soon_as_that_arrives(scene):
    event = Entrants(scene.discord, scene.server, "cup", 2)
    await event.sign_up(hours=24, at="in 1 hour")
    await scene.bot.kill()
    scene.change("UPDATE tournaments SET starts_at = 1", "UPDATE agenda SET due_at = 1 WHERE guild_id")
    with scene.discord.late(scene.server):
        await scene.bot.start()
        await asyncio.sleep(1)
    # Work that had been put off would wait for 30 seconds or more.
    await scene.until(lambda: event.openings, within=25)
    assert [row["result"] for row in await event.sheet("matches")] == ["playing"]
    assert "can't be shown" not in scene.bot.log


async def test_a_daily_that_outlasts_a_crash_of_over_ten_seconds_is_solved_with_no_time(scene):
    grid = await scene.first_daily(scene.ann)
    await scene.until(lambda: scene.kinds()[-1] == "shown")
    await scene.bot.kill()
    await asyncio.sleep(12)
    await scene.bot.start()
    result = await scene.ann.run(scene.channel, "hap", cards=f"{', '.join(haps_in(grid))} gyul").answer()
    assert "Solved · time interrupted" in result.content
    assert "Streak: 1 day" in result.content
    assert scene.stored("SELECT outcome, millis, ranked FROM seats") == [("solved", None, False)]
