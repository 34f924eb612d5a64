"""Plays the demo's members whom no visitor is playing: they make small talk when that is on, and enter every race.

They know only what Discord shows them, and act only as a person can, so the bot can't tell them from visitors.
"""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, cycle
from random import Random

from discord import ButtonStyle

from triadbot.demo.chat import Chat
from triadbot.demo.server import GAMES
from triadbot.game.alt_text import grid_in_any_words
from triadbot.game.causes import UnreadableError
from triadbot.game.grid import Grid
from triadbot.game.grid_text import read_grid
from triadbot.language import speaking, tr, tr_later
from triadbot.standin import Change, Message, Person

# Several lines have numbers or the game's words in them, to show that the bot leaves talk alone.
LINES = (
    tr_later("evening, all"),
    tr_later("has anyone done today's Daily yet?"),
    tr_later("took me 2 minutes, and I'm not proud of it"),
    tr_later("I always miss the one where everything is different"),
    tr_later("same 😭"),
    tr_later("who's around on Saturday? I can do 7, 8 or 9"),
    tr_later("8 works for me"),
    tr_later("brb, the rice cooker is beeping"),
    tr_later("I watched the final again last night. How do they see them so fast?"),
    tr_later("start with the backgrounds, it really helps"),
    tr_later("my cat just sat on the keyboard"),
    tr_later("and still called a better Hap than you"),
    tr_later("lol"),
    tr_later("the 152 bus is late again, so I have time for one more"),
    tr_later("I never dare to call Gyul"),
    tr_later("tea or coffee? I'm making both"),
    tr_later("tea, please ☕"),
    tr_later("no spoilers, I'm only on episode 3"),
    tr_later("it has been raining here since noon"),
    tr_later("one more game and then I really am going to bed"),
)

# Each pair is the least and the most seconds that something takes.
_BETWEEN_LINES = (2, 6)
_TO_START = (4, 12)
_TO_FIND_A_HAP = (5, 14)
_TO_PRESS = (0.3, 0.7)
_CHANCE_OF_A_MISTAKE = 0.12
_RACE_BUTTON = "race:"
_TIMESTAMP = re.compile(r"<t:(\d+)")


class Members:
    def __init__(self, chat: Chat, rng: Random, *, speed: float = 1) -> None:
        self._chat, self._rng, self._speed = chat, rng, speed

    async def chatter(self) -> None:
        """Posts small talk every few seconds while that is switched on, in the channel that a visitor last used."""
        chat, lines = self._chat, cycle(LINES)
        speaker = None
        while True:
            await self._pause(_BETWEEN_LINES)
            if not chat.chatter_language:
                continue
            channel = chat.last_used
            if not channel.server or channel.archived:
                channel = chat.discord.channels[GAMES]
            if others := [each for each in chat.unplayed() if each is not speaker and channel.takes_posts_from(each)]:
                speaker = self._rng.choice(others)
                with speaking(chat.chatter_language):
                    speaker.say(channel, tr(next(lines)))

    async def join_races(self) -> None:
        """Has each member press Start on every race, including one that was open when the demo last stopped."""
        posts: asyncio.Queue[Message] = asyncio.Queue()
        joined: set[int] = set()

        def notice(change: Change) -> None:
            if isinstance(change.subject, Message):
                posts.put_nowait(change.subject)

        for message in self._chat.messages():
            posts.put_nowait(message)
        self._chat.discord.watchers.append(notice)
        async with asyncio.TaskGroup() as runs:
            while True:
                post = await posts.get()
                if post.id not in joined and (start := _start_button(post)):
                    joined.add(post.id)
                    for member in self._chat.unplayed():
                        runs.create_task(self._race(member, post, start))

    async def _race(self, member: Person, post: Message, start: str) -> None:
        # A member stops when the channel, the board or the bot is out of reach, or when a visitor takes over.
        with suppress(PermissionError, LookupError, ValueError, TimeoutError):
            board = await self._press(member, post, start, after=_TO_START)
            # A race that is not open yet says when it will be.
            if not board.buttons and (opens := _TIMESTAMP.search(board.text)):
                await asyncio.sleep(int(opens[1]) - time.time())
                board = await self._press(member, post, start, after=_TO_START)
            while grid := _grid_on(board):
                for keys in self._calls(grid):
                    await self._pause(_TO_FIND_A_HAP)
                    for key in keys:
                        board = await self._press(member, board, key, after=_TO_PRESS)

    async def _press(self, member: Person, message: Message, label: str, *, after: tuple[float, float]) -> Message:
        await self._pause(after)
        if member not in self._chat.unplayed():
            raise PermissionError(f"a visitor has taken over {member.name}")
        member.locale = "en-US"
        return await member.press(message, label).answer()

    def _calls(self, grid: Grid) -> Iterator[Sequence[str]]:
        """Yields the buttons to press for each Hap and then Gyul, with a wrong call among them now and then."""
        haps, near_misses = trios_among(grid, flaws=0), trios_among(grid, flaws=1)
        for hap in self._rng.sample(haps, len(haps)):
            if near_misses and self._rng.random() < _CHANCE_OF_A_MISTAKE:
                yield self._rng.choice(near_misses)
            yield hap
        yield ["Gyul"]

    async def _pause(self, seconds: tuple[float, float]) -> None:
        await asyncio.sleep(self._rng.uniform(*seconds) / self._speed)


def trios_among(grid: Grid, *, flaws: int) -> list[tuple[str, ...]]:
    """Returns the trios, as card numbers, in which exactly `flaws` features break the rule. A Hap has no flaws."""
    trios = combinations(range(1, len(grid.cards) + 1), 3)
    return [tuple(map(str, trio)) for trio in trios if len(grid.spoilers(trio)) == flaws]


def grid_from(alt: str) -> Grid | None:
    """Reads a grid from a picture's alt text, in any deck. Returns None if the text is unreadable or ambiguous."""
    with suppress(UnreadableError):
        return grid_in_any_words(alt, check_spelling=False) or read_grid(alt)
    return None


def _start_button(post: Message) -> str | None:
    """Returns the label of a race's green Start button, which is in the server's language, if the message has one."""
    green = (button for button in post.buttons if button.style == ButtonStyle.success.value)
    return next((button.label for button in green if (button.custom_id or "").startswith(_RACE_BUTTON)), None)


def _grid_on(board: Message) -> Grid | None:
    """Returns the grid in play, or None if the board shows no grid that a member can read."""
    return next((grid_from(file.alt) for file in board.attachments if file.alt and file.alt.startswith("1: ")), None)
