"""How the bot finds out whether the gateway still owes it a call, in this process and over the stand-in's sockets."""

import asyncio

from tests.chat import test_reaching_discord
from tests.rig.playing import open_match
from triadbot.chat import gateway
from triadbot.chat.ids import time_of

live = test_reaching_discord.live


async def test_when_probes_run_out_an_edit_of_the_board_shows_whether_a_press_is_still_on_its_way(live, monkeypatch):
    parts, discord = live.bot.parts, live.discord
    bo, lobby = discord.add_person("bo", live.server), discord.add_channel(discord.add_server())
    talker = discord.add_person("talker", lobby.server)
    table = await open_match(live.channel, live.ann, bo, seconds=120)
    (game,) = parts.games.live.in_channel(table.channel.id)
    monkeypatch.setattr(gateway.GatewayCheck, "_probe", lambda *_: None)

    async def has_heard_all():
        await asyncio.sleep(0.01)
        until = discord_time()
        await asyncio.sleep(0.01)
        return await parts.boards[game].has_heard(game, until)

    def discord_time():
        return time_of(talker.say(lobby, "Other servers on the shard are heard.").id)

    with monkeypatch.context() as patient:
        patient.setattr(gateway, "PROBE_SECONDS", 60)
        assert await has_heard_all()
    board = table.channel.messages[table.shown.id]
    assert (board.content, board.attachments, board.buttons) == (
        table.shown.content,
        table.shown.attachments,
        table.shown.buttons,
    )

    monkeypatch.setattr(gateway, "PROBE_SECONDS", 0.05)
    with discord.gateway.holding(live.server):
        table.on_turn.press(board, "Pass")
        assert not await has_heard_all()


async def test_a_shard_is_silent_while_its_probe_is_overdue_and_not_once_it_answers(live, monkeypatch):
    monkeypatch.setattr(gateway, "_QUIET", 1)
    monkeypatch.setattr(gateway, "PROBE_SECONDS", 0.05)

    async def until(silent):
        async with asyncio.timeout(60):
            while live.gateway.is_silent(live.server.id) != silent:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    with live.discord.gateway.silent():
        await until(silent=True)
    await until(silent=False)
