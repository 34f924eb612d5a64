import re
import subprocess
import sys
from pathlib import Path

import pytest
from discord.ext import commands

from triadbot.app import create_bot
from triadbot.cli.main import run_command
from triadbot.errors import SetupError
from triadbot.settings import Settings, load_settings

ROOT = Path(__file__).parents[1]
PLAIN = "DISCORD_TOKEN=abc.def\nTRIADBOT_TIMEZONE=Asia/Seoul\nTRIADBOT_MESSAGE_CONTENT=false\n"


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        ("# café\n" + PLAIN).encode("cp1252"),
        b'export DISCORD_TOKEN = "Bot abc.def"\ntriadbot_timezone=seoul # ours\nTRIADBOT_MESSAGE_CONTENT=No \nOTHER=1',
        PLAIN.replace("abc.def", "“abc.def”").encode(),
    ],
)
def test_a_dotenv_is_read_as_people_save_it(home, saved):
    (home / ".env").write_bytes(saved)
    settings = load_settings()
    assert (settings.token.get_secret_value(), settings.timezone.key) == ("abc.def", "Asia/Seoul")
    assert settings.message_content is False
    assert "abc.def" not in repr(settings)


@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN=two words",
        "DISCORD_TOKEN=<abc.def>",
        "TRIADBOT_MESSAGE_CONTENT=maybe",
        "TRIADBOT_SHARD_COUNT=0",
        "TRIADBOT_SHARD_IDS=a,b",
        "TRIADBOT_SHARD_IDS=1",
        "TRIADBOT_API_URL=discord",
        "TRIADBOT_METRICS_ADDRESS=9100",
        "TRIADBOT_METRICS_ADDRESS=host:port",
        "TRIADBOT_LOG_LEVEL=loud",
        "TRIADBOT_DATABASE=host=localhost dbname=triadbot",
        "TRIADBOT_DATABASE=sqlite:games.db",
        "TRIADBOT_DATABASE=:memory:",
        'TRIADBOT_DATABASE="games.db',
    ],
)
def test_a_wrong_setting_is_named(home, line):
    (home / ".env").write_text(line)
    with pytest.raises(SetupError, match=line.partition("=")[0]):
        load_settings()


@pytest.mark.parametrize(
    "line", ["TRIADBOT_DATABSE=games.db", "TRIADBOT_DATABASE: games.db", "set TRIADBOT_DATABASE=games.db"]
)
def test_a_line_that_would_be_skipped_is_named(home, line):
    (home / ".env").write_text(f"# TRIADBOT_OLD=1\n{line}\n")
    with pytest.raises(SetupError, match=r"Line 2 of \.env"):
        load_settings()


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ('"games.db"', "quotes"),
        ("'postgresql://host/name'", "quotes"),
        ("“games.db”", "quotes"),
        ("games.db # ours", "comment"),
        ("postgresql://host/name\t# ours", "comment"),
        ("$HOME/games.db", "variable"),
        ("/srv/${NAME}.db", "variable"),
    ],
)
def test_a_database_as_docker_passes_it_is_refused(home, monkeypatch, value, cause):
    monkeypatch.setenv("TRIADBOT_DATABASE", value)
    with pytest.raises(SetupError, match=f"TRIADBOT_DATABASE.*{cause}"):
        load_settings()


@pytest.mark.parametrize("value", ["in use.db # ours", "game#1.db", "C:\\games.db", "postgresql://me:a#'$b@host/name"])
def test_a_database_may_have_an_odd_name(home, monkeypatch, value):
    (home / "in use.db # ours").touch()
    monkeypatch.setenv("TRIADBOT_DATABASE", value)
    assert load_settings().database == value


@pytest.mark.parametrize("form", ['"{}"', "'{}' # not Asia/Tokyo", "{} # 2 before"])
def test_other_settings_are_read_without_their_quotes_and_comments(home, monkeypatch, form):
    example = re.findall(r"^#(TRIADBOT_\w+)=(.*)", (ROOT / ".env.example").read_text(), re.MULTILINE)
    values = dict(example) | {"DISCORD_TOKEN": "abc.def", "TRIADBOT_PRIVACY_URL": "https://example.invalid/#privacy"}
    del values["TRIADBOT_DATABASE"]
    read = []
    for each in ("{}", form):
        for name, value in values.items():
            monkeypatch.setenv(name, each.format(value))
        read.append(load_settings())
    assert read[0] == read[1]
    assert read[1].privacy_url.endswith("#privacy")


@pytest.mark.parametrize(
    ("written", "key"),
    [("est", "America/New_York"), ("MST", "America/Denver"), ("KST", "Asia/Seoul"), ("UTC+2", "UTC+02:00")],
)
def test_a_zone_means_what_it_means_in_a_command(home, monkeypatch, written, key):
    monkeypatch.setenv("TRIADBOT_TIMEZONE", written)
    assert str(load_settings().timezone) == key


@pytest.mark.parametrize("command", [[], ["doctor"]])
@pytest.mark.parametrize(("name", "said"), [(".env.txt", "there is no file {}"), (".env", "{} has no line")])
def test_a_missing_token_names_the_file_and_the_key(home, capsys, command, name, said):
    (home / name).write_text("TOKEN=abc.def")
    assert run_command(command, assemble=None) != 0
    output = "".join(capsys.readouterr())
    assert said.format(home / ".env") in output
    assert "DISCORD_TOKEN" in output
    assert "abc.def" not in output


def test_the_run_script_names_the_file_before_the_demo(home):
    command = [sys.executable, "-m", "scripts.lacks_token"]
    assert str(home / ".env") in subprocess.check_output(command, env={"PYTHONPATH": str(ROOT)}, text=True)


def test_the_example_names_every_setting_and_works_as_it_is(home):
    example = (ROOT / ".env.example").read_text()
    names = {f"TRIADBOT_{name.upper()}" for name in Settings.model_fields if name != "token"}
    assert set(re.findall(r"^#(\w+)=", example, re.MULTILINE)) == names
    (home / ".env").write_text(example.replace("#TRIADBOT", "TRIADBOT"))
    assert load_settings().shard_ids == {0, 1}


def test_create_bot_gives_independent_bots_and_touches_nothing(home):
    first, second = create_bot(), create_bot()
    assert isinstance(first, commands.Bot)
    assert first.parts.games is not second.parts.games
    assert list(home.iterdir()) == []


def test_the_plain_bot_does_not_import_the_demo(home):
    check = "import sys, triadbot.app; triadbot.app.create_bot(); print('triadbot.standin' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], env={"PYTHONPATH": str(ROOT)}, text=True) == "False\n"
