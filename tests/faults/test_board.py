"""What a board costs, and playing where the bot is installed only on a person's account."""

import asyncio

from tests.rig.playing import WatchedBot, next_board, until
from tests.rig.reading import haps_in, is_in_play, wrongs_in
from triadbot.standin import Overwrite, Permission


def current(message):
    return message.channel.messages[message.id]


async def call(person, board, trio):
    for label in trio.split("-"):
        board = await person.press(current(board), label).answer()
    return board


def on_turn(board, *people):
    return next(each for each in people if f"<@{each.id}>" in board.content)


def boards(chat):
    return [each for each in chat.messages.values() if each.author.bot and not each.ephemeral]


def sent_with_the_bots_token(discord, chat):
    """Returns the bot's own requests in a chat. After a stall it may read its own channel, which is left out."""
    requests = [each.line for each in discord.traffic.matching(f"* /channels/{chat.id}*")]
    return [line for line in requests if not (line.startswith("GET") and chat.includes(discord.bot))]


async def first_grid(opening, first, second):
    waiting = await first.press(opening, "Ready").answer()
    return await second.press(waiting, "Ready").answer()


async def match_in(chat, first, second, **options):
    challenge = await first.run(chat, "challenge", opponent=second, **options).answer()
    second.press(challenge, "Accept")
    opening = await until(lambda: next((m for m in boards(chat) if any(b.label == "Ready" for b in m.buttons)), None))
    return await first_grid(opening, first, second)


async def win_the_round(board, *people):
    player = on_turn(board, *people)
    for hap in haps_in(board):
        board = await call(player, board, hap)
    return await player.press(board, "Gyul").answer()


def installers(discord, *servers):
    return [discord.add_person(name, *servers, installed=True) for name in ("ann", "bo")]


def thread_in_a_server(discord):
    server = discord.add_server()
    return discord.add_thread(discord.add_channel(server)), installers(discord, server)


async def time_out_in(discord, chat, people):
    board = await match_in(chat, *people, seconds=3)
    timed_out = await next_board(chat, lambda each: "ran out of time" in each.content)
    assert (timed_out.id, timed_out.attachments) == (board.id, board.attachments)
    assert not [line for line in sent_with_the_bots_token(discord, chat) if line.startswith("PATCH")]


async def keypad_match_in_a_server(discord):
    thread, people = thread_in_a_server(discord)
    board = await match_in(thread, *people, seconds=120)
    assert "Round 1 is over" in (await win_the_round(board, *people)).content
    second = await until(lambda: is_in_play(boards(thread)[-1]) and boards(thread)[-1])
    assert (second.id > board.id, second.silent, board.silent) == (True, True, False)
    assert (await call(on_turn(second, *people), second, wrongs_in(second)[0])).id == second.id
    # The match's opening comes before the first press.
    assert len(sent_with_the_bots_token(discord, thread)) <= 1


async def match_in_a_group_dm(discord):
    people = installers(discord)
    chat = discord.group_dm(*people, discord.add_person("cy"))
    board = await match_in(chat, *people, seconds=120)
    assert list(board.notifies) == [on_turn(board, *people)]
    # The post that waited for the second player goes.
    await until(lambda: not any("Waiting for" in each.content for each in boards(chat)))
    before = len(chat.messages)
    people[0].say(chat, "the bot can't see this")
    over = await win_the_round(board, *people)
    assert "Round 1 is over" in over.content
    assert (await people[1].press(over, "Go on").answer()).id == board.id
    await until(lambda: "Round 2 of" in current(board).content)
    assert len(chat.messages) == before + 1
    again = await people[0].run(chat, "grid").answer()
    assert (await on_turn(again, *people).press(again, "Pass").answer()).id == again.id
    await until(lambda: board.id not in chat.messages)
    assert "Unrated" in (await people[0].run(chat, "resign").answer()).content
    assert sent_with_the_bots_token(discord, chat) == []


async def solo_games_in_a_server_without_the_bot(discord):
    server = discord.add_server(with_bot=False)
    channel, (ann, _) = discord.add_channel(server), installers(discord, server)
    for command in ("practice", "daily"):
        board = await ann.run(channel, command).answer()
        assert (board.ephemeral, "Type" in board.content) == (command == "daily", False)
        for hap in haps_in(board):
            board = await call(ann, board, hap)
        assert "Solved" in (await ann.press(board, "Gyul").answer()).content
    assert len(boards(channel)) == 1
    for command in ("review", "drill", "stats", "settings", "mydata export", "help"):
        assert "went wrong" not in (await ann.run(channel, command).answer()).content
    assert "Ready" in (await ann.run(channel, "play").answer()).content
    assert sent_with_the_bots_token(discord, channel) == []


async def challenge_that_discord_makes_private(discord):
    server = discord.add_server(with_bot=False)
    channel, (ann, bo) = discord.add_channel(server), installers(discord, server)
    discord.set_overwrite(channel, ann.id, Overwrite(deny=Permission.USE_EXTERNAL_APPS))
    ann.run(channel, "challenge", opponent=bo)
    await until(lambda: any("External Apps" in each.content for each in channel.messages.values()))
    assert boards(channel) == []

    challenge = await bo.run(channel, "challenge").answer()
    assert "External Apps" in (await ann.press(challenge, "Accept").answer()).content
    assert [(each.id, each.buttons[0].label) for each in boards(channel)] == [(challenge.id, "Accept")]


async def test_keypad_games_spend_no_request_of_the_bots_own_and_play_in_any_chat(stage):
    """The games run side by side, since most of them wait for a real break or time-out."""
    discord = stage.discord
    pair = installers(discord)
    async with WatchedBot(discord) as bot:
        await asyncio.gather(
            time_out_in(discord, *thread_in_a_server(discord)),
            time_out_in(discord, discord.group_dm(*pair), pair),
            keypad_match_in_a_server(discord),
            match_in_a_group_dm(discord),
            solo_games_in_a_server_without_the_bot(discord),
            challenge_that_discord_makes_private(discord),
        )
        assert (" ERROR " in bot.log, discord.traffic.invalid) == (False, 0)


async def test_without_a_token_a_match_waits_for_the_next_press_and_a_runs_clock_goes_on(stage):
    scene, discord = stage, stage.discord
    # With no server to probe, the bot can't take a stall of the stand-in for an outage.
    discord.remove_bot(stage.server)
    people = ann, bo = installers(discord)
    chat, alone = discord.group_dm(ann, bo), discord.group_dm(ann, discord.add_person("cy"))
    async with WatchedBot(discord) as scene.bot:
        board, run = await match_in(chat, *people, seconds=120), await ann.run(alone, "practice").answer()
        player = on_turn(board, *people)
        await scene.until_told(chat)
        lost = await bo.run(chat, "practice").answer()
        gyul = bo.press(lost, "Gyul")
        discord.faults.hang(f"POST /interactions/{gyul.id}/*", times=None)
        await scene.until(lambda: "gyul" in scene.kinds(chat))
        await scene.bot.kill()
        # The turns become short only now, so that none could run out before the kill.
        scene.change("UPDATE games SET numbers = json_set(numbers, '$.turn', 3000) WHERE format = 'show'")
        await scene.bot.start()
        await asyncio.sleep(4.5)
        assert current(board).content == board.content

        result = await bo.press(lost, "Gyul").answer()
        assert (result.id, "the run has failed" in result.content) == (lost.id, True)
        for hap in haps_in(run):
            await call(ann, run, hap)
        result = await ann.press(current(run), "Gyul").answer()
        assert float(result.content.partition("Solved in ")[2].partition(" s")[0]) > 4.5

        taken_up = await player.press(board, "Pass").answer()
        discord.expire_tokens()
        assert (taken_up.id, "afresh" in taken_up.content, on_turn(taken_up, *people)) == (board.id, True, player)
        await scene.until(lambda: "timeout" in scene.kinds(chat))
        await asyncio.sleep(4.5)
        shown = await bo.run(chat, "grid").answer()
        assert (is_in_play(shown), shown.content.count("ran out of time")) == (True, 1)
