"""A restarted bot still knows what the last process used of a channel's limit on new threads."""

import pytest

from tests.rig.entrants import Entrants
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
