from random import Random

import discord
from sqlalchemy import insert

from tests.club import labels_in, said
from tests.features.daily.dailies import DAY, HOUR, SCOREBOARD_WAIT, dailies, requests, schedule, set_up
from triadbot.features.daily import scoreboard_queries
from triadbot.features.daily.tables import daily_runs, daily_shares
from triadbot.store.tables import members


def has_role(club, person, role):
    return role.id in club.env.backend.get_member(club.guild.id, person.id).role_ids


async def champion_role(club):
    role = club.guild.create_role("Champion")
    assert "⚠️" not in said(await set_up(club, champion=role))
    return role


def store_results(db, club, day, times):
    """Stores a crowd's results directly, since playing their runs would take SimCord a minute."""
    server = club.guild.id
    if day == 5:
        db.execute(
            insert(members), [{"guild_id": server, "user_id": n, "name": f"P{n}", "excluded": False} for n in times]
        )
    runs = [{"user_id": number, "day": day, "millis": millis} for number, millis in times.items()]
    db.execute(insert(daily_runs), [run | {"game_id": 10**6, "over": True} for run in runs])
    db.execute(insert(daily_shares), [run | {"guild_id": server} for run in runs])
    scoreboard_queries.note_result(db, server, day, club.channel.id)


async def test_a_week_with_200_players_is_one_post_a_day_and_then_a_champion(club):
    rng, role = Random(1), await champion_role(club)
    await club.restart(down_for=4 * DAY + 13 * HOUR)
    await schedule(club, timezone="New York")
    await club.wait(HOUR + 60)
    for day in range(5, 12):
        began = club.env.now()
        await club.solve(club.ann, "daily", seconds=20)
        await club.solve(club.bo, "daily", seconds=1.2)
        for first in (1, 67, 133):
            times = {each: rng.randrange(30_000, 200_000) if each % 9 else None for each in range(first, first + 66)}
            with club.as_the_bot():
                await club.parts.db.write(store_results, club, day, times)
            await club.wait(SCOREBOARD_WAIT)
        post = club.last()
        assert post.content.startswith(f"## Daily #{day}\n")
        assert "🥇 Bo · 1.2 s\n🥈 Ann · 20.0 s" in post.content
        assert "`10`" in post.content
        assert "**200 have played** · 22 did not solve it" in post.content
        await club.restart(down_for=DAY - (club.env.now() - began).total_seconds())

    assert len(club.posts()) == requests(club, "POST", club.channel) == 8
    assert requests(club, "PATCH", club.channel) <= 7 * 4
    assert "👑 Last week's champion: Bo\n🥇 Bo · 7 solved · average 1.2 s" in club.last().content
    assert club.last().attachments[0].description.startswith("Podium of last week: 1. Bo")
    assert has_role(club, club.bo, role)
    assert "7 days · best 7 · 🧊 1 freeze" in said(await club.ann.slash(club.channel, "stats"))

    evidence = said(await club.host.slash(club.channel, "setup inspect", player=club.bo))
    assert "In 7 runs the first Hap came within 2 s" in evidence
    assert "7 runs were over 4 times as fast as the field" in evidence
    await club.host.slash(club.channel, "setup strike", game=2)
    await club.wait(SCOREBOARD_WAIT)
    assert "👑 Last week's champion: Ann" in club.last().content
    assert club.last().attachments[0].description.startswith("Podium of last week: 1. Ann")
    assert (has_role(club, club.ann, role), has_role(club, club.bo, role)) == (True, False)
    assert "🥇 Ann · 7 solved" in said(await club.cy.slash(club.channel, "leaderboard", period="week", back=1))


async def test_the_role_is_taken_only_from_those_to_whom_the_bot_gave_it(club):
    role = await champion_role(club)
    for person in (club.ann, club.cy):
        club.env.backend.add_member_role(club.guild.id, person.id, role.id)
    holders = []
    for winner in (club.ann, club.bo, club.host, club.ann):
        await club.solve(winner, "daily")
        await club.wait(1)
        holders.append(
            "".join(each.name[0] for each in (club.ann, club.bo, club.cy, club.host) if has_role(club, each, role))
        )
        await club.restart(down_for=7 * DAY)
    assert holders == ["AC", "AC", "ABC", "ACH"]
    assert ["👑" in post.content for post in dailies(club)] == [False, True, True, True]


async def test_only_a_weeks_first_post_crowns_and_a_deleted_champion_gives_the_role_back(club):
    role = await champion_role(club)
    await club.solve(club.ann, "daily")
    await club.restart(down_for=5 * DAY)
    for _ in range(2):
        await club.solve(club.bo, "daily")
        await club.wait(DAY)
    assert ["👑" in post.content for post in dailies(club)] == [False, True, False]
    assert len((await club.export(club.ann))["champions"]) == 1
    await club.delete_data(club.ann)
    await club.wait(1)
    assert not has_role(club, club.ann, role)
    assert (await club.export(club.ann))["champions"] == []


async def test_the_role_follows_a_strike_and_an_exclusion_where_results_are_off(club):
    role = await champion_role(club)
    await set_up(club, results="off")
    for seconds, person in enumerate((club.ann, club.bo, club.cy), 10):
        await club.solve(person, "daily", seconds=seconds)
    await club.restart(down_for=4 * DAY)
    await club.solve(club.cy, "daily")
    await club.wait(1)
    await club.restart(down_for=3 * DAY)
    for command, options, champion in (("strike", {"game": 1}, club.bo), ("exclude", {"player": club.bo}, club.cy)):
        await club.host.slash(club.channel, f"setup {command}", **options)
        await club.wait(1)
        assert [each for each in (club.ann, club.bo, club.cy) if has_role(club, each, role)] == [champion]


async def test_a_role_that_must_not_or_cannot_be_given_is_named_as_such(club):
    assert "nobody give that role" in said(await set_up(club, champion=club.guild.default_role))
    mods = club.guild.create_role("Mods", permissions=discord.Permissions(ban_members=True))
    assert "grants Ban Members" in said(await set_up(club, champion=mods))
    role = await champion_role(club)
    club.env.backend.delete_role(club.guild.id, role.id)
    shown = said(await club.host.slash(club.channel, "setup show"))
    assert "champion's role has been deleted" in shown
    assert str(role.id) not in shown


async def test_back_shows_any_past_day_week_or_month(club):
    async def ranking(**options):
        return await club.cy.slash(club.channel, "leaderboard", **options)

    await club.solve(club.ann, "daily")
    await club.restart(down_for=31 * DAY)
    assert "## Daily · #1 · 2026-01-01\n🥇 Ann" in said(await ranking(back=31))
    assert "2025-12-29 to 2026-01-04\n🥇 Ann" in said(await ranking(period="week", back=4))
    earlier = await club.cy.click((await ranking(period="month")).response, label="Earlier")
    assert "2026-01\n🥇 Ann" in said(earlier)
    assert labels_in(earlier.response)[1] == ["Later"]
    assert "before the first Daily" in said(await ranking(period="month", back=20_000))
    for options in ({"period": "all"}, {"board": "hunt"}):
        assert "`back` is only for" in said(await ranking(back=1, **options))
    assert "`period` applies only" in said(await ranking(board="hunt", period="week"))
