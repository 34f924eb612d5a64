"""Every format is typed to its end in one channel full of chat, with all of Discord's limits on and a kill -9."""

import asyncio
import re
from itertools import cycle

from tests.rig.chat import CHAT
from tests.rig.reading import haps_in, is_in_play
from triadbot.game.formats.races import RACE, RACE_RUN, RUSH
from triadbot.game.formats.registry import FORMATS
from triadbot.standin.permissions import BOT, Permission

# The channel takes one message a second from the bot, so each further round costs several seconds.
ROUNDS = {"show": 2, "finale": 1, "deathmatch": 2}
LINES_A_SECOND = 25
# Races and the rush have a test of their own, in `test_playing_anywhere.py`.
PLAYED = sorted(set(FORMATS) - {RACE.key, RACE_RUN.key, RUSH.key})


class Game:
    """Two people who play one format. Its messages are told from the others' by their names, or by its title."""

    def __init__(self, scene, key):
        self.scene, self.channel, self.key = scene, scene.channel, key
        self.ann, self.bo = (scene.discord.add_person(f"{key}{name}", scene.server) for name in ("ann", "bo"))
        self.signs = ["**Hunt**", "The hunt"] if key == "hunt" else [f"{key}ann", f"{key}bo", f"<@{self.ann.id}>"]
        self.called_on = None

    @property
    def board(self):
        own = (each for each in self.channel.messages.values() if each.author.bot)
        return max((each for each in own if any(sign in each.content for sign in self.signs)), key=lambda each: each.id)

    @property
    def is_over(self):
        return self.scene.stored("SELECT id FROM games WHERE format = ? AND ended_at IS NOT NULL", self.key)

    async def begin(self, host):
        if self.key not in ROUNDS:
            shown = await self.ann.run(self.channel, self.key).answer()
            if self.key == "daily":
                await self.ann.press(shown, "Start").answer()
            return
        await host.run(
            self.channel, "rules save", name=f"short {self.key}", base=self.key, rounds=ROUNDS[self.key]
        ).answer()
        challenge = await self.ann.run(self.channel, "challenge", opponent=self.bo, rules=f"short {self.key}").answer()
        await self.bo.press(challenge, "Accept").answer()
        for person in (self.ann, self.bo):
            person.say(self.channel, "ready")

    async def call(self, *, first=False):
        """Waits for a board that nobody has called on, and types the first Hap or else all that is left."""
        await self.scene.until(lambda: self.is_over or (is_in_play(self.board) and self.board != self.called_on), 60)
        if self.is_over:
            return
        board = self.called_on = self.board
        found = board.content.partition("Found: ")[2].partition("\n")[0]
        left = [f"hap {hap}" for hap in haps_in(board) if hap not in found]
        on_turn = self.bo if f"<@{self.bo.id}>" in board.content and self.key != "deathmatch" else self.ann
        if self.key == "deathmatch":
            calls = ["gyul", *left]
        elif first or self.key == "finale":
            calls = left[:1] or ["gyul"]
        else:
            calls = [*left, "gyul"]
        on_turn.say(self.channel, ", ".join(calls))

    async def make_first_call(self):
        await self.call(first=True)
        judged = "SELECT id FROM games JOIN actions ON id = game_id WHERE format = ? AND kind IN ('hap', 'gyul')"
        await self.scene.until(lambda: self.scene.stored(judged, self.key))
        if self.key == "daily":
            # After the kill, a private board that was still to be sent would go by DM.
            await self.scene.until(lambda: self.board != self.called_on)

    async def finish(self):
        while not self.is_over:
            await self.call()


async def talk(person, channel, said):
    for line in cycle(CHAT):
        said.append(person.say(channel, line))
        await asyncio.sleep(1 / LINES_A_SECOND)


async def test_every_format_is_played_to_its_end_and_no_line_of_chat_is_touched(scene):
    discord, channel = scene.discord, scene.channel
    discord.set_bot_permissions(scene.server, BOT | Permission.MANAGE_MESSAGES)
    host = discord.add_person("host", scene.server, permissions=Permission.ADMINISTRATOR)
    bystander, said = discord.add_person("bystander", scene.server), []
    await host.run(channel, "setup matches", threads=False).answer()
    talking = asyncio.create_task(talk(bystander, channel, said))
    try:
        puzzle = await scene.ann.run(channel, "puzzle").answer()
        await scene.ann.run(channel, "answer", grid=1, cards=", ".join(haps_in(puzzle))).answer()
        # The hunt comes first, or the players of the runs would be asked which game they mean.
        games = [Game(scene, key) for key in sorted(PLAYED, key=lambda key: key != "hunt") if key != "puzzle"]
        for game in games:
            await game.begin(host)
        await asyncio.gather(*(game.make_first_call() for game in games))
        await scene.bot.kill()
        await scene.bot.start()
        spoiler = scene.bo.say(channel, "Grid 1: 128, 236, 245")
        await asyncio.gather(*(game.finish() for game in games))
        await scene.until(lambda: len(said) > len(CHAT) and spoiler.id not in channel.messages)
        await host.run(channel, "referee close").answer()
        await scene.until(lambda: len(scene.stored("SELECT id FROM games WHERE closed_at IS NOT NULL")) == len(PLAYED))
    finally:
        talking.cancel()

    assert dict(re.findall(r"Ended game \d+ \((\w+)\): (.*)", scene.bot.log)) == dict.fromkeys(PLAYED, "played out")
    assert [each.content for each in said if channel.messages.get(each.id) != each] == []
    assert [each.content for each in channel.messages.values() if "bystander" in each.content] == []
    assert not scene.stored("SELECT * FROM seats WHERE user_id = ?", bystander.id)
    assert not discord.traffic.statuses[403]
