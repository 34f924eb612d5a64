"""A tournament on the stand-in, and entrants who play every match that they are called to."""

import asyncio
import csv
import re
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random

from tests.rig.reading import haps_in, is_in_play
from tests.rig.standin import StandIn
from triadbot.standin import Message
from triadbot.standin.commands import OptionValue
from triadbot.standin.people import Person
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Channel, Server


class Entrants:
    def __init__(self, discord: StandIn, server: Server, name: str, count: int) -> None:
        self.discord, self.name, self.channel = discord, name, discord.add_channel(server)
        self.host = discord.add_person("host", server, permissions=Permission.MANAGE_THREADS)
        self.people = [discord.add_person(f"{name}{number}", server) for number in range(count)]
        self.openings: dict[tuple[Channel, str], Message] = {}
        """Each match's first post, by its thread, and its round and players."""
        self._playing: dict[Channel, tuple[list[Person], Person]] = {}
        self._rng = Random(name)
        discord.listeners.append(self._note_opening)

    async def sign_up(self, **options: OptionValue) -> None:
        message = await self.host.run(self.channel, "tournament create", name=self.name, **options).answer()
        for person in self.people:
            shown = self.channel.messages[message.id]
            await person.press(shown, shown.buttons[0].label).answer()

    async def start(self) -> None:
        await self.host.run(self.channel, "tournament start", name=self.name).answer()

    @property
    def threads(self) -> list[Channel]:
        return [each for each in self.discord.channels.values() if each.parent is self.channel]

    @property
    def champions(self) -> list[Message]:
        """Each announcement of one."""
        return [each for each in self.channel.messages.values() if "champion" in each.content and each.notifies]

    def named_in(self, message: Message) -> list[Person]:
        return [each for each in self.people if f"<@{each.id}>" in message.content]

    async def sheet(self, name: str) -> list[dict[str, str]]:
        files = (await self.host.run(self.channel, "tournament export", name=self.name).answer()).attachments
        data = files[name == "matches"].data or b""
        return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))

    async def check_results(self, database: Path) -> int:
        """Checks that each pairing was played once and has its game's winner. Returns how many matches there were."""
        rows = await self.sheet("matches")
        with closing(sqlite3.connect(database)) as db:
            winners = dict(db.execute("SELECT game_id, '<@' || user_id || '>' FROM seats WHERE outcome = 'won'"))
        played = [row for row in rows if row["game"]]
        assert len(self.champions) == 1
        assert {row["result"] for row in rows} <= {"played", "draw", "bye"}
        assert max(Counter(frozenset((row["first_id"], row["second_id"])) for row in rows).values()) == 1
        assert [row["winner_id"] for row in played] == [winners.get(int(row["game"]), "") for row in played]
        assert len(self.openings) == len(played)
        return len(played)

    async def play(self) -> None:
        """Until there is a champion. Whatever gets no answer, because the bot is down, is tried again."""
        playing: dict[Channel, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while not self.champions:
                for thread in self._playing.keys() - playing.keys():
                    playing[thread] = group.create_task(self._play_at(thread))
                await asyncio.sleep(0.1)
            for task in playing.values():
                task.cancel()

    def _note_opening(self, message: Message) -> None:
        heading = re.match(rf"## {self.name}, round \d+", message.content)
        if message.channel.parent is not self.channel or not heading:
            return
        # A table can hold two matches of one round, if the first ends before the second has a table.
        players = self.named_in(message)
        key = message.channel, f"{heading[0]} {[each.name for each in players]}"
        if key not in self.openings:
            self.openings[key] = message
            self._playing[message.channel] = players, self._rng.choice(players)

    async def _play_at(self, thread: Channel) -> None:
        while True:
            players, winner = self._playing[thread]
            shown = [each for each in thread.messages.values() if each.buttons and not each.ephemeral]
            with suppress(TimeoutError):
                async with asyncio.timeout(3):
                    if shown:
                        await self._step(shown[-1], players, winner)
            await asyncio.sleep(0.3)

    async def _step(self, board: Message, players: list[Person], winner: Person) -> None:
        labels = {button.label for button in board.buttons}
        if "Ready" in labels:
            for player in players:
                await player.run(board.channel, "ready").answer()
        elif is_in_play(board) and "Answer" in labels:
            # A list for the last grid can land in the millisecond of the next one. It fails, and the chance passes.
            player = next((each for each in players if f"<@{each.id}>, list every Hap" in board.content), winner)
            await player.run(board.channel, "hap", cards=f"gyul {', '.join(haps_in(board))}").answer()
        elif is_in_play(board):
            (player,) = (each for each in players if f"<@{each.id}>" in board.content)
            found = board.content.partition("Found:")[2]
            left = [hap for hap in haps_in(board) if hap not in found]
            command = "pass" if player is not winner else "hap" if left else "gyul"
            await player.run(
                board.channel, command, **({"cards": ", ".join(left)} if command == "hap" else {})
            ).answer()
