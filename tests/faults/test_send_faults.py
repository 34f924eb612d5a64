import asyncio
from itertools import product, takewhile

import pytest

from tests.rig.playing import WatchedBot, next_board
from tests.rig.reading import grid_in, haps_in, is_in_play, wrongs_in
from triadbot.chat.interaction import DEFER_AFTER_SECONDS
from triadbot.standin import Callback, Permission

SEND = "POST /channels/*/messages"
CALLBACK = "POST /interactions/*"

FAULTS = {
    "429": lambda faults, request: faults.throttle(request, 4.5),
    "global 429": lambda faults, request: faults.throttle(request, 4.5, everywhere=True),
    "long 429": lambda faults, request: faults.throttle(request, 3600, times=2),
    "500": lambda faults, request: faults.fail(request, 500, times=2, after=True),
    "503": lambda faults, request: faults.fail(request, 503, times=3),
    "reset": lambda faults, request: faults.reset(request, times=3, after=True),
    "hang": lambda faults, request: faults.hang(request, after=True),
}


# Each way passes the turn, and returns the request that will carry a board. The last two carry the next time-out.
async def by_a_new_message(_discord, table):
    table.on_turn.say(table.channel, "pass")
    return f"POST /channels/{table.channel.id}/messages"


async def by_the_response_to_a_press(discord, table):
    press = table.on_turn.press(table.shown, "Pass")
    discord.limit_response(press)
    return f"POST /interactions/{press.id}/*"


async def by_the_token_of_a_press(_discord, table):
    press = table.on_turn.press(table.shown, "Pass")
    await press.answer()
    return f"PATCH /webhooks/*/{press.token}/*"


async def by_an_edit_in_the_channel(_discord, table):
    table.on_turn.say(table.channel, "pass")
    return f"PATCH /channels/{table.channel.id}/*"


WAYS = (by_a_new_message, by_the_response_to_a_press, by_the_token_of_a_press, by_an_edit_in_the_channel)
NEWS = {"pass": "passed", "timeout": "ran out of time", "afresh": "starts afresh"}


async def send_through_a_fault(scene, table, way, name):
    discord, channel, opening = scene.discord, table.channel, table.shown
    await table.begin()
    fault = FAULTS[name](discord.faults, await way(discord, table))

    def delivers_the_board(request):
        if not fault.hits or request.status >= 300 or request.line.startswith(("GET", "DELETE")):
            return False
        parts = request.line.split("/")
        used = next((discord.interactions[part] for part in parts if part in discord.interactions), None)
        if not used:
            return str(channel.id) in parts
        tidies_the_opening = parts[-1] == "@original" and used.original_id == opening.id
        only_defers = parts[-1] == "callback" and used.callback is Callback.DEFERRED_UPDATE
        return used.channel is channel and not tidies_the_opening and not only_defers

    await discord.traffic.next_request(delivers_the_board, within=90)
    # The fault has outlasted a turn, so this call counts only if no clock ran meanwhile.
    messages = list(channel.messages.values())
    table.shown = next(filter(is_in_play, reversed(messages)))
    table.on_turn.say(channel, wrongs_in(table.shown)[0])
    await next_board(channel, lambda each: "is not a Hap" in each.content, within=90)

    moves = list(takewhile(lambda kind: kind != "hap", scene.kinds_after_deal(channel)))
    if way in (by_a_new_message, by_the_response_to_a_press):
        assert moves == ["pass"]
    else:
        # After a stall, the bot gives the turn afresh instead of timing it out.
        assert [kind for kind in moves if kind != "afresh"] == ["pass", "timeout"] or moves == ["pass", "afresh"]
    assert [each for each in messages if NEWS[moves[-1]] in each.content] == [table.shown]


async def test_a_failed_send_or_edit_is_retried_appears_once_and_runs_no_clock(scene):
    """Tries every fault on every way to a board. Each case has a match of its own, and they all run at once."""

    async def case(table, way, name):
        try:
            await send_through_a_fault(scene, table, way, name)
        except Exception as error:
            error.add_note(f"{name} {way.__name__}")
            raise

    tables = {(way, name): await scene.table_elsewhere(seconds=3) for name, way in product(FAULTS, WAYS)}
    async with asyncio.TaskGroup() as cases:
        for (way, name), table in tables.items():
            cases.create_task(case(table, way, name))


async def test_an_answer_whose_receipt_is_lost_appears_once(scene):
    scene.discord.faults.reset(CALLBACK, after=True)
    shown = await scene.practice()
    scene.ann.say(scene.channel, haps_in(shown)[0])
    assert "is a Hap" in (await scene.channel.next_message()).content


async def test_an_interaction_that_has_expired_is_answered_in_the_channel(scene):
    scene.discord.limit_response(scene.ann.run(scene.channel, "practice"), 0)
    assert "Practice" in (await scene.channel.next_message()).content


@pytest.fixture
async def punctual(stage):
    """Gives a scene whose bot defers a response as soon as it does on Discord."""
    async with WatchedBot(stage.discord, patient=False) as stage.bot:
        yield stage
        assert " ERROR triadbot" not in stage.bot.log


async def test_a_command_stuck_behind_a_slow_send_is_still_acknowledged_in_time(punctual):
    scene = punctual
    first, second, *_ = haps_in(await scene.practice())
    with scene.discord.faults.delay(SEND, 60, times=None) as slow:
        scene.ann.say(scene.channel, first)
        await slow.struck()
        assert await scene.ann.run(scene.channel, "hap", cards=second).acknowledged() is Callback.DEFERRED_MESSAGE
    assert DEFER_AFTER_SECONDS <= 2, "Discord allows 3 seconds, and the response needs time to get there"
    await next_board(scene.channel, lambda each: f"**{second}** is a Hap" in each.content)


async def test_a_public_command_that_had_to_be_deferred_ends_as_one_public_message(punctual):
    scene = punctual
    with scene.discord.faults.delay("POST /channels/*/threads", 60):
        command = scene.ann.run(scene.channel, "play")
        assert await command.acknowledged() is Callback.DEFERRED_MESSAGE
    answer = await command.answer()
    assert "The match is in" in answer.content
    assert not answer.ephemeral
    await scene.until(lambda: command.original_id not in scene.channel.messages)
    assert answer.id in scene.channel.messages


async def test_twenty_people_calling_at_once_are_judged_in_order_with_no_backlog(scene):
    wrongs = wrongs_in(await scene.ann.run(scene.channel, "hunt").answer())
    crowd = [scene.discord.add_person(f"p{number}", scene.server) for number in range(20)]
    with scene.discord.faults.delay("* /channels/*", 60, times=None):
        calls = [person.say(scene.channel, f"hap {wrong}") for person, wrong in zip(crowd, wrongs, strict=False)]
        await scene.until(lambda: scene.kinds().count("hap") == 20)
    posts = []
    while not all(any(f"**{wrong}** is not a Hap" in post.content for post in posts) for wrong in wrongs[:20]):
        posts.append(await next_board(scene.channel))
    assert scene.stored("SELECT source_id FROM actions WHERE kind = 'hap' ORDER BY seq") == [(c.id,) for c in calls]
    # The verdicts that piled up behind the first send go out together, in as few messages as hold them.
    assert len({post.id for post in posts}) <= 4


@pytest.mark.parametrize("loss", ["thread", "parent", "permission", "server"])
async def test_a_game_that_loses_its_channel_is_abandoned_without_a_storm(scene, loss):
    discord, room = scene.discord, scene.discord.add_channel(scene.server, "allies")
    admin = discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    await admin.run(scene.channel, "setup room", channel=room).answer()
    table = await scene.match(format="deathmatch")
    await scene.until(lambda: len(room.overwrites) == 2)
    discord.traffic.clear()
    match loss:
        case "thread" | "parent":
            discord.delete_channel(table.channel if loss == "thread" else scene.channel)
        case "permission":
            discord.deny_bot(table.channel)
            scene.ann.say(table.channel, "gyul")
        case "server":
            discord.remove_bot(scene.server)
    await scene.until(lambda: scene.stored("SELECT outcome FROM seats") == [("abandoned",)] * 2)
    # Once a game is closed, it has nothing left to send.
    await scene.until(lambda: scene.stored("SELECT id FROM games WHERE closed_at IS NOT NULL"))
    assert discord.traffic.count(SEND) <= 1
    assert (await scene.bot.metrics())['triadbot_live_games{format="deathmatch"}'] == 0

    if loss == "server":
        discord.add_bot(scene.server)
    await scene.until(lambda: not room.overwrites)


def grids_among(channel, *, ephemeral=False):
    """Returns the messages that show a grid. Discord crops several pictures in one, so each grid has its own."""
    return [each for each in channel.messages.values() if is_in_play(each) and each.ephemeral is ephemeral]


async def test_each_grid_of_a_puzzle_is_sent_once_though_a_send_fails_between_them(scene):
    fault = scene.discord.faults.cloudflare("POST /webhooks/*")
    scene.ann.run(scene.channel, "puzzle")
    last = await scene.channel.next_message(lambda each: len(each.buttons) == 2)
    posts = grids_among(scene.channel)
    assert fault.hits
    assert [(len(each.attachments), each.buttons[0].label) for each in posts] == [(1, "Answer")] * 3
    assert ([bool(each.content) for each in posts], len(set(map(grid_in, posts)))) == ([True, False, False], 3)

    scene.bo.press(last, last.buttons[1].label)
    await scene.until(lambda: len(grids_among(scene.channel, ephemeral=True)) == 3)
    assert list(map(grid_in, grids_among(scene.channel, ephemeral=True))) == list(map(grid_in, posts))


async def test_a_crash_between_a_puzzles_grids_loses_none(scene):
    first = await scene.ann.run(scene.channel, "puzzle").answer()
    with scene.discord.faults.hang("POST /webhooks/*", times=None) as fault:
        await fault.struck()
        await scene.bot.kill()
    await scene.bot.start()
    await scene.channel.next_message(lambda each: len(each.buttons) == 2)
    grids = set(map(grid_in, grids_among(scene.channel)))
    assert (len(grids), grid_in(first) in grids) == (3, True)


@pytest.mark.parametrize("status", [403, 429])
async def test_a_match_outlasts_two_seconds_of_cloudflares_refusals(scene, status):
    table = await scene.match(format="show")
    with scene.discord.faults.cloudflare("*", status, times=None) as fault:
        table.on_turn.say(table.channel, "pass")
        await fault.struck()
        await asyncio.sleep(2)
    await next_board(table.channel, lambda each: "passed" in each.content, within=30)
    assert scene.stored("SELECT ended_at FROM games") == [(None,)]
