import io

import aiohttp
import discord
import pytest

from tests.rig.standin import StandIn
from tests.standin.tiny_bot import USER_AGENT
from triadbot.standin import ChannelType, Permission

PICTURE = b"\x89PNG\r\n\r\n--\x00\r\n"


def picture(alt="1: red circle on black"):
    return discord.File(io.BytesIO(PICTURE), "grid.png", description=alt)


def keypad(*ids):
    view = discord.ui.View()
    for custom_id in ids:
        view.add_item(discord.ui.Button(label=custom_id[:80], custom_id=custom_id))
    return view


async def test_a_message_arrives_with_its_picture_embed_and_buttons(channel, general):
    embed = discord.Embed(title="Round 1").add_field(name="Score", value="2–1")
    sent = await channel.send("합", file=picture(), embed=embed, view=keypad("1", "Gyul"))
    message = await general.next_message()
    (file,) = message.attachments
    assert (message.id, message.text) == (sent.id, "합\nRound 1\nScore\n2–1")
    assert (file.filename, file.alt, file.size, file.data) == ("grid.png", "1: red circle on black", 13, PICTURE)
    assert [button.label for button in message.buttons] == ["1", "Gyul"]
    assert sent.attachments[0].description == file.alt


async def test_an_edit_changes_only_what_it_names(standin, channel, general):
    standin.drops_unnamed_files = False
    sent = await channel.send("old", file=picture("kept"), view=keypad("1"))
    sent = await sent.edit(view=None)
    await sent.edit(attachments=[*sent.attachments, picture("added")])
    await sent.edit(attachments=[picture("only")])
    edits = [await general.next_edit() for _ in range(3)]
    assert [[file.alt for file in edit.attachments] for edit in edits] == [["kept"], ["kept", "added"], ["only"]]
    assert (edits[-1].content, edits[-1].buttons) == ("old", [])
    assert (await general.next_message()).buttons


@pytest.mark.parametrize(
    "message",
    [
        lambda: {"content": "x" * 2001},
        lambda: {"content": "x", "nonce": "n" * 26},
        lambda: {"file": picture("x" * 1025)},
        lambda: {"embed": discord.Embed(title="x" * 257)},
        lambda: {"embeds": [discord.Embed(description="x" * 3001)] * 2},
        lambda: {"view": keypad("same", "same")},
        lambda: {"view": keypad("x" * 101)},
        lambda: {"content": ""},
    ],
)
async def test_a_message_beyond_discords_limits_is_refused(channel, general, message):
    with pytest.raises(discord.HTTPException, match=r"50035|50006"):
        await channel.send(**message())
    assert not general.messages


async def test_a_nonce_makes_one_message_until_it_expires(standin, channel, general):
    first, second = [await channel.send("once", nonce="turn-1") for _ in range(2)]
    assert list(general.messages) == [first.id] == [second.id]
    await first.delete()
    with pytest.raises(discord.NotFound):
        await channel.send("once", nonce="turn-1")
    standin.nonces.lifetime = 0
    assert (await channel.send("once", nonce="turn-1")).id != first.id


async def test_history_pages_both_ways(channel, general, ann):
    ids = [ann.say(general, str(number)).id for number in range(130)]
    assert [message.id async for message in channel.history(limit=None)] == ids[::-1]
    assert [message.id async for message in channel.history(limit=110, after=discord.Object(ids[4]))] == ids[5:115]


async def test_only_those_added_can_speak_in_a_private_thread(bot, channel, general, ann):
    created = await channel.create_thread(name="match")
    thread = await general.next_thread()
    assert thread.type is ChannelType.PRIVATE_THREAD
    with pytest.raises(PermissionError):
        ann.say(thread, "ping")
    await created.add_user(discord.Object(ann.id))
    ann.say(thread, "ping")
    assert (await thread.next_message()).content == "pong"


async def test_an_archived_thread_takes_no_edits_until_a_send_reopens_it(bot, channel):
    thread = await channel.create_thread(name="match", type=discord.ChannelType.public_thread)
    result = await thread.send("result")
    await thread.edit(archived=True)
    with pytest.raises(discord.HTTPException, match="50083"):
        await result.edit(content="changed")
    await thread.send("again")
    assert not (await bot.fetch_channel(thread.id)).archived


async def test_a_forum_takes_posts_and_no_plain_messages(standin, connect, server):
    forum = standin.add_channel(server, "matches", forum=True)
    bot = await connect()
    thread, starter = await bot.get_channel(forum.id).create_thread(name="ann v bob", file=picture())
    post = await (await forum.next_thread()).next_message()
    assert post.id == starter.id == thread.id
    assert post.attachments[0].alt == "1: red circle on black"
    with pytest.raises(discord.HTTPException, match="40058"):
        await bot.get_partial_messageable(forum.id).send("plain")


async def test_an_overwrite_locks_a_room_until_it_is_removed(bot, channel, general, ann):
    member = await channel.guild.fetch_member(ann.id)
    updated = bot.next_event("guild_channel_update")
    await channel.set_permissions(member, send_messages=False)
    await updated
    assert not channel.permissions_for(member).send_messages
    with pytest.raises(PermissionError):
        ann.say(general, "let me in")
    await channel.set_permissions(member, overwrite=None)
    assert general.overwrites == {}


async def test_a_role_allow_beats_an_everyone_deny_as_discord_py_reckons_too(standin, connect, server, general, ann):
    host = standin.add_person("host", server, permissions=Permission.MANAGE_THREADS)
    bot = await connect()
    channel = bot.get_channel(general.id)
    members = [await channel.guild.fetch_member(person.id) for person in (ann, host)]
    await channel.set_permissions(channel.guild.default_role, send_messages=False)
    await channel.set_permissions(members[1].top_role, send_messages=True)
    channel = await bot.fetch_channel(general.id)
    assert [channel.permissions_for(member).send_messages for member in members] == [False, True]
    assert [general.allows(person, Permission.SEND_MESSAGES) for person in (ann, host)] == [False, True]


async def test_the_bot_cannot_send_while_it_is_denied(standin, channel, general):
    standin.deny_bot(general)
    with pytest.raises(discord.Forbidden, match="50013"):
        await channel.send("no")
    standin.restore_bot(general)
    await channel.send("yes")


async def test_a_deleted_channel_takes_its_threads_with_it(standin, bot, channel, general):
    first, second = [await channel.create_thread(name=name) for name in "ab"]
    standin.delete_channel(standin.channels[first.id])
    assert (await bot.next_event("raw_thread_delete")).thread_id == first.id
    standin.delete_channel(general)
    await bot.next_event("guild_channel_delete")
    for place in (first, second, channel):
        with pytest.raises(discord.NotFound, match="10003"):
            await place.send("anyone?")


async def test_a_stranger_is_no_member_and_can_be_sent_a_dm_only_after_installing_the_app(standin, bot, channel):
    stranger = standin.add_person("stranger")
    with pytest.raises(discord.NotFound, match="10007"):
        await channel.guild.fetch_member(stranger.id)
    user = await bot.fetch_user(stranger.id)
    with pytest.raises(discord.Forbidden, match="50278"):
        await user.send("hello")
    stranger.installed = True
    await user.send("hello")
    assert (await stranger.dm.next_message()).content == "hello"


async def test_a_wait_can_pick_its_message_and_says_what_it_missed(channel, general):
    for word in ("one", "two"):
        await channel.send(word)
    assert (await general.next_message(lambda message: message.content == "two")).content == "two"
    assert (await general.next_message()).content == "one"
    with pytest.raises(TimeoutError, match="a message from the bot in #general"):
        await general.next_message(within=0.01)


@pytest.mark.parametrize("options", [{"history": 2, "keep_files": False}])
async def test_a_long_run_keeps_counts_and_sizes_but_not_history_or_files(standin, channel, general):
    seen = []
    standin.listeners.append(seen.append)
    standin.traffic.clear()
    for _ in range(5):
        await channel.send(file=picture())
    assert [(file.size, file.data) for message in seen for file in message.attachments] == [(13, None)] * 5
    assert len(general.messages) == len(general.posts.unread) == len(standin.traffic.log) == 2
    assert (standin.traffic.count("POST /channels/*/messages"), standin.traffic.count("GET *")) == (5, 0)


async def test_a_route_that_is_not_modelled_fails_the_test():
    async def pin():
        async with StandIn() as standin, aiohttp.ClientSession(headers=USER_AGENT) as session:
            await session.put(f"{standin.api_url}/channels/1/pins/2", headers={"Authorization": f"Bot {standin.token}"})

    with pytest.raises(NotImplementedError, match="pins"):
        await pin()


@pytest.mark.parametrize("private", [False, True])
async def test_archived_threads_are_listed_newest_first_in_pages(standin, channel, general, private):
    ids = [general.id + (number << 22) for number in range(1, 103)]
    for thread_id in ids:
        standin.archive(standin.add_thread(general, private=private, owner=standin.bot, id=thread_id))
    standin.add_thread(general, private=private, owner=standin.bot, id=ids[-1] + 1)
    standin.archive(standin.add_thread(general, private=not private, owner=standin.bot, id=ids[-1] + 2))
    listed = channel.archived_threads(private=private, joined=private, limit=None)
    assert [each.id async for each in listed] == ids[::-1]
