from pathlib import Path

from tests.club import said
from tests.game.tables import NOON
from tests.rig.reading import haps_in, is_in_play
from tests.store.saving import ANN, BO, OTHER_SERVER, SERVER, all_rows, beat, forget, run
from triadbot.app import STORAGE_HOOKS
from triadbot.features.help.topics import page_text
from triadbot.features.privacy import deletion, export
from triadbot.features.servers import memberships
from triadbot.game import actions
from triadbot.game.daily import closes
from triadbot.play import limits
from triadbot.store import games, people

DAY = 86400


async def test_no_text_of_a_message_is_stored(club):
    table = await club.match(format="deathmatch")
    await club.ann.send(table.channel, "my secret plan")
    await club.ann.send(table.channel, "GYUUUL!!!")
    assert not any(text in club.everything_stored() for text in ("secret", "GYUUUL"))


async def test_the_export_lists_games_oldest_first_with_their_calls(club):
    await club.solve(club.ann, seconds=3.5)
    await club.match()
    run, match = (await club.export(club.ann))["games"]
    assert (run["format"], run["outcome"], run["seconds"]) == ("practice", "solved", 3.5)
    assert run["calls"][-1] == {"call": "gyul", "cards": [], "at": "2026-01-01T00:00:03.500+00:00", "verdict": "right"}
    assert (match["format"], match["outcome"], match["rounds"]) == ("show", "playing", 1)


async def test_nothing_is_deleted_before_the_button(club):
    await club.solve(club.ann)
    await club.ann.click((await club.ann.slash(club.channel, "mydata delete")).response, label="Keep")
    assert len(await club.games_of(club.ann)) == 1


async def test_deleting_removes_a_person_and_leaves_their_opponents_whole(club):
    await club.ann.slash(club.channel, "settings", colourblind=True)
    await club.solve(club.ann)
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    call = await club.ann.send(club.channel, f"hap {haps_in(hunt)[0]}")
    table = await club.match(format="deathmatch")
    await table.win_list_round(club.bo)
    await club.delete_data(club.ann)

    assert not any(trace in club.everything_stored() for trace in (str(club.ann.id), "Ann", str(call.id)))
    assert (await club.export(club.ann))["games"] == []
    (game,) = await club.games_of(club.bo)
    assert (game["outcome"], game["score"], game["opponent_score"]) == ("won", 1, 0)
    assert "🥇 **Bo**" in said(await club.bo.slash(club.channel, "leaderboard", board="deathmatch"))
    await club.cy.send(club.channel, f"hap {haps_in(hunt)[1]}")
    assert haps_in(hunt)[0] in club.last().content
    assert "Cy **1**" in club.last().content
    assert not any(name in club.last().content for name in ("Ann", "Someone"))


async def test_deleting_grants_no_second_daily_and_the_mark_goes_with_the_day(club):
    await club.solve(club.ann, "daily")
    await club.delete_data(club.ann)
    assert "used today's attempt" in said(await club.start(club.ann, "daily"))
    await club.restart(down_for=DAY)
    await club.ann.slash(club.channel, "settings", timezone="Honolulu")
    assert "used today's attempt" in said(await club.ann.user.slash("daily"))
    await club.delete_data(club.ann)
    await club.wait(DAY / 2)
    assert str(club.ann.id) not in club.everything_stored()
    assert is_in_play((await club.start(club.ann, "daily")).response)


async def test_a_servers_data_goes_thirty_days_after_the_bot_leaves_but_dailies_stay(club):
    await club.solve(club.ann)
    await club.solve(club.ann, "daily")
    await club.host.slash(club.channel, "setup schedule", channel=club.channel, time="9")
    await club.match()
    club.env.backend.remove_guild(club.guild.id)
    await club.restart(down_for=29 * DAY)
    assert str(club.guild.id) in club.everything_stored()
    await club.restart(down_for=DAY + 1)
    assert str(club.guild.id) not in club.everything_stored()
    assert "Daily streak: 0 days · best 1" in said(await club.ann.user.slash("stats"))


def test_the_privacy_page_holds_the_policy_that_help_shows():
    page = (Path(__file__).parents[3] / "docs" / "privacy.md").read_text("utf-8")
    assert page_text("privacy").removeprefix("## Privacy\n") in page


def files_that_name(club, name):
    return [file.name for file in club.parts.db.file.parent.iterdir() if name.encode() in file.read_bytes()]


async def test_a_deleted_persons_name_is_in_no_file(club):
    person = club.join("Zebulon")
    await club.solve(person)
    await club.solve(person, "daily")
    assert files_that_name(club, "Zebulon")
    await club.delete_data(person)
    assert files_that_name(club, "Zebulon") == []


async def test_the_names_of_an_expired_server_are_in_no_file(club):
    await club.solve(club.join("Zebulon"))
    await club.parts.db.write(memberships.set_left, club.guild.id, 1)
    assert files_that_name(club, "Zebulon")
    await club.wait(DAY)
    await club.sweep()
    assert files_that_name(club, "Zebulon") == []


async def test_exports_are_limited_by_their_size_for_each_person(club, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_EXPORTED", 4)
    monkeypatch.setattr(limits, "SMALLEST_EXPORT", 1)
    await club.restart()
    for _ in range(2):
        await club.solve(club.ann, seconds=1)
    for _ in range(2):
        assert len((await club.export(club.ann))["games"]) == 2
    assert "export again <t:" in said(await club.ann.slash(club.channel, "mydata export"))
    assert (await club.export(club.bo))["games"] == []
    await club.wait(600)
    assert len((await club.export(club.ann))["games"]) == 2


async def test_forgetting_a_person_leaves_only_the_mark_of_todays_daily(db):
    await db.write(people.set_colourblind, ANN, True)
    await run(db, ANN, 5, day=1)
    await run(db, ANN, 5, day=2)
    match = await beat(db, BO, ANN)
    await forget(db, ANN, 2)
    left = {name: rows for name, rows in (await db.read(export.rows_about, ANN)).items() if rows}
    assert left == {"daily_runs": [{"user_id": ANN, "day": 2, "game_id": None, "over": True, "millis": None}]}
    assert (await db.read(games.load, match.id)).log == match.log
    await db.write(deletion.drop_expired, closes(2), STORAGE_HOOKS)
    assert str(ANN) not in str(await db.read(all_rows))


async def test_a_server_that_was_left_is_dropped_after_thirty_days(db):
    await beat(db, ANN, BO)
    daily = await run(db, ANN, 5, day=1)
    await db.write(memberships.take_roll, {SERVER, OTHER_SERVER}, lambda _: True, NOON)
    assert await db.write(memberships.take_roll, {OTHER_SERVER}, lambda _: True, NOON) == [SERVER]
    assert not await db.write(deletion.drop_expired, NOON + 30 * actions.DAY - 1, STORAGE_HOOKS)
    while await db.write(deletion.drop_expired, NOON + 30 * actions.DAY, STORAGE_HOOKS):
        pass
    assert await db.read(games.ids_of, ANN) == [daily.id]
    assert [row.guild_id for row in (await db.read(all_rows))["servers"]] == [OTHER_SERVER]
