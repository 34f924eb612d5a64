"""Tests which tournament the option `name` means, and which tournaments a person is told of."""

import discord

from tests.club import said
from tests.features.tournaments.events import create


async def offered(person, channel, typed=""):
    choices = await person.autocomplete(channel, "tournament show", "name", typed)
    assert all(each["name"] == each["value"] for each in choices)
    return [each["name"] for each in choices]


async def test_every_tournament_with_one_name_can_be_reached(club):
    old = await create(club, 2)
    await old.win(club.bo)
    await create(club, 1, start=False, name="cup")
    await create(club, 0, start=False, name="Cup #1")
    assert await offered(club.ann, club.channel, "CUP") == ["Cup #1 #3", "cup #2", "Cup #1"]
    for name, shown in {"Cup #1": "is the champion", "Cup": "1 entrant", "Cup #1 #3": "Nobody has joined"}.items():
        assert shown in await old.host("tournament show", name=name)


async def test_nothing_tells_of_a_tournament_in_a_channel_that_the_caller_cannot_see(club):
    lounge, moderator = club.guild.create_text_channel("lounge"), club.join("Mod", manage_threads=True)
    club.overwrite(club.channel, moderator, deny=discord.Permissions(view_channel=True).value)

    async def all_that_is_told():
        asked = [("show", {}), ("show", {"name": "Secret"}), ("show", {"name": "Secret #2"}), ("export", {})]
        replies = [said(await moderator.slash(lounge, f"tournament {command}", **name)) for command, name in asked]
        return replies, await offered(moderator, lounge)

    await moderator.slash(lounge, "tournament create", name="Open")
    before = await all_that_is_told()
    await create(club, 0, start=False, name="Secret")
    assert await all_that_is_told() == before
    assert await offered(club.ann, lounge) == ["Secret", "Open"]

    assert "Nobody has joined" in said(await moderator.slash(lounge, "tournament create", name="Secret"))
    assert "Choose one" in said(await club.host.slash(lounge, "tournament cancel", name="Secret"))
    club.env.backend.delete_channel(club.channel.id)
    assert await offered(moderator, lounge) == ["Secret", "Open"]


async def test_a_title_from_a_hidden_channel_is_shown_only_to_its_holder_and_those_who_can_see_it(club):
    lounge = club.guild.create_text_channel("lounge")
    await (await create(club, 2)).win(club.bo)
    for person in (club.bo, club.cy):
        club.overwrite(club.channel, person, deny=discord.Permissions(view_channel=True).value)
    shown = [said(await each.slash(lounge, "stats", player=club.bo)) for each in (club.ann, club.bo, club.cy)]
    assert ["Cup" in each for each in shown] == [True, True, False]
