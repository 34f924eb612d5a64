import asyncio
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.rig.playing import next_board
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn

ROOT = Path(__file__).parents[1]

RUN_THE_BOT = """
import os
from triadbot.app import create_bot

create_bot().run(os.environ["DISCORD_TOKEN"])
"""


async def play_a_run(script, python, triadbot):
    """Returns the run's outcome. It uses only what the docs call public: commands, alt text and `triadbot solve`."""
    async with StandIn() as discord:
        server = discord.add_server()
        channel, ann = discord.add_channel(server), discord.add_person("Ann", server)
        async with BotProcess(discord, script, autostart=False, forked=False, python=python) as bot:
            del bot.env["TRIADBOT_DATABASE"]
            await bot.start(within=180)
            assert (bot.directory / "data" / "triadbot.db").is_file()
            assert (await ann.run(channel, "help").answer()).attachments
            cards = (await ann.run(channel, "practice").answer()).attachments[0].description.replace("; ", "\n")
            haps = await asyncio.to_thread(subprocess.check_output, [triadbot, "solve", "-"], input=cards, text=True)
            ann.say(channel, haps)
            ann.say(channel, "gyul")
            await next_board(channel, lambda each: "Solved" in each.content)
            (export,) = (await ann.run(channel, "mydata export").answer()).attachments
            return json.loads(export.data)["games"][0]["outcome"]


@pytest.mark.skipif(not os.environ.get("TEST_WHEEL"), reason="it installs packages; .ci/run sets TEST_WHEEL")
@pytest.mark.timeout(600)
def test_the_wheel_plays_a_run_in_a_clean_environment_outside_the_checkout(home, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "clean"], check=True)
    python, triadbot = (str(home / "clean" / "bin" / name) for name in ("python", "triadbot"))
    uv = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]
    subprocess.run([*uv, "build", "--wheel", "--python", python, "--out-dir", str(home), str(ROOT)], check=True)
    (wheel,) = home.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"triadbot"}
    assert not any(".db" in name for name in names)
    pinned = ["--constraint", str(ROOT / "requirements-dev.txt")]
    subprocess.run([*uv, "pip", "install", "--python", python, *pinned, f"{wheel}[demo]"], check=True)

    assert subprocess.run([triadbot], check=False).returncode == 2
    (script := home / "run_the_bot.py").write_text(RUN_THE_BOT)
    assert asyncio.run(play_a_run(script, python, triadbot)) == "solved"
    with subprocess.Popen([triadbot, "demo", "--no-browser"], stdout=subprocess.PIPE, text=True) as demo:
        try:
            with build_opener(ProxyHandler({})).open(demo.stdout.readline().split()[-1]) as page:
                assert b"First lesson" in page.read()
        finally:
            demo.terminate()
    assert demo.returncode == 0
