"""What a board costs, and playing where the bot is installed only on a person's account."""

import asyncio

import pytest

from tests.rig.playing import WatchedBot
from tests.rig.reading import haps_in, is_in_play, wrongs_in
from tests.rig.standin import StandIn
from triadbot.standin import Overwrite, Permission

BY_THE_BOTS_TOKEN = "* /channels/*"


def current(message):
    return message.channel.messages[message.id]


async def until(condition, within=30):
    async with asyncio.timeout(within):
        while not (found := condition()):  # noqa: ASYNC110 - another process has no event to wait on
            await asyncio.sleep(0.02)
    return found


async def call(person, board, trio):
    for label in trio.split("-"):
        board = await person.press(current(board), label).answer()
    return board


def on_turn(board, *people):
    return next(each for each in people if f"<@{each.id}>" in board.content)


def boards(chat):
    return [each for each in chat.messages.values() if each.author.bot and not each.ephemeral]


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


@pytest.fixture
async def discord():
    async with StandIn() as discord:
        yield discord
        assert not discord.deprecated


def installers(discord, *servers):
    return [discord.add_person(name, *servers, installed=True) for name in ("ann", "bo")]


async def keypad_match_in_a_server(discord):
    server = discord.add_server()
    thread, people = discord.add_thread(discord.add_channel(server)), installers(discord, server)
    board = await match_in(thread, *people, seconds=3)
    timed_out = await until(lambda: "ran out of time" in current(board).content and current(board))
    assert (timed_out.attachments, is_in_play(timed_out)) == (board.attachments, True)

    assert "Round 1 is over" in (await win_the_round(timed_out, *people)).content
    second = await until(lambda: is_in_play(boards(thread)[-1]) and boards(thread)[-1])
    assert (second.id > board.id, second.silent, board.silent) == (True, True, False)
    assert (await call(on_turn(second, *people), second, wrongs_in(second)[0])).id == second.id
    # The match's opening comes before the first press.
    assert discord.traffic.count(f"* /channels/{thread.id}*") <= 1


async def match_in_a_group_dm(discord):
    people = installers(discord)
    chat = discord.group_dm(*people, discord.add_person("cy"))
    board = await match_in(chat, *people, seconds=3)
    assert list(board.notifies) == [on_turn(board, *people)]
    # The post that waited for the second player goes.
    await until(lambda: not any("Waiting for" in each.content for each in boards(chat)))
    before = len(chat.messages)
    people[0].say(chat, "the bot can't see this")
    over = await win_the_round(board, *people)
    assert "Round 1 is over" in over.content
    assert (await people[1].press(over, "Go on").answer()).id == board.id
    await until(lambda: "Round 2 of" in current(board).content and "ran out of time" in current(board).content)
    assert len(chat.messages) == before + 1
    again = await people[0].run(chat, "grid").answer()
    assert (await on_turn(again, *people).press(again, "Pass").answer()).id == again.id
    await until(lambda: board.id not in chat.messages)
    assert "Unrated" in (await people[0].run(chat, "resign").answer()).content
    assert discord.traffic.count(f"* /channels/{chat.id}*") == 0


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
    assert discord.traffic.count(f"* /channels/{channel.id}*") == 0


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


async def test_keypad_games_spend_no_request_of_the_bots_own_and_play_in_any_chat(discord):
    """They run side by side, since each waits for a real break or time-out."""
    async with WatchedBot(discord) as bot:
        await asyncio.gather(
            keypad_match_in_a_server(discord),
            match_in_a_group_dm(discord),
            solo_games_in_a_server_without_the_bot(discord),
            challenge_that_discord_makes_private(discord),
        )
        assert (" ERROR " in bot.log, discord.traffic.invalid) == (False, 0)


async def test_without_a_token_a_match_waits_for_the_next_press_and_a_runs_clock_goes_on(discord):
    people = ann, bo = installers(discord)
    chat, alone = discord.group_dm(ann, bo), discord.group_dm(ann, discord.add_person("cy"))
    async with WatchedBot(discord) as bot:
        board, run = await match_in(chat, *people, seconds=3), await ann.run(alone, "practice").answer()
        player = on_turn(board, *people)
        lost = await bo.run(chat, "practice").answer()
        gyul = bo.press(lost, "Gyul")
        await discord.faults.hang(f"POST /interactions/{gyul.id}/*").struck()
        await bot.kill()
        await bot.start()
        await asyncio.sleep(4.5)
        assert current(board).content == board.content

        taken_up = await player.press(board, "Pass").answer()
        assert (taken_up.id, "afresh" in taken_up.content, on_turn(taken_up, *people)) == (board.id, True, player)
        result = await bo.press(lost, "Gyul").answer()
        assert (result.id, "the run has failed" in result.content) == (lost.id, True)
        for hap in haps_in(run):
            await call(ann, run, hap)
        result = await ann.press(current(run), "Gyul").answer()
        assert float(result.content.partition("Solved in ")[2].partition(" s")[0]) > 4.5

        discord.expire_tokens()
        await asyncio.sleep(8.5)
        shown = await bo.run(chat, "grid").answer()
        assert (is_in_play(shown), shown.content.count("ran out of time")) == (True, 1)
