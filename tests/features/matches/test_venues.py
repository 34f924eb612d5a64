"""Tests where a match opens, and what it is called there."""

import discord
import pytest

from tests.club import labels_in, said
from tests.features.tournaments.events import create

VIEW = discord.Permissions(view_channel=True).value
POST = discord.Permissions(send_messages=True).value
POST_IN_THREADS = discord.Permissions(send_messages_in_threads=True).value


async def set_up(club, **options):
    return said(await club.host.slash(club.channel, "setup matches", **options))


async def start(club, channel=None, **options):
    channel = channel or club.channel
    return await club.host.slash(channel, "referee start", first=club.ann, second=club.bo, format="show", **options)


@pytest.fixture
async def forum(club):
    forum = club.guild.create_forum_channel("arena")
    await set_up(club, forum=forum)
    return forum


@pytest.mark.parametrize("denied", [VIEW, POST_IN_THREADS])
async def test_a_tournament_passes_over_a_forum_that_a_player_cannot_use(club, forum, denied):
    club.overwrite(forum, club.bo, deny=denied)
    await create(club, 2)
    assert (len(forum.threads), len(club.channel.threads)) == (0, 1)


async def test_an_appointment_moves_if_a_player_has_lost_its_forum(club, forum):
    await start(club, at="in 1 hour")
    club.overwrite(forum, club.bo, deny=VIEW)
    await club.wait(3601)
    assert labels_in(club.last(club.channel.threads[0])) == [["Ready"]]


async def test_an_appointment_that_a_player_cannot_reach_is_called_off_and_nobody_loses(club):
    await start(club, at="in 1 hour")
    club.overwrite(club.channel, club.bo, deny=VIEW)
    await club.wait(3601)
    assert "**Bo** must be able to see" in club.last().content
    assert await club.games_of(club.ann) == []


async def test_a_match_is_refused_where_a_player_cannot_post(club):
    club.overwrite(club.channel, club.bo, deny=POST | POST_IN_THREADS)
    assert "**Bo** must be able to see" in said(await start(club))
    assert await club.games_of(club.ann) == []


async def test_private_threads_are_refused_where_no_channel_allows_them(club):
    club.deny_bot(club.channel, create_private_threads=True)
    assert "Create Private Threads" in await set_up(club, private=True)
    assert "public threads" in await set_up(club)


async def test_a_setting_that_works_only_elsewhere_names_what_is_lacking_here(club):
    club.guild.create_text_channel("games")
    club.deny_bot(club.channel, create_private_threads=True)
    reply = await set_up(club, private=True)
    assert "played in private threads" in reply
    assert "Create Private Threads" in reply


async def test_each_room_that_cannot_be_locked_is_named(club):
    category = club.guild.create_category("Members")
    rooms = [club.guild.create_text_channel(name, category=category) for name in ("red", "blue")]
    for room in rooms:
        club.deny_bot(room, manage_roles=True)
    reply = said(await club.host.slash(club.channel, "setup room", channel=category))
    assert all(f"{room.mention}: I need Manage Roles" in reply for room in rooms)


async def test_a_role_that_cannot_be_notified_is_named_with_the_permission(club):
    club.deny_bot(club.channel, mention_everyone=True)
    role = club.guild.create_role("Players")
    await club.host.slash(club.channel, "setup schedule", channel=club.channel, time="9", role=role)
    assert "Mention Everyone" in said(await club.host.slash(club.channel, "setup show"))


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda club: club.deny_bot(club.channel, create_private_threads=True), "Create Private Threads"),
        (lambda club: club.env.inject_error("POST", "/channels/*/threads", status=400), "private thread"),
        (lambda club: club.env.inject_error("PUT", "/channels/*/thread-members/*", status=403, code=50001), "add the"),
    ],
)
async def test_a_private_match_is_refused_and_never_made_public(club, spoil, why):
    await set_up(club, private=True)
    spoil(club)
    assert why in said(await start(club))
    assert await club.games_of(club.ann) == []


async def test_a_private_match_asked_for_in_a_public_thread_gets_a_private_one(club):
    public = (await club.match(club.cy, club.host, ready=False)).channel
    await set_up(club, private=True)
    await start(club, public)
    (game,) = club.parts.games.live.of_person(club.ann.id)
    assert club.env.bot.get_channel(game.record.place.channel_id).is_private()


@pytest.mark.parametrize("name", ["@everyone", "@here", "<@&123456789012345678>", "<#123456789012345678>"])
async def test_no_threads_name_holds_a_mention(club, name):
    await club.join(name).slash(club.channel, "play")
    (thread,) = club.channel.threads
    assert not {"@", "<"} & set(thread.name)
    assert name.strip("<@") in thread.name


async def test_a_match_under_house_rules_goes_by_their_name_everywhere(club):
    table = await club.match(rules="tv")
    await club.bo.slash(table.channel, "resign")
    log = (await club.host.slash(table.channel, "referee log")).response.attachments[-1]
    (offered,) = await club.host.autocomplete(club.channel, "referee void", "game", "")
    texts = [table.last.content, club.posts()[0].content, (await log.read()).decode(), offered["name"]]
    texts.append(said(await club.ann.click(table.last, label="Review")))
    assert [text for text in texts if "House rules “tv”" not in text or "Show rules" in text] == []
