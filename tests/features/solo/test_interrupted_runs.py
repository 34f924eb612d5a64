"""Tests what people see of games that the bot's downtime has interrupted."""

import re

import simcord

from tests.club import said
from tests.features.daily.dailies import DAY, SCOREBOARD_WAIT, dailies, set_up
from tests.rig.reading import haps_in
from triadbot.app import create_bot


async def solve_across_downtime(club, person, command, down_for=90 * 60):
    shown = (await club.start(person, command)).response
    await club.wait(5)
    await club.restart(down_for=down_for)
    return said(await person.slash(club.channel, "hap", cards=f"{', '.join(haps_in(shown))} gyul"))


async def test_an_interrupted_daily_counts_for_streaks_and_in_no_ranking(club):
    await club.solve(club.ann, "daily", seconds=20)
    await club.wait(DAY)
    result = await solve_across_downtime(club, club.ann, "daily")
    assert all(each in result for each in ("Solved · time interrupted", "Streak: 2 days", " interrupted 🔥2"))
    assert not any(each in result for each in ("freeze", "⬛", "in this server"))
    await club.wait(SCOREBOARD_WAIT)
    assert "## Daily #2\n**1 has played**\n🔥 Server streak: 2 days" in dailies(club)[-1].content
    assert "Nobody is ranked" in said(await club.bo.slash(club.channel, "leaderboard"))
    for period in ("week", "all"):
        assert "1 solved · average 20.0 s" in said(await club.bo.slash(club.channel, "leaderboard", period=period))
    for reader in (club.ann, club.bo):
        assert "2 solved · best 20.0 s" in said(await reader.slash(club.channel, "stats", player=club.ann))
    assert (await club.ann.slash(club.channel, "review")).response.attachments
    exported = (await club.games_of(club.ann))[-1]
    assert (exported["outcome"], exported["ranked"], exported["seconds"]) == ("solved", False, None)


async def test_an_interrupted_daily_is_announced_as_solved(club):
    await set_up(club, results="each")
    await solve_across_downtime(club, club.ann, "daily")
    assert "**Ann** solved Daily #1 · time interrupted" in club.last().content


async def test_interrupted_practice_sets_no_best_and_a_quick_restart_does(club):
    result = await solve_across_downtime(club, club.ann, "practice", down_for=15)
    assert "Personal best: none yet\n-# Classic deck · This run is unranked: I was offline" in result
    assert "Solved in 14.0 s" in await solve_across_downtime(club, club.ann, "practice", down_for=9)
    assert "14.0 s" in said(await club.bo.slash(club.channel, "leaderboard", board="practice"))


async def test_after_downtime_a_hunt_shows_the_time_at_which_it_does_close(club):
    await club.ann.slash(club.channel, "hunt")
    await club.restart(down_for=90 * 60)
    (board,) = club.posts()
    left = int(re.search(r"closes <t:(\d+):R>", board.content)[1]) - club.env.now().timestamp()
    await club.wait(left - 2)
    assert "has closed" not in club.last().content
    await club.wait(4)
    assert "has closed" in club.last().content


class PatientEnv(simcord.Env):
    """SimCord as it comes, except that a busy machine may take longer than its five seconds to start the bot."""

    async def _settle_internal(self, **options):
        await super()._settle_internal(**options | {"timeout": 50})


async def test_a_program_that_drives_the_bot_with_simcord_does_not_wait_for_the_checks_for_an_outage(home):
    env = PatientEnv(create_bot(), shard_count=1, settle_timeout=50)
    await env.start()
    try:
        guild, counts = env.create_guild(), env.bot.parts.db.counts
        channel, ann = guild.create_text_channel("general"), guild.add_member(env.create_user("Ann"))
        shown = (await ann.slash(channel, "practice")).response
        before = counts["writes"]
        await env.settle()
        assert counts["writes"] == before
        await env.advance_time(15)
        assert counts["writes"] >= before + 7
        result = await ann.slash(channel, "hap", cards=" ".join([*haps_in(shown), "gyul"]))
        assert "Solved in" in result.response.content
    finally:
        await env.shutdown()
        await env.bot.parts.db.close()
