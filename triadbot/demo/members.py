"""The members whom no visitor is playing. They chat when asked to, and run in every race.

They know only what Discord shows them, and act only as a person can, so the bot can't tell them from visitors.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, cycle
from random import Random

from triadbot.demo.chat import Chat
from triadbot.demo.furniture import GAMES
from triadbot.demo.view import may_post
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
_START = "race:"


class Members:
    def __init__(self, chat: Chat, rng: Random, *, speed: float = 1) -> None:
        self._chat, self._rng, self._speed = chat, rng, speed

    async def chatter(self) -> None:
        """Posts a line every few seconds while the chat is switched on, where a visitor last did something."""
        chat, lines = self._chat, cycle(LINES)
        speaker = None
        while True:
            await self._pause(_BETWEEN_LINES)
            if not chat.chatter_language:
                continue
            channel = chat.last_used
            if not channel.server or channel.archived:
                channel = chat.discord.channels[GAMES]
            if others := [each for each in chat.unplayed() if each is not speaker and may_post(each, channel)]:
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
            while post := await posts.get():
                if post.id not in joined and (start := _start_button(post)):
                    joined.add(post.id)
                    for member in self._chat.unplayed():
                        runs.create_task(self._race(member, post, start))

    async def _race(self, member: Person, post: Message, start: str) -> None:
        # The stand-in raises these when the channel or the board is out of reach, and the member then gives up.
        with suppress(PermissionError, LookupError, ValueError, TimeoutError):
            await self._pause(_TO_START)
            if member not in self._chat.unplayed():
                return
            board = await member.press(post, start).answer()
            while grid := _grid_on(board):
                for keys in self._calls(grid):
                    await self._pause(_TO_FIND_A_HAP)
                    for key in keys:
                        await self._pause(_TO_PRESS)
                        if member not in self._chat.unplayed():
                            return
                        board = await member.press(board, key).answer()

    def _calls(self, grid: Grid) -> Iterator[list[str]]:
        """Yields the keys of each call that clears a grid, with a wrong Hap among them now and then."""
        wrong = [trio for trio in combinations(range(1, len(grid.cards) + 1), 3) if len(grid.spoilers(trio)) == 1]
        for hap in self._rng.sample(grid.haps, len(grid.haps)):
            if wrong and self._rng.random() < _CHANCE_OF_A_MISTAKE:
                yield [str(number) for number in self._rng.choice(wrong)]
            yield [str(number) for number in hap]
        # A member's Discord is in English.
        yield ["Gyul"]

    async def _pause(self, seconds: tuple[float, float]) -> None:
        await asyncio.sleep(self._rng.uniform(*seconds) / self._speed)


def _start_button(post: Message) -> str | None:
    """Returns the label of the button that starts a run, if the message is an open race."""
    usable = (button for button in post.buttons if not button.disabled and not post.ephemeral)
    return next((button.label for button in usable if (button.custom_id or "").startswith(_START)), None)


def _grid_on(board: Message) -> Grid | None:
    """Reads the grid in play from its picture's alt text."""
    alts = (file.alt for file in board.attachments if file.alt and file.alt.startswith("1: "))
    return next((read_grid(alt.replace("; ", "\n")) for alt in alts), None)
