"""Starts a script as a fork of a process that has imported the bot already, which saves seconds of CPU each time."""

import asyncio
import gc
import multiprocessing
import os
import runpy
import sys
from collections.abc import Mapping, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

from triadbot.chat import interaction

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.rig.fence.sitecustomize", __name__, "tests.rig.warm"])

PATIENT_SECONDS = 12.0
"""A patient bot defers a response after this long instead of 2 seconds, so that a stall does not change its replies."""


def fork_of(
    command: Sequence[str], directory: Path, env: Mapping[str, str], log_file: Path, *, patient: bool = True
) -> BaseProcess:
    """Returns a process that will run the command once it is started, and add all that it prints to the log."""
    return _forks.Process(target=_run, args=(command, directory, env, log_file, patient), daemon=True)


class Fork:
    """A forked process, with the parts of `asyncio.subprocess.Process` that `BotProcess` uses."""

    def __init__(self, process: BaseProcess) -> None:
        self._process = process
        self._ended = asyncio.Event()
        self.returncode: int | None = None

    async def start(self) -> None:
        # The first start waits for the imports.
        await asyncio.to_thread(self._process.start)
        self.pid = self._process.pid
        asyncio.get_running_loop().add_reader(self._process.sentinel, self._note_the_end)

    async def wait(self) -> int:
        await self._ended.wait()
        return self.returncode

    def send_signal(self, number: int) -> None:
        if self.returncode is None:
            os.kill(self.pid, number)

    def _note_the_end(self) -> None:
        asyncio.get_running_loop().remove_reader(self._process.sentinel)
        self._process.join()
        self.returncode = self._process.exitcode
        self._ended.set()


def _run(command: Sequence[str], directory: Path, env: Mapping[str, str], log_file: Path, patient: bool) -> None:
    if patient:
        interaction.DEFER_AFTER_SECONDS = PATIENT_SECONDS
    with log_file.open("ab") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    os.chdir(directory)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = list(command)
    try:
        runpy.run_path(command[0], run_name="__main__")
    finally:
        # A fork skips the interpreter's last collection, which warns of sessions and sockets that were left open.
        gc.unfreeze()
        gc.collect()
