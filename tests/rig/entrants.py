"""A tournament on the stand-in, and entrants who play every match that they are called to."""

import asyncio
import csv
from contextlib import suppress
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
        self.openings: dict[Channel, Message] = {}
        self._rng = Random(name)
        discord.listeners.append(self._note_opening)

    async def sign_up(self, **options: OptionValue) -> None:
        message = await self.host.run(self.channel, "tournament create", name=self.name, **options).answer()
        for person in self.people:
            await person.press(message, "Join").answer()

    async def start(self) -> None:
        await self.host.run(self.channel, "tournament start", name=self.name).answer()

    @property
    def champions(self) -> list[Message]:
        """Each announcement of one."""
        return [each for each in self.channel.messages.values() if "champion" in each.content and each.notifies]

    async def sheet(self, name: str) -> list[dict[str, str]]:
        files = (await self.host.run(self.channel, "tournament export", name=self.name).answer()).attachments
        data = files[name == "matches"].data or b""
        return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))

    async def play(self) -> None:
        """Until there is a champion. Whatever gets no answer, because the bot is down, is tried again."""
        playing: dict[Channel, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while not self.champions:
                for thread in self.openings.keys() - playing.keys():
                    playing[thread] = group.create_task(self._play_match(thread))
                await asyncio.sleep(0.1)
            for task in playing.values():
                task.cancel()

    def _note_opening(self, message: Message) -> None:
        if message.channel.parent is self.channel:
            self.openings.setdefault(message.channel, message)

    async def _play_match(self, thread: Channel) -> None:
        players = [each for each in self.people if f"<@{each.id}>" in self.openings[thread].content]
        winner = self._rng.choice(players)
        while True:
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
            await winner.run(board.channel, "hap", cards=f"gyul {', '.join(haps_in(board))}").answer()
        elif is_in_play(board):
            (player,) = (each for each in players if f"<@{each.id}>" in board.content)
            found = board.content.partition("Found:")[2]
            left = [hap for hap in haps_in(board) if hap not in found]
            command = "pass" if player is not winner else "hap" if left else "gyul"
            await player.run(
                board.channel, command, **({"cards": ", ".join(left)} if command == "hap" else {})
            ).answer()
