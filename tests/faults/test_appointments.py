import sqlite3
from contextlib import closing

from triadbot.standin import Permission


async def test_an_appointment_reopens_its_archived_thread_after_a_kill_across_its_time(scene):
    host = scene.discord.add_person("host", scene.server, permissions=Permission.MANAGE_THREADS)
    options = {"first": scene.ann, "second": scene.bo, "format": "show", "at": "in 2 days"}
    posted = await host.run(scene.channel, "referee start", **options).answer()
    thread = await scene.channel.next_thread()
    await thread.next_message()
    await scene.until(lambda: scene.stored("SELECT message_id FROM plans") == [(posted.id,)])
    await scene.bot.kill()
    scene.discord.archive(thread)
    with closing(sqlite3.connect(scene.bot.database)) as db, db:
        db.execute("UPDATE plans SET starts_at = starts_at - 3 * 86400000")
        db.execute("UPDATE agenda SET due_at = due_at - 3 * 86400000 WHERE kind = 'appointment'")

    await scene.bot.start()
    opening = await thread.next_message()
    assert ("Press **Ready** by" in opening.content, thread.archived) == (True, False)
    assert set(opening.notifies) == {scene.ann, scene.bo}
    await scene.until(lambda: not scene.channel.messages[posted.id].buttons)
    assert scene.stored("SELECT count(*) FROM games") == [(1,)]
