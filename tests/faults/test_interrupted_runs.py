"""A real outage in the middle of a Daily."""

import asyncio

from tests.rig.reading import haps_in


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
