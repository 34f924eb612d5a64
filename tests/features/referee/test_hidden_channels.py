import csv
from io import StringIO

import discord
import pytest

from tests.club import said

VIEW = discord.Permissions(view_channel=True).value
MANAGE_THREADS = discord.Permissions(manage_threads=True).value


async def finished_match(club, channel):
    """Starts a match from this channel, has Bo resign, and returns its thread."""
    usual, club.channel = club.channel, channel
    table = await club.match()
    club.channel = usual
    await club.bo.slash(table.channel, "resign")
    return table.channel


async def hidden_channel(club):
    channel = club.guild.create_text_channel("secret")
    club.overwrite(channel, club.host, deny=VIEW)
    await club.env.settle()
    return channel


async def archive(club, thread):
    club.env.backend.edit_channel(thread.id, {}, thread_metadata={"archived": True})
    await club.env.settle()


async def exported(club, person, channel=None):
    result = await person.slash(channel or club.channel, "referee export")
    rows = csv.DictReader(StringIO((await result.response.attachments[0].read()).decode("utf-8-sig")))
    games = sorted({int(row["game"]) for row in rows})
    assert f"holds {len(games)} finished" in said(result)
    return games


async def offered(club, person, channel=None):
    choices = await person.autocomplete(channel or club.channel, "referee log", "game", "")
    return sorted(int(each["value"]) for each in choices)


@pytest.mark.parametrize("archived", [False, True])
async def test_a_game_is_told_only_to_those_who_can_see_its_channel(club, archived):
    threads = [await finished_match(club, each) for each in (club.channel, await hidden_channel(club))]
    for thread in threads if archived else ():
        await archive(club, thread)
    insider = club.join("Dee", manage_threads=True)
    assert await exported(club, club.host) == await offered(club, club.host) == [1]
    assert await exported(club, insider) == await offered(club, insider) == [1, 2]
    for command in ("referee log", "referee void"):
        hidden, missing = [said(await club.host.slash(club.channel, command, game=game)) for game in (2, 99)]
        assert hidden == missing
    assert (await insider.slash(club.channel, "referee log", game=2)).response.attachments


async def test_a_pasted_label_offers_its_own_game(club):
    for _ in range(2):
        await finished_match(club, club.channel)
    choice, _ = await club.host.autocomplete(club.channel, "referee log", "game", "")
    assert await club.host.autocomplete(club.channel, "referee log", "game", choice["name"]) == [choice]


async def test_a_private_thread_is_told_only_to_its_members_and_moderators(club):
    await club.host.slash(club.channel, "setup matches", private=True)
    await finished_match(club, club.channel)
    lounge = club.guild.create_text_channel("lounge")
    for person in (club.ann, club.cy):
        club.overwrite(lounge, person, allow=MANAGE_THREADS)
    await club.env.settle()
    assert [await exported(club, each, lounge) for each in (club.host, club.ann, club.cy)] == [[1], [1], []]
    assert await offered(club, club.cy, lounge) == []


async def test_a_deleted_threads_game_is_told_only_to_an_administrator_and_can_still_be_voided(club):
    thread = await finished_match(club, await hidden_channel(club))
    club.env.backend.delete_channel(thread.id)
    admin = club.join("Dee", administrator=True)
    await club.env.settle()
    assert await exported(club, club.host) == await offered(club, club.host) == []
    assert "no game with that" in said(await club.host.slash(club.channel, "referee log", game=1))
    assert await exported(club, admin) == await offered(club, admin) == [1]
    await club.host.slash(club.channel, "referee void", game=1)
    assert (await club.games_of(club.ann))[0]["outcome"] == "void"


@pytest.mark.parametrize("private", [False, True])
async def test_archived_threads_are_listed_and_not_fetched_one_by_one(club, private):
    await club.host.slash(club.channel, "setup matches", private=private)
    for _ in range(8):
        await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, format="show")
        await club.host.slash(club.channel.threads[-1], "referee award", player=club.ann)
        await archive(club, club.channel.threads[-1])
    before = len(club.env.http_requests)
    assert await exported(club, club.host) == list(range(1, 9))
    assert (
        sum(each.method == "GET" and each.path.startswith("/channels") for each in club.env.http_requests[before:]) == 2
    )
