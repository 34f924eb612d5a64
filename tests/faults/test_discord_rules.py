"""What Discord refuses, and the bot must do without."""

import asyncio

import pytest

from tests.rig.playing import WatchedBot
from tests.rig.process import BotProcess
from tests.rig.reading import haps_in, wrongs_in
from triadbot.standin import Overwrite, Permission
from triadbot.standin.accounts import Install
from triadbot.standin.limits import Rate
from triadbot.standin.mentions import LARGEST_ROLE_IN_A_THREAD
from triadbot.standin.permissions import BOT
from triadbot.standin.places import ChannelType

THREAD = "POST /channels/*/threads"


async def play(scene, name, channel):
    """Has a new person run `/play`, and returns the answer's text."""
    return (await scene.discord.add_person(name, scene.server).run(channel, "play").answer()).content


async def test_matches_get_threads_while_discord_gives_them_and_are_then_played_in_place(scene):
    scene.discord.limits.threads = Rate(3, 300)
    assert ["The match is in" in await play(scene, name, scene.channel) for name in "abcde"] == [True] * 3 + [False] * 2
    assert scene.discord.traffic.rate_limited == 0

    other = scene.discord.add_channel(scene.server)
    scene.discord.faults.throttle(THREAD, 300)
    assert ["The match is in" in await play(scene, name, other) for name in "fg"] == [False, False]
    assert scene.discord.traffic.rate_limited == 1
    assert scene.stored("SELECT count(*) FROM games") == [(7,)]


async def test_a_private_thread_holds_its_players_or_the_match_is_refused(scene):
    discord, server = scene.discord, scene.server
    discord.set_bot_permissions(server, BOT & ~Permission.MANAGE_THREADS | Permission.MANAGE_MESSAGES)
    admin = discord.add_person("admin", server, permissions=Permission.MANAGE_GUILD)
    await admin.run(scene.channel, "setup matches", private=True).answer()
    await scene.ann.run(scene.channel, "play").answer()
    thread = await scene.channel.next_thread()
    assert (thread.type, thread.visible_to(scene.ann), thread.invitable) == (ChannelType.PRIVATE_THREAD, True, False)

    discord.faults.fail("PUT /channels/*/thread-members/*", 403)
    answer = await scene.bo.run(scene.channel, "play").answer()
    assert ((await scene.channel.next_thread()).archived, "Manage Threads" in answer.content) == (True, True)
    assert scene.stored("SELECT count(*) FROM games") == [(1,)]


async def test_rooms_are_locked_with_what_their_category_allows_and_unlocked_when_a_role_comes_back(scene):
    discord, server = scene.discord, scene.server
    admin = discord.add_person("admin", server, permissions=Permission.MANAGE_GUILD)
    rooms = []
    for withheld in (Permission.CREATE_PUBLIC_THREADS, Permission.VIEW_CHANNEL):
        category = discord.add_category(server)
        rooms.append(discord.add_channel(server, category=category))
        discord.deny_bot(category, withheld)
        await admin.run(scene.channel, "setup room", channel=rooms[-1]).answer()
    lockable, out_of_reach = rooms
    keys = discord.add_role(server, "keys", Permission.MANAGE_ROLES)
    discord.set_bot_permissions(server, BOT & ~Permission.MANAGE_ROLES)
    discord.give_role(server, discord.bot, keys)

    table = await scene.match(format="deathmatch")
    assert (lockable.visible_to(scene.ann), out_of_reach.visible_to(scene.ann)) == (False, True)
    assert any("View Channel in its category" in each.content for each in table.channel.messages.values())
    discord.take_role(server, discord.bot, keys)
    await scene.ann.run(table.channel, "resign").answer()
    assert "still locked" in (await admin.run(scene.channel, "setup show").answer()).content
    discord.give_role(server, discord.bot, keys)
    await scene.until(lambda: not lockable.overwrites)
    assert discord.traffic.invalid == 0

    discord.delete_channel(out_of_reach)
    await scene.until(lambda: scene.stored("SELECT channel_id FROM rooms") == [(lockable.id,)])

    server.two_factor = True
    discord.set_overwrite(lockable, scene.bo.id, Overwrite(allow=int(Permission.VIEW_CHANNEL)))
    table = await scene.match(format="deathmatch")
    assert any("demands 2FA" in each.content for each in table.channel.messages.values())
    await scene.ann.run(table.channel, "resign").answer()
    await scene.until(lambda: scene.stored("SELECT * FROM room_locks") == [])


async def test_nobody_is_timed_out_while_their_own_server_is_unheard_or_unavailable(scene):
    discord = scene.discord
    busy = discord.add_server()
    talker, lobby = discord.add_person("talker", busy), discord.add_channel(busy)
    cut_off = await (await scene.table_elsewhere(seconds=3)).begin()
    with discord.outage(cut_off.channel.server):
        cut_off.on_turn.say(cut_off.channel, "pass")
        await scene.until_told(cut_off.channel)
    held_up = await scene.match(seconds=3)
    with discord.gateway.holding(scene.server) as events:
        held_up.on_turn.say(held_up.channel, wrongs_in(held_up.shown)[0])
        # The turn and its grace go by, while the bot hears only another server.
        for _ in range(25):
            talker.say(lobby, "hello")
            await asyncio.sleep(0.2)
    discord.gateway.deliver(events)
    assert "is not a Hap" in (await held_up.next_turn()).content
    assert "starts afresh" in (await cut_off.next_turn()).content
    assert [scene.kinds_after_deal(table.channel)[0] for table in (cut_off, held_up)] == ["afresh", "hap"]


async def post_for_a_large_role(scene, channel, post):
    """In a thread or a forum's post, Discord fails to notify a large role, and says so only with a flag."""
    discord = scene.discord
    admin = discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    role = discord.add_role(scene.server, "players")
    for number in range(LARGEST_ROLE_IN_A_THREAD + 1):
        discord.give_role(scene.server, discord.add_person(f"player{number}", scene.server), role)
    set_up = await admin.run(
        scene.channel, "setup schedule", channel=channel, time="12:00", post=post, role=role
    ).answer()
    admin.press(set_up, "Post now")
    return role


@pytest.mark.parametrize("post", ["daily", "puzzle"])
async def test_a_large_role_is_notified_in_the_threads_channel(scene, post):
    thread = scene.discord.add_thread(scene.channel)
    role = await post_for_a_large_role(scene, thread, post)
    assert (await thread.next_message()).notifies == ()
    pointer = await scene.channel.next_message(lambda each: each.notifies)
    assert (pointer.notifies, f"<#{thread.id}>" in pointer.content) == ((role,), True)


@pytest.mark.parametrize("post", ["daily", "hunt"])
async def test_in_a_forum_the_post_says_how_to_reach_a_large_role(scene, post):
    forum = scene.discord.add_channel(scene.server, forum=True)
    role = await post_for_a_large_role(scene, forum, post)
    note = await (await forum.next_thread()).next_message(lambda each: "too large" in each.content)
    assert (f"<@&{role.id}>" in note.content, "use a text channel" in note.content, note.notifies) == (True, True, ())


async def test_a_game_goes_on_when_the_message_intent_is_withdrawn(scene):
    admin = scene.discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    for close in (True, False):
        shown = await scene.practice()
        identified = scene.discord.gateway.identifies[0]
        scene.discord.withdraw_message_content(close=close)
        scene.ann.say(scene.channel, "nobody hears this")
        await scene.until(lambda before=identified: scene.discord.gateway.identifies[0] > before)
        await scene.bot.until_health(200)
        assert "is a Hap" in (await scene.ann.run(scene.channel, "hap", cards=haps_in(shown)[0]).answer()).content
        assert scene.bot.log.count("goes on without typed calls") == (1 if close else 2)
        assert "can't read typed calls" in (await admin.run(scene.channel, "setup show").answer()).content
        await scene.ann.run(scene.channel, "resign").answer()
        assert await scene.bot.terminate() == 0
        scene.discord.application.message_content = True
        if close:
            await scene.bot.start()


async def test_a_new_database_does_not_repeat_the_nonces_of_the_last(stage):
    for _ in range(2):
        async with BotProcess(stage.discord) as stage.bot:
            hap = haps_in(await stage.practice())[0]
            stage.ann.say(stage.channel, hap)
            await stage.channel.next_message(lambda each, hap=hap: f"**{hap}** is a Hap" in each.content)


async def test_a_sync_names_where_each_command_works_keeps_the_launch_command_and_reports_a_refusal(stage):
    discord, application = stage.discord, stage.discord.application
    application.add_launch_command()
    application.installs = {Install.SERVER}
    application.commands[0] |= {"integration_types": [0], "contexts": [0]}
    async with WatchedBot(discord, autostart=False) as bot:
        discord.faults.fail("PUT /applications/*", 400)
        await bot.spawn()
        assert await bot.wait(within=60) == 2
        assert ("refused the slash commands" in bot.log, "can't be reached" in bot.log) == (True, False)

        await bot.start()
        commands = {each["name"]: each for each in application.commands if each["type"] == 1}
        assert [each["type"] for each in application.commands].count(4) == 1
        assert {tuple(each["integration_types"]) for each in commands.values()} == {(0,)}
        assert (commands["setup"]["contexts"], commands["practice"]["contexts"]) == ([0], [0, 1])
