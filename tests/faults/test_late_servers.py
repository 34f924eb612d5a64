"""A server that Discord sends after READY has lost nothing."""

import asyncio
import sqlite3
from contextlib import closing

from tests.rig.playing import next_board
from tests.rig.reading import haps_in, is_in_play
from triadbot.features.schedules import queries
from triadbot.standin import Permission


async def test_all_that_fell_due_waits_for_a_late_server_and_then_happens_at_once(scene):
    discord, server = scene.discord, scene.server
    host = discord.add_person("host", server, permissions=Permission.MANAGE_THREADS | Permission.MANAGE_GUILD)
    forum, room = discord.add_channel(server, "hunts", forum=True), discord.add_channel(server, "room")
    await host.run(scene.channel, "setup schedule", channel=forum, time="12:00", post="hunt").answer()
    await host.run(scene.channel, "setup room", channel=room).answer()
    options = {"first": scene.ann, "second": scene.bo, "format": "show", "at": "in 2 days"}
    posted = await host.run(scene.channel, "referee start", **options).answer()
    thread = await scene.channel.next_thread()
    await thread.next_message()
    await scene.until(lambda: scene.stored("SELECT message_id FROM plans") == [(posted.id,)])
    board = await scene.practice(host)
    await scene.bot.kill()
    with closing(sqlite3.connect(scene.bot.database)) as db, db:
        db.execute("UPDATE plans SET starts_at = starts_at - 3 * 86400000")
        db.execute("UPDATE agenda SET due_at = due_at - 3 * 86400000 WHERE kind = 'appointment'")
        db.execute("UPDATE schedules SET due_at = due_at - 86400000")
        db.execute("UPDATE agenda SET due_at = due_at - 86400000 WHERE kind = ?", [queries.POST])

    with discord.late(server):
        await scene.bot.start()
        await asyncio.sleep(1)
        assert not thread.posts.unread
    assert "Press **Ready** by" in (await thread.next_message()).content
    await (await forum.next_thread()).next_message(is_in_play)
    host.say(scene.channel, f"hap {haps_in(board)[0]}")
    await next_board(scene.channel, lambda each: "is a Hap" in each.content)
    assert f"<#{room.id}>" in (await host.run(scene.channel, "setup show").answer()).content
    assert scene.stored("SELECT left_at FROM servers WHERE guild_id = ?", server.id) == [(None,)]
    assert " WARNING triadbot" not in scene.bot.log
