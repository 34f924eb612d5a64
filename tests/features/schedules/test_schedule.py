from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from simcord.backend.serializers import guild_create_payload

from tests.club import labels_in, past_the_welcome, said
from tests.features.daily.dailies import DAY, HOUR, dailies, schedule
from tests.game.tables import NOON
from tests.rig.reading import haps_in, is_in_play
from tests.store.saving import SERVER
from triadbot.features.daily import scoreboard_queries
from triadbot.features.schedules import queries
from triadbot.game.formats.solo import DAILY
from triadbot.store import agenda
from triadbot.store.records import Shards


def killed(*_, **__):
    raise OSError("killed")


async def test_a_schedule_is_confirmed_with_its_next_post(club):
    confirmed = await schedule(club, "9:30pm", timezone="berlin")
    due = int(datetime(2026, 1, 1, 20, 30, tzinfo=UTC).timestamp())
    assert f"21:30 Europe/\u200bBerlin. Next post: <t:{due}:f>" in said(confirmed)
    assert labels_in(confirmed.response) == [["Post now"]]
    offered = await club.host.autocomplete(club.channel, "setup schedule", "timezone", "seo", time="9")
    assert offered[0]["value"] == "Asia/Seoul"


async def test_a_bad_time_a_bad_zone_and_a_closed_channel_are_refused_by_name(club):
    assert "can't read that as a time" in said(await schedule(club, "teatime"))
    assert "don't know that time zone" in said(await schedule(club, timezone="Mars/Olympus"))
    closed = club.guild.create_text_channel("closed")
    club.deny_bot(closed, send_messages=True)
    assert "I need Send Messages" in said(await schedule(club, channel=closed))
    assert "No post is scheduled" in said(await club.host.slash(club.channel, "setup show"))


async def test_the_post_shows_today_face_down_and_yesterday_with_its_podium(club):
    role = club.guild.create_role("Players", mentionable=True)
    await schedule(club, role=role)
    await club.solve(club.ann, "daily", seconds=9)
    await club.solve(club.bo, "daily", seconds=7)
    await club.restart(down_for=DAY + 13 * HOUR)

    (post,) = dailies(club)
    assert "🥇 Bo · 7.0 s\n🥈 Ann · 9.0 s" in post.content
    assert "🔥 Server streak: 1 day" in post.content
    assert "Daily #2 closes <t:" in post.content
    assert [line.split()[0] for line in post.attachments[0].description.splitlines()] == ["Face-down", "Answers"]
    assert club.notified(post) == [role.id]
    assert is_in_play((await past_the_welcome(club.cy, await club.cy.click(post, label="Play"))).response)


async def test_play_on_an_old_post_says_so_before_it_starts_a_run(club):
    await club.host.click((await schedule(club)).response, label="Post now")
    await club.restart(down_for=DAY)
    warning = await club.ann.click(dailies(club)[0], label="Play")
    assert "Daily #1, which has closed" in said(warning)
    assert await club.games_of(club.ann) == []
    assert "Daily #2" in said(await past_the_welcome(club.ann, await club.ann.click(warning.response, label="Play")))


async def test_a_post_is_made_once_whatever_happens_that_day(club):
    confirmed = (await schedule(club)).response
    await club.restart(down_for=9 * HOUR)
    await club.restart()
    with club.as_the_bot():
        club.env.bot.dispatch("shard_ready", 0)
    assert "already been made" in said(await club.host.click(confirmed, label="Post now"))
    await schedule(club, "11")
    await club.restart(down_for=3 * HOUR)
    assert len(dailies(club)) == 1


async def test_after_downtime_there_is_one_post_and_no_backlog(club):
    await schedule(club)
    await club.restart(down_for=5 * DAY + 10 * HOUR)
    assert [post.content.splitlines()[0] for post in dailies(club)] == ["## Daily #6"]


@pytest.mark.parametrize("post", ["daily", "hunt", "puzzle"])
async def test_a_crash_between_sending_and_recording_does_not_post_twice(club, monkeypatch, post):
    await schedule(club, post=post)
    before, amend = len(club.posts()), queries.amend

    def fail_to_record(db, claim, **changes):
        if "sent" in changes:
            raise OSError("killed")
        amend(db, claim, **changes)

    with monkeypatch.context() as patch:
        patch.setattr(queries, "amend", fail_to_record)
        await club.restart(down_for=9 * HOUR)
    after = before + (3 if post == "puzzle" else 1)
    assert len(club.posts()) == after
    await club.restart(down_for=HOUR)
    assert len(club.posts()) == after


@pytest.mark.parametrize("post", ["daily", "hunt"])
async def test_a_post_that_failed_before_a_crash_is_made_after_it(club, post):
    await schedule(club, post=post)
    before = len(club.posts())
    club.env.inject_error("POST", "/channels/*/messages", status=503)
    await club.restart(down_for=9 * HOUR)
    assert len(club.posts()) == before
    await club.restart(down_for=600)
    assert len(club.posts()) == before + 1


@pytest.mark.parametrize(
    ("zone", "change", "time"),
    [
        ("America/New_York", "2026-03-08", "2:30"),
        ("America/New_York", "2026-11-01", "1:30"),
        ("Europe/Berlin", "2026-03-29", "0:30"),
        ("Europe/Berlin", "2026-10-25", "2:30"),
        ("Australia/Sydney", "2026-04-05", "2:30"),
        ("Australia/Sydney", "2026-10-04", "2:30"),
        ("America/Santiago", "2026-04-04", "23:30"),
        ("America/Santiago", "2026-09-06", "0:00"),
    ],
)
async def test_each_day_around_a_change_of_the_clocks_gets_one_post(club, zone, change, time):
    local, day = ZoneInfo(zone), datetime.fromisoformat(change)
    start = (day - timedelta(hours=36)).replace(tzinfo=local)
    await club.restart(down_for=(start - club.env.now()).total_seconds())
    await schedule(club, time, timezone=zone)
    await club.wait(4 * DAY)
    made = [post.created_at.astimezone(local) for post in dailies(club)]
    assert [each.date() - made[0].date() for each in made] == [timedelta(days) for days in range(4)]
    assert day.date() in [each.date() for each in made]
    assert sum(f"{each.hour}:{each.minute:02}" == time for each in made) >= 3


async def test_one_servers_failure_delays_no_other_and_is_not_retried_for_ever(club):
    other = club.env.create_guild("Other")
    there, admin = other.create_text_channel("general"), club.join("Admin", guild=other, manage_guild=True)
    await admin.slash(there, "setup schedule", channel=there, time="9")
    doomed = club.guild.create_text_channel("doomed")
    await schedule(club, "8:59", doomed)
    club.env.inject_error("POST", f"/channels/{doomed.id}/messages", status=403, code=50013, message="Nope", times=None)
    await club.restart(down_for=9 * HOUR)
    await club.restart(down_for=HOUR)

    assert len(dailies(club, there)) == 1
    assert sum(each.path == f"/channels/{doomed.id}/messages" for each in club.env.http_requests) == 1
    assert "was not made: Discord refused (Nope)" in said(await club.host.slash(club.channel, "setup show"))
    club.env.backend.delete_channel(doomed.id)
    assert "channel has been deleted" in said(await club.host.slash(club.channel, "setup show"))


async def test_unscheduling_stops_the_posts(club):
    await schedule(club)
    assert "No longer scheduled: Daily" in said(await club.host.slash(club.channel, "setup unschedule"))
    await club.restart(down_for=DAY)
    assert dailies(club) == []


@pytest.mark.parametrize(("post", "closing"), [("hunt", "The hunt has closed"), ("puzzle", "The puzzle's answers")])
async def test_a_scheduled_game_stays_open_until_the_next_is_posted(club, post, closing):
    await schedule(club, post=post)
    await club.restart(down_for=9 * HOUR)
    first = club.last()
    await club.restart(down_for=DAY - 60)
    assert club.last().id == first.id
    await club.restart(down_for=60)
    closed, opened, *_ = [each for each in club.posts() if each.id > first.id]
    assert closing in closed.content
    assert haps_in(first)[0] in closed.content
    assert is_in_play(opened)


async def test_a_post_is_made_on_its_minute(club):
    await schedule(club, "0:01")
    await club.wait(59)
    assert dailies(club) == []
    await club.wait(1.01)
    assert len(dailies(club)) == 1


async def test_the_bot_says_hello_once_when_it_joins(club):
    # Only a server that is already known says whether it is unavailable.
    joined = guild_create_payload(club.env.backend, club.env.backend.get_guild(club.guild.id))
    del joined["unavailable"]
    for _ in range(2):
        club.env.backend.emit("GUILD_CREATE", joined)
    await club.restart()
    (hello,) = club.posts()
    assert "/practice" in hello.content
    assert "/setup schedule" in hello.content


@pytest.mark.parametrize("post", ["daily", "hunt"])
async def test_a_deleted_role_is_not_mentioned_and_the_settings_say_so(club, post):
    role = club.guild.create_role("Players", mentionable=True)
    await schedule(club, role=role, post=post)
    club.env.backend.delete_role(club.guild.id, role.id)
    shown = said(await club.host.slash(club.channel, "setup show"))
    await club.wait(9 * HOUR + 1)
    assert "role has been deleted" in shown
    assert "<@&" not in shown + club.last().content


async def test_a_forum_gets_a_post_a_day_which_is_its_scoreboard(club, monkeypatch):
    forum = club.guild.create_forum_channel("dailies")
    await schedule(club, channel=forum)
    with monkeypatch.context() as patch:
        patch.setattr(scoreboard_queries, "save_shown", killed)
        await club.restart(down_for=9 * HOUR)
        await club.solve(club.ann, "daily")
    await club.restart(down_for=HOUR)
    await club.wait(DAY)
    assert [thread.name for thread in forum.threads] == ["Daily #1", "Daily #2"]
    (first,) = club.posts(forum.threads[0])
    assert "🥇 Ann" in first.content
    assert club.posts() == []


async def test_a_hunt_in_a_forum_is_played_in_that_days_post(club):
    forum = club.guild.create_forum_channel("hunts")
    await schedule(club, channel=forum, post="hunt")
    await club.wait(DAY + 9 * HOUR + 1)
    first, second = forum.threads
    assert "The hunt has closed" in club.last(first).content
    assert is_in_play(club.last(second))


async def test_a_thread_and_a_voice_channels_chat_take_a_schedule(club):
    thread, voice = (await club.match()).channel, club.guild.create_voice_channel("Lounge")
    await schedule(club, channel=thread)
    await schedule(club, channel=voice, post="hunt")
    await club.wait(9 * HOUR + 1)
    assert len(dailies(club, thread)) == 1
    assert is_in_play(club.last(voice))


async def test_what_a_forum_or_a_voice_channel_needs_is_not_asked_of_a_text_channel_afterwards(club):
    await schedule(club, channel=club.guild.create_forum_channel("hunts"), post="hunt")
    await schedule(club, channel=club.guild.create_voice_channel("Lounge"), post="puzzle")
    club.deny_bot(club.channel, connect=True, send_messages_in_threads=True)
    assert "Next post" in said(await schedule(club))


async def test_a_days_post_is_claimed_once(db):
    schedule, day = queries.Schedule(SERVER, DAILY, 7, 540, "UTC", None, NOON), "67"
    await db.write(queries.save, schedule)
    early, (item,) = [(await db.read(agenda.due, at, [queries.POST], Shards(), 9))[0] for at in (NOON - 1, NOON)]
    assert (early, await db.read(queries.of_item, item)) == ([], schedule)
    claim, new = await db.write(queries.claim, schedule, day, NOON)
    assert (new, await db.write(queries.claim, schedule, day, NOON + 5)) == (True, (claim, False))
    await db.write(queries.amend, claim, sent=True)
    assert [each.sent for each in await db.read(queries.claims, schedule)] == [True]
