"""A restarted bot still knows what the last process used of a channel's limit on new threads."""

import pytest

from tests.rig.entrants import Entrants
from triadbot.standin import Permission
from triadbot.standin.limits import Rate

NEW_THREAD = "POST /channels/*/threads"


@pytest.mark.parametrize("last_answer", ["heard", "lost"])
async def test_a_kill_as_the_limit_runs_out_draws_no_refusal(scene, last_answer):
    scene.discord.limits.threads = Rate(2, 300.0)
    event = Entrants(scene.discord, scene.server, "cup", 2)
    await scene.ann.run(event.channel, "play").answer()
    await scene.until(lambda: scene.stored("SELECT id FROM games"))
    if last_answer == "lost":
        scene.discord.faults.hang(NEW_THREAD, after=True)
    scene.bo.run(event.channel, "play")
    await scene.until(lambda: len(event.threads) == 2)
    await scene.until(lambda: last_answer == "lost" or len(scene.stored("SELECT id FROM games")) == 2)
    await scene.bot.kill()
    scene.discord.faults.lift_all()
    await scene.bot.start()

    await event.sign_up()
    await event.start()
    await scene.until(lambda: any("limits new threads" in each.content for each in event.channel.messages.values()))
    assert [each for each in scene.discord.traffic.matching(NEW_THREAD) if each.status == 429] == []


async def test_a_scheduled_forum_post_waits_for_a_limit_that_resets_soon_after_a_restart(scene):
    discord, forum = scene.discord, scene.discord.add_channel(scene.server, forum=True)
    admin = discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    await admin.run(scene.channel, "setup matches", forum=forum).answer()
    discord.limits.threads = Rate(1, 4.0)
    await scene.ann.run(scene.channel, "play").answer()
    await scene.until(lambda: scene.stored("SELECT id FROM games"))
    await scene.bot.kill()
    await scene.bot.start()

    scheduled = await admin.run(scene.channel, "setup schedule", channel=forum, time="00:00").answer()
    admin.click(scheduled, "postnow:daily")
    await scene.until(lambda: len(discord.traffic.matching(NEW_THREAD)) >= 2)
    assert [each.status for each in discord.traffic.matching(NEW_THREAD)] == [200, 200]
