"""Tests what a server learns of a player from `/stats`, the rankings and the scoreboard."""

import discord
import pytest
from simcord.backend.models import Overwrite

from tests.club import said
from tests.features.daily.dailies import DAY, SCOREBOARD_WAIT, dailies, fail
from triadbot.features.coach import careers

VIEW = discord.Permissions(view_channel=True).value


async def stats(club, reader, player):
    return (await reader.slash(club.channel, "stats", player=player)).response


async def test_a_failed_daily_looks_to_others_like_one_that_was_not_played(club):
    await club.solve(club.ann, "daily")
    await club.solve(club.bo, "daily")
    await club.wait(DAY)
    await fail(club, club.ann)
    for _ in range(3):
        failed, unplayed = [(await stats(club, club.cy, each)).content for each in (club.ann, club.bo)]
        assert "**Daily**: 1 solved" in failed
        assert failed.replace("Ann", "Bo") == unplayed
        streaks = said(await club.cy.slash(club.channel, "leaderboard", board="streak"))
        assert ("Ann" in streaks) == ("Bo" in streaks)
        assert "Daily streak: 0 days" in (await stats(club, club.ann, club.ann)).content
        await club.wait(DAY)


@pytest.mark.parametrize("command", ["daily", "practice"])
async def test_a_struck_run_leaves_the_chart_and_the_best_until_it_is_put_back(club, command):
    for seconds in (41, 3, 37):
        await club.solve(club.ann, command, seconds=seconds)
        await club.wait(DAY)
    for struck, best in ((True, "37.0"), (False, "3.0")):
        await club.host.slash(club.channel, "setup strike", game=2, struck=struck)
        for reader in (club.ann, club.bo):
            page = await stats(club, reader, club.ann)
            assert f"best {best} s" in page.content
            career = await club.parts.db.read(
                careers.career, club.ann.id, club.guild.id, 4, everywhere=reader is club.ann
            )
            (runs,) = career.times.values()
            assert [millis // 1000 for _, millis in runs] == ([41, 37] if struck else [41, 3, 37])


async def test_only_a_private_ranking_speaks_of_you(club):
    await club.solve(club.ann)
    await club.solve(club.bo)
    for person in (club.ann, club.cy):
        shown = (await person.slash(club.channel, "leaderboard", board="practice")).response
        assert "you" not in shown.content.lower()
    await club.cy.click(shown, label="Finale")
    await club.cy.click(club.last(), label="Classic")
    assert "you" not in club.last().content.lower()
    await club.cy.click(club.last(), label="Finale")
    assert "**Bo** (you)" in said(await club.bo.click(club.last(), label="Classic"))


async def test_the_scoreboard_waits_for_a_channel_that_everyone_can_see(club):
    staff = club.guild.create_text_channel("staff")
    club.env.backend.set_overwrite(staff.id, Overwrite(club.guild.id, 0, 0, VIEW))
    for member in (club.ann, club.env.bot.user):
        club.overwrite(staff, member, allow=VIEW)
    await club.solve(club.ann, "daily", staff)
    await club.wait(SCOREBOARD_WAIT)
    assert club.posts(staff) == club.posts() == []
    await club.solve(club.bo, "daily", seconds=20)
    await club.wait(SCOREBOARD_WAIT)
    assert "🥇 Ann · 10.0 s\n🥈 Bo" in dailies(club)[0].content
    assert club.posts(staff) == []
