"""The files for Docker and systemd.

No container is run here: Compose's start-up script runs in a plain shell, on a `triadbot` that is a small script.
"""

import os
import re
import subprocess
from configparser import ConfigParser
from pathlib import Path

import pytest
import yaml

from triadbot.settings import load_settings

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text("utf-8"))["services"]


def entrypoint(folder, script):
    (folder / "triadbot").write_text(script)
    (folder / "triadbot").chmod(0o755)
    return ["env", f"PATH={folder}:{os.defpath}", *(word.replace("$$", "$") for word in SERVICES["bot"]["entrypoint"])]


@pytest.mark.parametrize(("arguments", "status"), [([], 0), (["backup", "my file.db"], 0), (["doctor"], 1)])
def test_a_commands_arguments_and_status_get_through(tmp_path, arguments, status):
    command = entrypoint(tmp_path, f'#!/bin/sh\nfor each; do echo "$each"; done; exit {status}\n')
    ran = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=30, check=False)
    assert (ran.stdout.splitlines(), ran.returncode) == (arguments, status)


def test_a_stop_reaches_the_bot_and_its_clean_exit_is_the_containers(tmp_path):
    script = "#!/bin/sh\ntrap 'exit 0' TERM; echo up; while :; do sleep 0.05; done\n"
    with subprocess.Popen(entrypoint(tmp_path, script), stdout=subprocess.PIPE) as container:
        container.stdout.readline()
        container.terminate()
        assert container.wait(30) == 0


@pytest.mark.parametrize("shard", ["shard-0", "shard-1"])
def test_the_password_stays_out_of_the_url(shard):
    environment = SERVICES[shard]["environment"]
    assert "PASSWORD" not in environment["TRIADBOT_DATABASE"]
    assert environment["PGPASSWORD"] == SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"]


def test_the_database_and_its_backups_are_on_the_volume(home, monkeypatch):
    monkeypatch.delenv("TRIADBOT_BACKUPS")
    settings = load_settings()
    workdir = Path(re.findall(r"^WORKDIR (.*)", (ROOT / "Dockerfile").read_text("utf-8"), re.MULTILINE)[-1])
    (volume,) = SERVICES["bot"]["volumes"]
    for path in (home / settings.database, settings.backup_folder):
        assert (workdir / path.relative_to(home)).is_relative_to(volume.partition(":")[2])


def test_systemds_pause_never_grows_and_keeps_a_crash_loop_of_two_shards_under_discords_limit():
    unit = ConfigParser()
    unit.read(ROOT / "deploy" / "triadbot.service", "utf-8")
    assert "RestartSteps" not in unit["Service"]
    assert 2 * 86400 / unit.getint("Service", "RestartSec") < 1000
