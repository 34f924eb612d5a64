import sqlite3
from contextlib import closing
from pathlib import Path

from tests.club import said
from tests.rig.reading import haps_in, is_in_play
from triadbot.features.help.topics import page_text

DAY = 86400


def everything_stored(home):
    with closing(sqlite3.connect(home / "data" / "triadbot.db")) as db:
        return "\n".join(db.iterdump())


async def delete(club, person):
    await person.click((await person.slash(club.channel, "mydata delete")).response, label="Delete")


async def test_no_text_of_a_message_is_stored(club, home):
    table = await club.match(format="deathmatch")
    await club.ann.send(table.channel, "my secret plan")
    await club.ann.send(table.channel, "GYUUUL!!!")
    assert not any(text in everything_stored(home) for text in ("secret", "GYUUUL"))


async def test_the_export_lists_games_oldest_first_with_their_calls(club):
    await club.solve(club.ann, seconds=3.5)
    await club.match()
    run, match = await club.games_of(club.ann)
    assert (run["format"], run["outcome"], run["seconds"]) == ("practice", "solved", 3.5)
    assert run["calls"][-1] == {"call": "gyul", "cards": [], "at": "2026-01-01T00:00:03.500+00:00", "verdict": "right"}
    assert (match["format"], match["outcome"], match["rounds"]) == ("show", "playing", 1)


async def test_nothing_is_deleted_before_the_button(club):
    await club.solve(club.ann)
    await club.ann.click((await club.ann.slash(club.channel, "mydata delete")).response, label="Keep")
    assert len(await club.games_of(club.ann)) == 1


async def test_deleting_removes_a_person_and_leaves_their_opponents_whole(club, home):
    await club.ann.slash(club.channel, "settings", colourblind=True)
    await club.solve(club.ann)
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    call = await club.ann.send(club.channel, f"hap {haps_in(hunt)[0]}")
    table = await club.match(format="deathmatch")
    await table.win_list_round(club.bo)
    await delete(club, club.ann)

    assert not any(trace in everything_stored(home) for trace in (str(club.ann.id), "Ann", str(call.id)))
    assert await club.games_of(club.ann) == []
    (game,) = await club.games_of(club.bo)
    assert (game["outcome"], game["score"], game["opponent_score"]) == ("won", 1, 0)
    assert "🥇 **Bo**" in said(await club.bo.slash(club.channel, "leaderboard", board="deathmatch"))
    await club.cy.send(club.channel, f"hap {haps_in(hunt)[1]}")
    assert haps_in(hunt)[0] in club.last().content
    assert "Cy **1**" in club.last().content
    assert not any(name in club.last().content for name in ("Ann", "Someone"))


async def test_deleting_grants_no_second_daily_and_the_mark_goes_with_the_day(club, home):
    await club.solve(club.ann, "daily")
    await delete(club, club.ann)
    assert "used today's attempt" in said(await club.start(club.ann, "daily"))
    await club.restart(down_for=DAY)
    await club.ann.slash(club.channel, "settings", timezone="Honolulu")
    assert "used today's attempt" in said(await club.ann.user.slash("daily"))
    await delete(club, club.ann)
    await club.wait(DAY / 2)
    assert str(club.ann.id) not in everything_stored(home)
    assert is_in_play((await club.start(club.ann, "daily")).response)


async def test_a_servers_data_goes_thirty_days_after_the_bot_leaves_but_dailies_stay(club, home):
    await club.solve(club.ann)
    await club.solve(club.ann, "daily")
    await club.host.slash(club.channel, "setup schedule", channel=club.channel, time="9")
    await club.match()
    club.env.backend.remove_guild(club.guild.id)
    await club.restart(down_for=29 * DAY)
    assert str(club.guild.id) in everything_stored(home)
    await club.restart(down_for=DAY + 1)
    assert str(club.guild.id) not in everything_stored(home)
    assert "Daily streak: 0 days · best 1" in said(await club.ann.user.slash("stats"))


def test_the_privacy_page_holds_the_policy_that_help_shows():
    page = (Path(__file__).parents[3] / "docs" / "privacy.md").read_text("utf-8")
    assert page_text("privacy").removeprefix("## Privacy\n") in page
