"""Runs a bot as a real process against the stand-in."""

import asyncio
import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from tests.rig.forking import Fork, fork_of
from tests.rig.standin import StandIn
from triadbot.standin.waiting import PATIENCE

PACKAGE = Path(__file__).resolve().parent
STARTUP = 60.0  # discord.py waits 5 s between shards.


class BotExitedError(Exception):
    """The process ended before its shards had identified."""

    def __init__(self, status: int, log: str) -> None:
        super().__init__(f"the bot exited with status {status}:\n{log}")
        self.status = status


class BotProcess:
    """A bot in a process of its own. `async with` starts it, and at the end kills it and removes its directory.

    In between it can be stopped and started again, with the same database and log.
    """

    def __init__(
        self,
        standin: StandIn,
        script: Path = PACKAGE.parents[1] / "bot.py",
        *,
        arguments: Sequence[str] = (),
        database: Path | str | None = None,
        env: Mapping[str, str] | None = None,
        autostart: bool = True,
        forked: bool = True,
        patient: bool = True,
        python: str = sys.executable,
    ) -> None:
        """With `forked=False` the bot gets a new `python` interpreter, for tests of its start-up, exit or memory.

        Only a fork can be `patient`, which means that it is slow to defer a response: see `PATIENT_SECONDS`.
        """
        self.forked, self._patient, self._python = forked, patient, python
        self._standin = standin
        self._command = [str(script.resolve()), *arguments]
        self._autostart = autostart
        self._process: asyncio.subprocess.Process | Fork | None = None
        # A directory of its own also keeps the bot away from a developer's .env and the real token in it.
        self._temporary = tempfile.TemporaryDirectory(prefix="bot-")
        self.directory = Path(self._temporary.name)
        self.log_file = self.directory / "bot.log"
        self.database = database or self.directory / "triadbot.db"
        self.env = {
            "PATH": os.defpath,
            "HOME": str(self.directory),
            "PYTHONPATH": str(PACKAGE / "fence"),
            "PYTHONUNBUFFERED": "1",
            "PYTHONUTF8": "1",
            "DISCORD_TOKEN": standin.token,
            "TRIADBOT_API_URL": standin.api_url,
            "TRIADBOT_DATABASE": str(self.database),
            "TRIADBOT_BACKUPS": "off",
            **(env or {}),
        }

    async def __aenter__(self) -> Self:
        try:
            if self._autostart:
                await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, _type: object = None, error: BaseException | None = None, _trace: object = None) -> None:
        try:
            if self.running:
                await self.kill()
            if error:
                warnings = [line for line in self.log[:-4000].splitlines() if " WARNING " in line]
                error.add_note("\n".join(["The bot's last warnings, and the end of its log:", *warnings[-20:]]))
                error.add_note(self.log[-4000:])
        finally:
            self._temporary.cleanup()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    @property
    def pid(self) -> int:
        return self._started().pid

    @property
    def log(self) -> str:
        """Returns all that the bot has printed, over all its runs."""
        return self.log_file.read_text("utf-8", errors="replace") if self.log_file.exists() else ""

    @property
    def shards(self) -> list[int]:
        if listed := self.env.get("TRIADBOT_SHARD_IDS"):
            return [int(shard) for shard in listed.split(",")]
        return list(range(int(self.env.get("TRIADBOT_SHARD_COUNT") or self._standin.application.shard_count)))

    async def spawn(self) -> None:
        """Starts the process without waiting for it to connect."""
        if self.running:
            raise RuntimeError("the bot is already running")
        if self.forked:
            self._process = Fork(fork_of(self._command, self.directory, self.env, self.log_file, patient=self._patient))
            await self._process.start()
            return
        with self.log_file.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                self._python,
                *self._command,
                cwd=self.directory,
                env=self.env,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self, *, within: float = STARTUP) -> None:
        """Starts the process and waits until each of its shards has identified."""
        gateway, shards = self._standin.gateway, self.shards
        before = gateway.identifies.copy()
        await self.spawn()
        process = self._started()
        exited = asyncio.create_task(process.wait())
        exited.add_done_callback(lambda _: gateway.changed.notify())
        try:
            await gateway.changed.until(
                lambda: exited.done() or all(gateway.identifies[shard] > before[shard] for shard in shards),
                f"shards {shards} to identify",
                within,
            )
        except TimeoutError as error:
            raise TimeoutError(f"{error}:\n{self.log}") from None
        finally:
            exited.cancel()
        if process.returncode is not None:
            raise BotExitedError(process.returncode, self.log)

    async def wait(self, *, within: float = PATIENCE) -> int:
        """Waits for the exit status. If a signal ended the process, the status is minus the signal's number."""
        return await asyncio.wait_for(self._started().wait(), within)

    async def kill(self) -> int:
        """Sends SIGKILL, as `kill -9` does, and returns the exit status."""
        return await self._signal(signal.SIGKILL, PATIENCE)

    async def terminate(self, *, within: float = PATIENCE) -> int:
        """Sends SIGTERM, as a service manager does, and returns the exit status."""
        return await self._signal(signal.SIGTERM, within)

    async def interrupt(self, *, within: float = PATIENCE) -> int:
        """Sends SIGINT, as Ctrl-C does, and returns the exit status."""
        return await self._signal(signal.SIGINT, within)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Suspends the process until the block ends, as if its machine had stalled."""
        self._started().send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._started().send_signal(signal.SIGCONT)

    async def _signal(self, number: signal.Signals, within: float) -> int:
        with contextlib.suppress(ProcessLookupError):
            self._started().send_signal(number)
        return await self.wait(within=within)

    def _started(self) -> asyncio.subprocess.Process | Fork:
        if self._process is None:
            raise RuntimeError("the bot has not been started")
        return self._process
