import shutil
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import aiohttp
import pytest
import trustme
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from tests.rig.playing import WatchedBot
from triadbot import __version__
from triadbot.chat.ids import host_time
from triadbot.cli import doctor
from triadbot.cli.connection import explained
from triadbot.cli.main import run_command
from triadbot.errors import SetupError
from triadbot.standin.accounts import Install


@pytest.fixture
def failures(discord, triadbot, monkeypatch):
    """Runs `doctor` on a set-up that is sound unless the test spoils it, and gives the lines that failed."""
    discord.application.message_content = True
    monkeypatch.setenv("DISCORD_TOKEN", discord.token)

    async def run():
        status, printed = await triadbot("doctor")
        failed = [line for line in printed.splitlines() if line.startswith("FAIL")]
        assert printed.startswith(f"Triad Hunt {__version__}")
        assert status == bool(failed)
        return failed

    return run


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        run_command(["--version"], None)
    assert capsys.readouterr().out == f"triadbot {__version__}\n"


async def test_a_sound_set_up_passes_and_is_left_untouched(failures, home):
    assert (await failures(), list(home.iterdir())) == ([], [])


async def test_every_setting_in_the_portal_that_stops_the_bot_is_named_at_once(discord, failures):
    application = discord.application
    application.interactions_endpoint_url, application.requires_code_grant = "https://example.invalid", True
    application.installs, application.message_content = {Install.USER}, False
    advice = ["Clear it on", "Switch off Requires", "Tick Guild Install", "Switch it on"]
    assert all(words in line for words, line in zip(advice, await failures(), strict=True))


async def test_the_bots_own_start_names_its_version_and_an_endpoint_url(discord):
    discord.application.interactions_endpoint_url, discord.application.message_content = "https://example.invalid", True
    async with WatchedBot(discord) as bot:
        assert f"Triad Hunt {__version__} starts" in bot.log.splitlines()[0]
        assert "Clear it on the General Information page" in bot.log


@pytest.mark.parametrize(("minutes", "words"), [(5, "5 minutes ahead of"), (-180, "3 hours behind")])
async def test_a_wrong_clock_is_named(failures, monkeypatch, minutes, words):
    monkeypatch.setattr(doctor, "host_time", lambda: host_time() + minutes * 60_000)
    (line,) = await failures()
    assert words in line


async def test_a_full_disk_is_named(failures, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    (line,) = await failures()
    assert "is full: it has 3 MB free" in line


async def test_a_folder_that_refuses_new_files_is_named(failures, monkeypatch):
    """Root can write to any folder, so the refusal is made up."""
    monkeypatch.setattr(tempfile, "TemporaryFile", Mock(side_effect=PermissionError(13, "Permission denied")))
    (line,) = await failures()
    assert "its folder takes no new file: Permission denied" in line


@pytest.mark.parametrize(("database", "words"), [("file/bot.db", "takes no new file"), (".", "it is a folder")])
async def test_a_place_that_takes_no_database_is_named(failures, home, monkeypatch, database, words):
    (home / "file").touch()
    monkeypatch.setenv("TRIADBOT_DATABASE", database)
    (line,) = await failures()
    assert words in line


@pytest.mark.parametrize(
    ("name", "last_year", "trusted", "words"),
    [
        ("127.0.0.1", 2200, False, "lacks the root certificates"),
        ("127.0.0.1", 2001, True, "computer's clock"),
        ("elsewhere.invalid", 2200, True, "is not Discord's"),
    ],
)
async def test_a_certificate_that_cannot_be_verified_is_not_blamed_on_the_network(name, last_year, trusted, words):
    authority, serving = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name, not_after=datetime(last_year, 1, 1, tzinfo=UTC)).configure_cert(serving)
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if trusted:
        authority.configure_trust(trust)
    server = Server(web.Application())
    await server.start_server(ssl=serving)
    async with server, aiohttp.ClientSession() as session:
        with pytest.raises(SetupError, match=words), explained("a.b.c"):
            await session.get(server.make_url("/"), ssl=trust)


async def test_a_damaged_database_does_not_hide_a_missing_token(failures, home, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN")
    monkeypatch.setenv("TRIADBOT_DATABASE", "damaged.db")
    sound = (Path(__file__).parents[1] / "store" / "versions" / "0008.db").read_bytes()
    (home / "damaged.db").write_bytes(sound[: 5 * 4096] + b"\xff" * 4096 + sound[6 * 4096 :])
    database, token = await failures()
    assert ("damaged.db" in database, "Run `triadbot init`" in token) == (True, True)
