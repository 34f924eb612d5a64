"""Playing Triad Hunt on the stand-in, knowing only what its messages show."""

import asyncio
import socket
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self, TypeVar

import aiohttp

from tests.rig.process import STARTUP, BotProcess
from tests.rig.reading import is_in_play
from tests.rig.standin import StandIn
from triadbot.chat.ids import time_of
from triadbot.standin import Message
from triadbot.standin.commands import OptionValue
from triadbot.standin.people import Person
from triadbot.standin.places import Channel
from triadbot.standin.waiting import PATIENCE

T = TypeVar("T")


async def until(condition: Callable[[], T | None], within: float = 60) -> T:
    """Checks the condition again and again, less often as time goes by, and returns its first true value."""
    pause = 0.02
    async with asyncio.timeout(within):
        while not (found := condition()):
            await asyncio.sleep(pause)
            pause = min(1.3 * pause, 0.15)
    return found


def shown_at(message: Message) -> int:
    """Returns when the message was last edited, or else sent, in milliseconds by Discord's clock."""
    return round(datetime.fromisoformat(message.edited).timestamp() * 1000) if message.edited else time_of(message.id)


async def next_board(
    channel: Channel, where: Callable[[Message], object] = bool, *, within: float = PATIENCE
) -> Message:
    """Waits for the bot's oldest unread post or edit that `where` accepts, and marks it as read."""
    deadline = time.monotonic() + within
    while not (unread := list(filter(where, (*channel.posts.unread, *channel.edits.unread)))):
        assert time.monotonic() < deadline, f"no such board among {list(channel.messages.values())[-3:]}"
        await asyncio.sleep(0.01)
    board = min(unread, key=shown_at)
    channel.posts.discard(board)
    channel.edits.discard(board)
    return board


@dataclass
class Table:
    """A match between two people, and its newest message with a grid in play."""

    channel: Channel
    players: tuple[Person, Person]
    shown: Message

    @property
    def on_turn(self) -> Person:
        return next(each for each in self.players if f"<@{each.id}>" in self.shown.content)

    async def begin(self) -> Self:
        """Has both players press Ready, and waits for the first grid."""
        first, second = self.players
        await first.press(self.shown, "Ready").answer()
        second.press(self.shown, "Ready")
        # If the press had to be deferred, the board may come with the bot's own token.
        self.shown = await self.channel.next_message(is_in_play)
        return self

    async def next_turn(self, within: float = PATIENCE) -> Message:
        self.shown = await next_board(self.channel, is_in_play, within=within)
        return self.shown


async def set_table(channel: Channel, first: Person, second: Person, **options: OptionValue) -> Table:
    """Has `first` challenge `second`, who accepts, and waits for the match's first post in its new thread."""
    second.press(await first.run(channel, "challenge", opponent=second, **options).answer(), "Accept")
    thread = await channel.next_thread()
    return Table(thread, (first, second), await thread.next_message())


async def open_match(channel: Channel, first: Person, second: Person, **options: OptionValue) -> Table:
    """Starts a match between two people, and returns it once the first grid is shown."""
    return await (await set_table(channel, first, second, **options)).begin()


def midday_zone() -> str:
    """Returns a time zone where the hour is now 13, so that no test runs into midnight or a morning's post."""
    return f"Etc/GMT{datetime.now(UTC).hour - 13:+d}"


class WatchedBot(BotProcess):
    """A bot with its metrics on, whose `start` waits until it says that it is healthy."""

    def __init__(self, standin: StandIn, *, env: Mapping[str, str] | None = None, **options: object) -> None:
        # Linux lets the bot listen on a port that is held like this, and meanwhile gives it to no other test.
        self._port = socket.socket()
        self._port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._port.bind(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._port.getsockname()[1]}"
        if sys.platform != "linux":
            self._port.close()
        usual = {"TRIADBOT_METRICS_ADDRESS": self.address, "TRIADBOT_TIMEZONE": midday_zone()}
        super().__init__(standin, env={**usual, **(env or {})}, **options)

    async def __aexit__(self, *error: object) -> None:
        with self._port:
            await super().__aexit__(*error)

    async def start(self, *, within: float = STARTUP) -> None:
        await super().start(within=within)
        await self.until_health(200, within)

    async def until_health(self, status: int, within: float = STARTUP) -> None:
        async with asyncio.timeout(within):
            while (await self._get("/healthz"))[0] != status:  # noqa: ASYNC110 - another process has no event to wait on
                await asyncio.sleep(0.05)

    async def metrics(self) -> dict[str, float]:
        lines = (await self._get("/metrics"))[1].splitlines()
        return {line.rpartition(" ")[0]: float(line.rpartition(" ")[2]) for line in lines if not line.startswith("#")}

    async def _get(self, path: str) -> tuple[int, str]:
        async with aiohttp.request("GET", f"http://{self.address}{path}") as response:
            return response.status, await response.text()
