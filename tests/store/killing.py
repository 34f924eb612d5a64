"""`killing.py STEP WORK...` runs a command, a daily backup or a migration, and sends itself `kill -9` at that step.

A step is a line of the store's code that has changed a file under the working folder.
"""

import asyncio
import os
import signal
import sys
import threading
from contextlib import suppress
from datetime import date
from pathlib import Path

from triadbot import store
from triadbot.app import assemble
from triadbot.cli.main import run_command
from triadbot.store.database import Database

STORE = str(Path(store.__file__).parent)


def files():
    """Returns the size and time of each file. Another thread may delete one meanwhile."""
    found = {}
    for folder, _, names in os.walk("."):
        for path in (Path(folder, name) for name in names if not name.endswith("-shm")):
            with suppress(FileNotFoundError):
                found[path] = (stat := path.stat()).st_size, stat.st_mtime_ns
    return found


def kill_at(step):
    states = [files()]

    def trace(frame, _event, _argument):
        if frame.f_code.co_filename.rpartition(os.sep)[0] != STORE:
            return None
        if (now := files()) != states[-1]:
            states.append(now)
            if len(states) > step:
                os.kill(os.getpid(), signal.SIGKILL)
        return trace

    threading.settrace(trace)
    sys.settrace(trace)


async def migrate(db):
    await db.open()
    await db.close()


if __name__ == "__main__":
    db = Database("data/triadbot.db", Path("data/backups"))
    kill_at(int(sys.argv[1]))
    match sys.argv[2:]:
        case ["daily", day]:
            db.backups.make_daily(date.fromisoformat(day))
            db.backups.prune(date.fromisoformat(day))
        case ["migrate"]:
            asyncio.run(migrate(db))
        case words:
            sys.exit(run_command(words, assemble))
