"""These helpers play races and rushes on SimCord, and know only what the boards show."""

import csv
import re

from tests.club import said
from tests.rig.reading import haps_in, is_in_play

# A race's message is edited at most once in 3 seconds.
EDIT_WAIT = 3.1


class Runner:
    def __init__(self, club, person, channel=None):
        self.club, self.person, self.channel = club, person, channel or club.channel

    @property
    def board(self):
        shown = self.club.newest_first(self.channel, self.person)
        return next(each for each in shown if each.flags.ephemeral and each.components)

    @property
    def text(self):
        return self.board.content

    @property
    def number(self):
        return int(re.search(r"Game (\d+)", self.text)[1])

    async def press(self, *labels):
        board = self.board
        for label in labels:
            result = await self.person.click(board, label=label)
        return result

    async def call(self, cards):
        return await self.person.slash(self.channel, "hap", cards=cards)

    async def clear(self, seconds):
        """Takes this long over the grid, then calls all its Haps and Gyul."""
        await self.club.wait(seconds)
        return await self.call(f"{', '.join(haps_in(self.board))} gyul")

    async def finish(self, seconds):
        while is_in_play(self.board):
            await self.clear(seconds)
        return self


def race_post(club, channel=None):
    return next(each for each in club.newest_first(channel) if "🏁" in each.content or "no result" in each.content)


def race_number(club):
    return int(re.search(r"Game (\d+)", race_post(club).content)[1])


async def post(club, person=None, **options):
    return await (person or club.ann).slash(club.channel, "race", **options)


async def referee(club, command, person=None, **options):
    return await (person or club.host).slash(club.channel, f"referee {command}", **options)


async def press_start(club, person):
    return said(await person.click(race_post(club), label="Start"))


async def start(club, person):
    await press_start(club, person)
    return Runner(club, person)


async def run(club, person, seconds):
    return await (await start(club, person)).finish(seconds)


async def rush(club, person, **options):
    await person.slash(club.channel, "rush", **options)
    return Runner(club, person)


async def ranking(club, board, **options):
    return said(await club.cy.slash(club.channel, "leaderboard", board=board, **options))


async def rows_in(attachment):
    return list(csv.DictReader((await attachment.read()).decode("utf-8-sig").splitlines()))


def mentions(*people):
    return " ".join(f"<@{each.id}>" for each in people)
