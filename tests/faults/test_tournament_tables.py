"""A tournament's tables, under Discord's limit on new threads and its faults."""

import re

from tests.rig.entrants import Entrants
from triadbot.standin import Permission
from triadbot.standin.limits import Rate


async def checking_in(scene, count, *, private=False):
    event = Entrants(scene.discord, scene.server, "cup", count)
    admin = scene.discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    await admin.run(event.channel, "setup matches", private=private).answer()
    await event.sign_up(at="in 10 minutes")
    return event


async def test_matches_past_the_limit_are_told_when_they_open_and_a_restart_does_not_ask_too_early(scene):
    scene.discord.limits.threads = Rate(1, 7.0)
    event = Entrants(scene.discord, scene.server, "cup", 4)
    await event.sign_up()
    await event.start()

    def notices():
        return [each for each in event.channel.messages.values() if "limits new threads" in each.content]

    await scene.until(lambda: event.openings and notices())
    (first,) = event.openings.values()
    await scene.bot.kill()
    await scene.bot.start()
    await scene.until(lambda: len(event.openings) == 2)
    (notice,), (_, second) = notices(), event.openings.values()
    assert event.named_in(notice) == event.named_in(second) != event.named_in(first)
    assert notice.notifies
    assert int(re.search(r"<t:(\d+)", notice.content)[1]) <= ((second.id >> 22) + 1420070400000) / 1000
    assert [each.status for each in scene.discord.traffic.matching("POST */threads")] == [200, 200]


async def test_a_thread_whose_answer_was_lost_in_a_crash_is_found_and_removed_after_a_cancel(scene):
    scene.discord.faults.hang("POST /channels/*/threads", after=True)
    event = await checking_in(scene, 2, private=True)
    await scene.until(lambda: event.threads)
    await scene.bot.kill()
    scene.discord.faults.lift_all()
    await scene.bot.start()
    await scene.until(lambda: scene.stored("SELECT 1 FROM tournament_tables WHERE thread_id = ?", event.threads[0].id))
    await event.host.run(event.channel, "tournament cancel").answer()
    await scene.until(lambda: not event.threads)


async def test_an_archived_table_is_reopened_and_a_locked_one_is_passed_over_without_manage_threads(scene):
    event = await checking_in(scene, 4, private=True)
    scene.discord.deny_bot(event.channel, Permission.MANAGE_THREADS)
    of_this_channel = "SELECT 1 FROM tournament_tables WHERE thread_id AND parent_id = ?"
    await scene.until(lambda: len(scene.stored(of_this_channel, event.channel.id)) == 2)
    archived, locked = event.threads
    scene.discord.archive(archived)
    scene.discord.archive(locked, locked=True)
    await event.start()
    await scene.until(lambda: len(event.openings) == 2)
    used = [thread for thread, _ in event.openings]
    assert (archived in used, locked in used) == (True, False)
    for (thread, _), opening in event.openings.items():
        assert (thread.members - {scene.discord.bot}, thread.invitable) == (set(event.named_in(opening)), False)
    assert not [each for each in scene.discord.traffic.log if each.status == 403]


async def test_the_next_match_at_a_table_opens_below_the_last_ones_result(scene):
    event = Entrants(scene.discord, scene.server, "cup", 3)
    await event.sign_up()
    await event.start()
    await scene.until(lambda: event.openings)
    (semi_final,) = event.openings.values()
    scene.discord.faults.delay("POST /interactions/*", 1)
    result = await event.named_in(semi_final)[0].run(semi_final.channel, "resign").answer()
    await scene.until(lambda: len(event.openings) == 2)
    _, final = event.openings.values()
    assert (final.channel, final.id > result.id) == (result.channel, True)
