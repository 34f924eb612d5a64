"""These helpers run a tournament on SimCord, and know only what its message and its spreadsheets show."""

import csv
import re

from tests.club import Table, said


class Event:
    def __init__(self, club, message, players):
        self.club, self.message_id, self.players = club, message.id, players

    @property
    def message(self):
        return next(each for each in self.club.newest_first() if each.id == self.message_id)

    @property
    def text(self):
        """Returns the message's text, without the seeds that follow the names in a knockout."""
        return re.sub(r" \(\d+\)", "", self.message.content)

    async def press(self, person, label):
        result = await person.click(self.message, label=label)
        await self.club.wait(0.01)
        return said(result)

    async def leave(self, person):
        """Presses Leave and confirms it, as a player must once the tournament has started."""
        asked = await person.click(self.message, label="Leave")
        await person.click(asked.response, label="Leave")
        await self.club.wait(0.01)

    async def host(self, command, by=None, **options):
        result = await (by or self.club.host).slash(self.club.channel, command, **options)
        await self.club.wait(0.01)
        return said(result)

    async def sheet(self, name):
        files = (await self.club.host.slash(self.club.channel, "tournament export")).response.attachments
        data = await next(each for each in files if each.filename == f"{name}.csv").read()
        return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))

    async def results(self):
        return [row["result"] for row in await self.sheet("matches")]

    def table_of(self, person):
        """Returns a person's open match, found by its link on the tournament's message."""
        line = next(each for each in self.text.splitlines() if "<#" in each and person.name in each)
        thread_id = int(re.search(r"<#(\d+)>", line)[1])
        threads = [thread for parent in self.club.guild.channels.values() for thread in parent.threads]
        players = sorted((each for each in self.players if each.name in line), key=lambda each: line.index(each.name))
        return Table(self.club, next((each for each in threads if each.id == thread_id), self.club.channel), *players)

    async def win(self, *winners):
        """Begins each winner's match, and has their opponent resign."""
        for winner in winners:
            table = self.table_of(winner)
            await table.get_ready()
            await next(each for each in table.players if each is not winner).slash(table.channel, "resign")
            await self.club.wait(0.01)


async def create(club, count, *, start=True, name="Cup", **options):
    players = [club.ann, club.bo, club.cy, *(club.join(f"P{number:02}") for number in range(4, count + 1))][:count]
    posted = await club.host.slash(club.channel, "tournament create", name=name, **options)
    event = Event(club, posted.response, players)
    for player in players:
        await event.press(player, "Join")
    if start:
        await event.host("tournament start", name=name)
    return event
