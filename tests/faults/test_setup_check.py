"""`/setup check` on a Discord that breaks each assumption in turn, and through crashes."""

import re

import pytest

from tests.rig import surprises
from triadbot.chat.permissions import FULL
from triadbot.features.check.report import Assumption
from triadbot.standin import Permission
from triadbot.standin.permissions import BOT

ALL_IT_NEEDS = BOT | Permission.MANAGE_CHANNELS
NAMES = [each.name.lower() for each in Assumption]


@pytest.fixture
def admin(scene):
    # The limit on an interaction's edits would add two seconds to every check.
    scene.discord.limits.enabled = False
    scene.discord.set_bot_permissions(scene.server, ALL_IT_NEEDS)
    return scene.discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)


async def begin(admin, channel):
    command = admin.run(channel, "setup check")
    return command, await command.answers.take(lambda each: each.buttons, 60)


async def check(admin, channel):
    """Does as the bot asks, and returns the whole report."""
    command, prompt = await begin(admin, channel)
    admin.press(prompt, prompt.buttons[0].label)
    for word in re.findall("`(.+)`", prompt.content):
        admin.say(channel, word)
    parts = [await command.answers.take(lambda each: each.content.startswith("## "), 30)]
    while not parts[-1].content.endswith("```"):
        parts.append(await command.answers.take(lambda each: each.id != prompt.id, 30))
    await command.answers.take(lambda each: each.content in ("Done.", "처리했습니다."), 30)
    assert not channel.messages[prompt.id].buttons
    assert all(each.ephemeral and not each.buttons and not each.attachments for each in parts)
    report = "\n".join(each.content for each in parts)
    assert not re.search(r"\d{9}|admin|general", report.split("```")[1])
    return report


def not_passed(report, *, timed=False):
    """Returns each outcome but "passed". A busy machine can fail the round trip, so that counts only if `timed`."""
    outcomes = dict(re.findall(r"^(\w+): ((?:passed|FAILED|not tried).*)", report, re.MULTILINE))
    assert list(outcomes) == NAMES
    if not timed and re.fullmatch(r"FAILED \(\d+ ms\)", outcomes["round_trip"]):
        del outcomes["round_trip"]
    return {name: outcome for name, outcome in outcomes.items() if not outcome.startswith("passed")}


def everything_in(scene):
    """Returns the server's channels with their overwrites, and the bot's public messages."""
    channels = scene.server.channels.values()
    messages = [each for channel in channels for each in channel.messages.values()]
    posts = [each.id for each in messages if each.author.bot and not each.ephemeral]
    return {each.id: dict(each.overwrites) for each in channels}, posts


def owed(scene):
    return scene.stored("SELECT key FROM agenda WHERE kind LIKE 'check%' AND guild_id = ?", scene.server.id)


async def test_all_passes_within_discords_limits_and_only_the_admins_word_is_left(scene, admin):
    scene.discord.limits.enabled = True
    channel = scene.discord.add_channel(scene.server, category=scene.discord.add_category(scene.server))
    before, changes = everything_in(scene), []
    scene.discord.watchers.append(changes.append)
    report = await check(admin, channel)
    assert not_passed(report) == {}
    assert "Nothing that I made is left." in report
    assert (everything_in(scene), owed(scene), scene.discord.traffic.invalid) == (before, [], 0)
    assert [each.content for each in channel.messages.values() if not each.ephemeral] == ["check"]
    deleted = [each.subject for each in changes if each.kind == "channel_deleted"]
    assert [each.type.name for each in deleted] == ["PUBLIC_THREAD", "PRIVATE_THREAD", "TEXT"]
    assert (deleted[2].category, deleted[2].visible_to(scene.ann)) == (channel.category, False)


async def test_the_report_counts_nine_passes_once_the_machine_is_quick_enough(scene, admin):
    for _ in range(5):
        if not not_passed(report := await check(admin, scene.channel), timed=True):
            break
    assert report.startswith("## Check: 9 passed, 0 failed, 0 not tried")


@pytest.mark.parametrize(
    ("name", "detail", "surprise"),
    [
        ("picture_in_channel", "picture lost", lambda _: surprises.dropping_pictures("/channels/")),
        ("picture_in_channel", "alt text lost", lambda _: surprises.dropping_alt_text("/channels/")),
        ("picture_after_press", "picture lost", lambda _: surprises.dropping_pictures("/interactions/")),
        ("picture_after_press", "alt text lost", lambda _: surprises.dropping_alt_text("/interactions/")),
        ("nonce", "two posts", surprises.ignoring_nonces),
        ("typed_message", "empty", lambda _: surprises.blank_messages()),
        ("public_thread", "create: HTTP 400", lambda d: d.faults.fail("POST */messages/*/threads", 400, code=160006)),
        ("public_thread", "delete: HTTP 403", lambda d: d.faults.fail("DELETE /channels/*", 403)),
        ("private_thread", "add member: HTTP 403", lambda d: d.faults.fail("PUT */thread-members/*", 403, code=50001)),
        ("room_lock", "create: ", lambda d: d.faults.fail("POST /guilds/*/channels", 503, after=True)),
        ("room_lock", "lock: HTTP 403", lambda d: d.faults.fail("PUT */permissions/*", 403)),
        ("room_lock", "lock not kept", lambda d: surprises.ignoring_overwrites(d, when_deleted=False)),
        ("room_lock", "lock not lifted", lambda d: surprises.ignoring_overwrites(d, when_deleted=True)),
        ("clock", "no timestamp", lambda _: surprises.unstamped_edits()),
        ("clock", "-", lambda d: surprises.clock_ahead(d, 30)),
        ("clock", "+", lambda d: surprises.clock_ahead(d, -30)),
        ("round_trip", "", lambda d: d.faults.delay("PATCH /webhooks/*", 1.05, times=2)),
    ],
)
async def test_a_broken_assumption_is_named_with_its_effect_and_its_mend(scene, admin, name, detail, surprise):
    before = everything_in(scene)
    with surprise(scene.discord):
        report = await check(admin, scene.channel)
    [(found, outcome)] = not_passed(report, timed=name == "round_trip").items()
    assert (found, outcome[: 8 + len(detail)]) == (name, f"FAILED ({detail}")
    assumption = Assumption[name.upper()]
    assert f"❌ **{assumption.title}**" in report
    assert f"For players: {assumption.for_players}\n> To mend it: " in report
    assert (everything_in(scene), owed(scene)) == (before, [])


async def test_only_an_admin_may_run_it(scene):
    assert "Manage Server" in (await scene.ann.run(scene.channel, "setup check").answer()).content


async def test_no_word_is_asked_for_once_the_intent_is_off(scene, admin):
    scene.discord.withdraw_message_content(close=False)
    report = await check(admin, scene.channel)
    assert not_passed(report) == {"typed_message": "FAILED (no intent)"}
    assert "`triadbot init`" in report
    assert all(each.author.bot for each in scene.channel.messages.values())


async def test_without_manage_threads_it_makes_nothing_that_it_could_not_remove(scene, admin):
    scene.discord.set_bot_permissions(scene.server, Permission(FULL.value) & ~Permission.MANAGE_THREADS)
    report = await check(admin, scene.channel)
    assert not_passed(report) == {
        "public_thread": "not tried (lacks manage_threads)",
        "private_thread": "not tried (lacks manage_threads)",
        "room_lock": "not tried (lacks manage_channels)",
    }
    assert "Not tried, because I lack Manage Channels. Only this check needs that" in report
    assert scene.discord.traffic.count("POST */threads") + scene.discord.traffic.count("POST /guilds/*") == 0


@pytest.mark.parametrize("denied", ["VIEW_CHANNEL", "SEND_MESSAGES", "ATTACH_FILES", "READ_MESSAGE_HISTORY"])
async def test_it_posts_nothing_where_it_lacks_a_permission_to_post_or_to_find_the_post_again(scene, admin, denied):
    scene.discord.deny_bot(scene.channel, Permission[denied])
    report = await check(admin, scene.channel)
    assert not_passed(report)["nonce"].startswith("not tried (lacks ")
    assert all(outcome.startswith("not tried") for outcome in not_passed(report).values())
    assert scene.discord.traffic.matching(f"POST /channels/{scene.channel.id}/messages") == []
    assert scene.discord.traffic.invalid == 0


async def test_in_a_thread_it_tries_all_but_threads(scene, admin):
    thread = scene.discord.add_thread(scene.channel)
    before = everything_in(scene)
    assert list(not_passed(await check(admin, thread))) == ["public_thread", "private_thread"]
    assert everything_in(scene) == before


async def test_it_names_what_discord_would_not_let_it_remove(scene, admin):
    scene.server.two_factor = True
    report = await check(admin, scene.channel)
    assert list(not_passed(report)) == ["public_thread", "private_thread", "room_lock"]
    assert report.count("demands 2FA") == 3
    public, private = scene.server.active_threads()
    assert f"Please delete it: <#{public.id}> and <#{private.id}>" in report
    assert "Nothing that I made" not in report


async def test_a_report_of_many_failures_is_all_in_korean(scene, admin):
    admin.locale = "ko"
    faults = scene.discord.faults
    with faults.fail("POST /channels/*", 403, times=None), faults.fail("POST /guilds/*", 403):
        report = await check(admin, scene.channel)
    assert len(not_passed(report)) == 5
    words = re.sub(r"`[^`]+`|Discord|ms", "", report.split("```")[0])
    assert not re.search("[a-z]", words)


async def test_a_report_too_long_for_one_message_comes_whole(scene, admin):
    faults = scene.discord.faults
    with faults.fail("POST /channels/*", 403, times=None), faults.fail("POST /guilds/*", 403):
        report = await check(admin, scene.channel)
    assert len(report) > 2000
    assert len(not_passed(report)) == 5
    assert report.count("To mend it") == len(not_passed(report, timed=True))


async def test_what_it_could_not_reach_is_removed_later(scene, admin):
    before = everything_in(scene)
    with scene.discord.faults.fail("DELETE /channels/*/messages/*", 503):
        assert "I will keep trying" in await check(admin, scene.channel)
    await scene.until(lambda: (everything_in(scene), owed(scene)) == (before, []))


async def crash_at(scene, admin, request):
    """Kills the bot once the request has taken effect, and before the bot hears so."""
    with scene.discord.faults.hang(request, after=True) as fault:
        admin.run(scene.channel, "setup check")
        await fault.struck()
        await scene.bot.kill()


@pytest.mark.parametrize(
    ("request_", "archived"),
    [
        ("POST /channels/*/messages", False),
        ("POST /channels/*/messages/*/threads", True),
        ("PUT */thread-members/*", False),
        ("PUT */thread-members/*", True),
        ("POST /guilds/*/channels", False),
    ],
)
async def test_after_a_kill_it_removes_its_own_things_and_nobody_elses(scene, admin, request_, archived):
    channels, posts = everything_in(scene)
    await crash_at(scene, admin, request_)
    [name] = re.findall(r"check-\w+", " ".join(each.content for each in scene.channel.messages.values()))
    for thread in scene.server.active_threads() if archived else ():
        scene.discord.archive(thread)
    namesakes = [
        scene.discord.add_thread(scene.channel, name, owner=scene.ann),
        scene.discord.add_channel(scene.server, name),
    ]
    quote = scene.ann.say(scene.channel, name)
    await scene.bot.start()
    await scene.until(lambda: not owed(scene))
    assert everything_in(scene) == (channels | {each.id: {} for each in namesakes}, posts)
    assert quote.id in scene.channel.messages


async def test_after_a_kill_it_says_in_the_channel_what_it_may_no_longer_remove(scene, admin):
    await crash_at(scene, admin, "POST /guilds/*/channels")
    room = list(scene.server.channels.values())[-1]
    scene.discord.set_bot_permissions(scene.server, BOT)
    await scene.bot.start()
    await scene.channel.next_message(lambda each: each.content.endswith(f"Please delete it: <#{room.id}>"))
    await scene.until(lambda: not owed(scene))
