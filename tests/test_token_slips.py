import os
import subprocess
import sys
from pathlib import Path

import pytest

from triadbot.cli.main import run_command

ROOT = Path(__file__).parents[1]
TOKEN = ".".join(("a" * 24, "b" * 6, "c" * 27))
EXAMPLE = (ROOT / ".env.example").read_text()


@pytest.fixture
def said(home, capsys, monkeypatch):
    """What the bot or the doctor says on failing, which never holds the token."""
    monkeypatch.setattr(os, "environ", {})

    def run(*words):
        assert run_command(words, assemble=None) != 0
        output = "".join(capsys.readouterr())
        assert not any(part in output for part in TOKEN.split("."))
        return output

    return run


@pytest.mark.parametrize(
    ("name", "text", "slip"),
    [
        *[
            (name, "DISCORD_TOKEN={}", f"The token is in {name}, but only .env is read")
            for name in (".env.txt", "bot.env", "env", ".env.example", "env.txt", ".env.local")
        ],
        *[
            (".env", f"\n{key}={{}}", f"Line 2 of .env calls the token {key}: rename it")
            for key in ("TOKEN", "DISCORD_BOT_TOKEN", "bot_token", "TRIADBOT_TOKEN", "DISOCRD_TOKEN", "DISCORD-TOKEN")
        ],
        (".env", "DISCORD_TOKEN=<{}>", "take away the brackets"),
        (".env", 'DISCORD_TOKEN="[{}]"', "take away the brackets"),
        (".env", "DISCORD_TOKEN=\r\n\r\n{}\r\n", "Line 3 of .env looks like the token, but its key is on line 1"),
        (".env", "# DISCORD_TOKEN={}", "Line 1 of .env is a comment"),
        (".env", "DISCORD_TOKEN: {}", "Line 1 of .env is not a setting"),
        (".env", "set DISCORD_TOKEN={}", "Line 1 of .env is not a setting"),
        (".env", '$env:DISCORD_TOKEN = "{}"', "Line 1 of .env is not a setting"),
        (".env", "DISCORD_TOKEN={}\nDISCORD_TOKEN=", "delete any other DISCORD_TOKEN line"),
        (".env", "{}", "holds a token with the wrong key or none"),
        (".env", "{}=DISCORD_TOKEN", "holds a token with the wrong key or none"),
    ],
)
@pytest.mark.parametrize("command", [(), ("doctor",)])
def test_a_slip_in_the_first_file_is_named(home, said, command, name, text, slip):
    (home / name).write_text(text.format(TOKEN))
    assert slip in said(*command)


def test_a_misnamed_variable_is_named(said):
    os.environ.update(GITHUB_TOKEN=TOKEN, DISCORD_BOT_TOKEN=TOKEN)
    assert "The environment has DISCORD_BOT_TOKEN" in said()


def test_the_untouched_example_is_no_slip(home, said):
    for name in (".env", ".env.example"):
        (home / name).write_text(EXAMPLE)
    assert "make a bot at" in said()


def test_the_run_script_names_the_slip_before_the_demo(home):
    (home / ".env.txt").write_text(f"DISCORD_TOKEN={TOKEN}")
    command = [sys.executable, "-m", "scripts.lacks_token"]
    assert ".env.txt" in subprocess.check_output(command, env={"PYTHONPATH": str(ROOT)}, text=True)
