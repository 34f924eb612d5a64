import re
import subprocess
import sys
from pathlib import Path

import pytest
from discord.ext import commands

from triadbot.app import create_bot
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
        "TRIADBOT_MESSAGE_CONTENT=maybe",
        "TRIADBOT_SHARD_COUNT=0",
        "TRIADBOT_SHARD_IDS=a,b",
        "TRIADBOT_SHARD_IDS=1",
        "TRIADBOT_API_URL=discord",
        "TRIADBOT_METRICS_ADDRESS=9100",
        "TRIADBOT_METRICS_ADDRESS=host:port",
        "TRIADBOT_LOG_LEVEL=loud",
    ],
)
def test_a_wrong_setting_is_named(home, line):
    (home / ".env").write_text(line)
    with pytest.raises(SetupError, match=line.partition("=")[0]):
        load_settings()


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
