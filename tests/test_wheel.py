import os
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

ROOT = Path(__file__).parents[1]

# This uses only what the docs call public: `create_bot`, the commands, alt text and `triadbot solve`.
RUN = """
import asyncio, json, subprocess, sys
import simcord
from triadbot.app import create_bot

async def main():
    async with simcord.run(create_bot(), shard_count=1, settle_timeout=120) as env:
        guild = env.create_guild()
        channel, ann = guild.create_text_channel("general"), guild.add_member(env.create_user("Ann"))
        assert (await ann.slash(channel, "help")).response.attachments
        cards = (await ann.slash(channel, "practice")).response.attachments[0].description.replace("; ", "\\n")
        await ann.send(channel, subprocess.check_output([sys.argv[1], "solve", "-"], input=cards, text=True))
        await ann.send(channel, "gyul")
        export = await (await ann.slash(channel, "mydata export")).response.attachments[0].read()
        print(json.loads(export)["games"][0]["outcome"])

asyncio.run(main())
"""


@pytest.mark.skipif(not os.environ.get("TEST_WHEEL"), reason="it installs packages; .ci/run sets TEST_WHEEL")
@pytest.mark.timeout(900)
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
    subprocess.run([*uv, "pip", "install", "--python", python, *pinned, f"{wheel}[demo]", "simcord"], check=True)

    assert subprocess.run([triadbot], check=False).returncode == 2
    assert subprocess.check_output([python, "-c", RUN, triadbot], text=True) == "solved\n"
    assert (home / "data" / "triadbot.db").is_file()
    with subprocess.Popen([triadbot, "demo", "--no-browser"], stdout=subprocess.PIPE, text=True) as demo:
        try:
            with build_opener(ProxyHandler({})).open(demo.stdout.readline().split()[-1]) as page:
                assert b"First lesson" in page.read()
        finally:
            demo.terminate()
    assert demo.returncode == 0
