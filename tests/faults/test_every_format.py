"""Each format, typed from its start to its end, with all of Discord's limits on."""

import asyncio
import re

from tests.rig.playing import next_board, open_match
from tests.rig.reading import haps_in, is_in_play
from triadbot.game.formats.registry import FORMATS
from triadbot.standin import Permission


async def find_them_all(channel, ann, _bo, command):
    board = await ann.run(channel, command).answer()
    for hap in haps_in(board):
        ann.say(channel, f"hap {hap}")
        await next_board(channel, lambda each, hap=hap: f"**{hap}** is a Hap" in each.content)
    ann.say(channel, "gyul")


async def answer_and_close(channel, ann, bo, command):
    board = await ann.run(channel, command).answer()
    await ann.run(channel, "answer", grid=1, cards=", ".join(haps_in(board))).answer()
    await bo.run(channel, "referee close").answer()


async def win_a_match(channel, ann, bo, format_):
    """Bo passes, and Ann takes every round."""
    is_a_race = format_ == "deathmatch"
    table = await open_match(channel, ann, bo, format=format_, **({} if is_a_race else {"quick": True}))
    board = table.shown
    while "🏆" not in board.content:
        if is_in_play(board):
            table.shown, haps = board, haps_in(board)
            found = board.content.partition("Found: ")[2].partition("\n")[0]
            left = [hap for hap in haps if hap not in found]
            if is_a_race:
                ann.say(table.channel, f"gyul {', '.join(haps)}")
            else:
                table.on_turn.say(
                    table.channel, "pass" if table.on_turn is bo else f"hap {left[0]}" if left else "gyul"
                )
        board = await next_board(table.channel, lambda each: "list every Hap" not in each.content)


async def test_every_format_is_played_to_its_end(scene):
    """Side by side, since the matches wait out real breaks."""
    discord, games = scene.discord, []
    for key, format_ in FORMATS.items():
        play = win_a_match if format_.is_match else answer_and_close if key == "puzzle" else find_them_all
        ann = discord.add_person("ann", scene.server)
        bo = discord.add_person("bo", scene.server, permissions=Permission.MANAGE_THREADS)
        games.append(play(discord.add_channel(scene.server), ann, bo, key))
    await asyncio.gather(*games)
    await scene.until(lambda: len(scene.stored("SELECT id FROM games WHERE closed_at IS NOT NULL")) == len(FORMATS))
    assert dict(re.findall(r"Ended game \d+ \((\w+)\): (.*)", scene.bot.log)) == dict.fromkeys(FORMATS, "played out")
    assert discord.traffic.invalid == 0
