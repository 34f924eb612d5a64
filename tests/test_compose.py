"""No container is run here: Compose's start-up script runs in a plain shell, on a `triadbot` that only echoes."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

SERVICES = yaml.safe_load((Path(__file__).parents[1] / "compose.yaml").read_text("utf-8"))["services"]


@pytest.mark.parametrize(("arguments", "status"), [([], 0), (["backup", "my file.db"], 0), (["doctor"], 1)])
def test_a_commands_arguments_and_status_get_through(tmp_path, arguments, status):
    (tmp_path / "triadbot").write_text(f'#!/bin/sh\nfor each; do echo "$each"; done; exit {status}\n')
    (tmp_path / "triadbot").chmod(0o755)
    entrypoint = [word.replace("$$", "$") for word in SERVICES["bot"]["entrypoint"]]
    path = {"PATH": f"{tmp_path}:{os.defpath}"}
    ran = subprocess.run([*entrypoint, *arguments], env=path, capture_output=True, text=True, timeout=30, check=False)
    assert (ran.stdout.splitlines(), ran.returncode) == (arguments, status)


@pytest.mark.parametrize("shard", ["shard-0", "shard-1"])
def test_the_password_stays_out_of_the_url(shard):
    environment = SERVICES[shard]["environment"]
    assert "PASSWORD" not in environment["TRIADBOT_DATABASE"]
    assert environment["PGPASSWORD"] == SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"]
