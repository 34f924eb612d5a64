import csv
from importlib import import_module
from io import StringIO

from tests.club import said
from tests.features.daily.dailies import fail
from tests.features.decks.test_decks import USUAL
from tests.rig.reading import haps_in

DAY = 24 * 3600


def rows_in(data):
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"))))


async def export(club, **options):
    result = await club.host.slash(club.channel, "referee export", **options)
    assert result.ephemeral
    (file,) = result.response.attachments
    data = await file.read()
    assert file.filename == "games.csv"
    assert data.startswith(b"\xef\xbb\xbf")
    return rows_in(data), said(result), len(data)


async def listed(club, *columns, **options):
    return [tuple(row[column] for column in columns) for row in (await export(club, **options))[0]]


async def test_each_person_in_a_finished_game_has_a_row(club):
    tricky = club.join('=SUM(1,2) "철수"')
    await club.solve(tricky, seconds=12.5)
    table = await club.match()
    loser, winner = table.waiting, table.on_turn
    await table.type(winner, f"hap {table.left[0]}")
    await loser.slash(table.channel, "resign")
    await club.cy.slash(club.channel, "play")

    (run, *match), text, _ = await export(club)
    assert "2 finished games" in text
    assert (run["name"], run["user_id"], run["outcome"]) == ('\'=SUM(1,2) "철수"', f"<@{tricky.id}>", "solved")
    assert float(run["seconds"]) == (await club.games_of(tricky))[0]["seconds"]
    assert (run["format"], run["opponent_id"], run["ended_at"][-1]) == ("practice", "", "Z")
    columns = ("user_id", "outcome", "score", "opponent_id", "opponent_score")
    assert {tuple(row[column] for column in columns) for row in match} == {
        (f"<@{winner.id}>", "won", "1", f"<@{loser.id}>", "0"),
        (f"<@{loser.id}>", "lost", "0", f"<@{winner.id}>", "1"),
    }


async def test_an_open_or_failed_daily_a_live_puzzle_and_another_servers_games_are_left_out(club):
    other = club.env.create_guild("Other")
    stranger, theirs = club.join("Stranger", other), other.create_text_channel("general")
    await club.env.settle()
    await club.solve(stranger, channel=theirs)
    await club.solve(club.ann, "daily")
    await fail(club, club.cy)
    await club.host.slash(club.channel, "referee puzzle", hours=96)
    await club.bo.slash(club.channel, "answer", grid=1, cards=haps_in(club.last())[0])
    assert await listed(club, "name") == []
    await club.wait(2 * DAY)
    assert await listed(club, "name", "format") == [("Ann", "daily")]
    await club.wait(2 * DAY + 1)
    assert await listed(club, "name", "score") == [("Ann", ""), ("Bo", "1")]
    assert await listed(club, "name", days=1) == [("Bo",)]


async def test_the_excluded_and_the_deleted_are_not_listed(club):
    for person in (club.ann, club.cy):
        await club.solve(person)
    table = await club.match(club.ann, club.bo)
    await club.bo.slash(table.channel, "resign")
    await club.host.slash(club.channel, "setup exclude", player=club.cy)
    await club.bo.click((await club.bo.slash(club.channel, "mydata delete")).response, label="Delete")
    assert await listed(club, "name", "outcome", "opponent_id") == [("Ann", "solved", ""), ("Ann", "won", "")]


async def test_games_that_do_not_fit_in_one_file_follow_in_more_files(club, monkeypatch):
    for person in (club.ann, club.bo, club.cy, club.bo, club.ann):
        await club.solve(person)
    rows, text, size = await export(club)
    assert "follow" not in text
    most = size * 2 // 3
    monkeypatch.setattr(import_module("cogs.referee"), "LARGEST_FILE", most)
    monkeypatch.setattr("triadbot.features.referee.export._AT_ONCE", 2)
    result = await club.host.slash(club.channel, "referee export")
    replies = [result.response, *result.followups]
    files = {each.attachments[0].filename: await each.attachments[0].read() for each in replies}
    assert list(files) == ["games.csv", "games-2.csv", "games-3.csv"]
    assert max(map(len, files.values())) <= most
    assert [row for data in reversed(files.values()) for row in rows_in(data)] == rows
    assert [("follow" in each.content, each.ephemeral) for each in replies] == [
        (True, True),
        (True, True),
        (False, True),
    ]


async def test_exports_name_the_hosts_deck_that_a_game_was_played_on(club):
    await club.host.slash(club.channel, "deck save", name="Cup", **USUAL)
    for deck in ("Cup", "tv4", "classic"):
        await club.start(club.ann, "practice", deck=deck)
        await club.ann.slash(club.channel, "resign")
    await club.host.slash(club.channel, "deck delete", name="Cup")
    assert await listed(club, "deck") == [("Cup",), ("tv4",), ("classic",)]
    assert [game["deck"] for game in await club.games_of(club.ann)] == ["Cup", "tv4", "classic"]
