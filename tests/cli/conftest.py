import asyncio
import io
import sys

import pytest
from discord.http import Route

from tests.rig.standin import StandIn
from triadbot.cli.main import run_command


@pytest.fixture
async def discord(home, monkeypatch):
    """Gives a stand-in with a new application, and points the commands that run in an empty folder at it."""
    async with StandIn(message_content=False, rate_limits=False) as standin:
        monkeypatch.setattr(Route, "BASE", standin.api_url)
        monkeypatch.setenv("TRIADBOT_API_URL", standin.api_url)
        yield standin


@pytest.fixture
def triadbot(discord, monkeypatch, capsys):
    """Runs a command with this standard input, and gives its status and all that it printed."""

    async def run(*words, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = await asyncio.to_thread(run_command, words, None)
        printed = "".join(capsys.readouterr())
        assert discord.token not in printed
        return status, printed

    return run
