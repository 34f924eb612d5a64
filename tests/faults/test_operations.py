import hashlib
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.rig.playing import WatchedBot
from tests.rig.process import BotProcess
from tests.rig.reading import haps_in
from tests.rig.standin import StandIn
from triadbot.app import assemble
from triadbot.cli import serve
from triadbot.cli.main import run_command


async def command(discord, *arguments, **options):
    """Runs `triadbot` to its end, and returns the exit status and all that it printed."""
    async with BotProcess(discord, arguments=arguments, autostart=False, **options) as process:
        await process.spawn()
        return await process.wait(within=120), process.log


def assert_one_sentence(outcome, words):
    status, log = outcome
    (line,) = [line for line in log.splitlines() if " INFO " not in line]
    assert (status, words in line) == (2, True), log


NO_DISCORD = "http://127.0.0.1:1/api/v10"


async def test_a_wrong_token_ends_a_new_interpreter_with_one_sentence(stage):
    outcome = await command(stage.discord, env={"DISCORD_TOKEN": "not.the.token"}, forked=False)
    assert_one_sentence(outcome, "reset the token")


async def test_a_discord_that_cannot_be_reached_ends_with_one_sentence(stage):
    assert_one_sentence(await command(stage.discord, env={"TRIADBOT_API_URL": NO_DISCORD}), "can't be reached")


async def test_a_login_that_discord_puts_off_for_an_hour_is_not_waited_for(stage):
    stage.discord.faults.throttle("GET /users/@me", 3600)
    assert_one_sentence(await command(stage.discord), "can't be reached")


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"DISCORD_TOKEN": ""}, "triadbot demo"),
        ({"TRIADBOT_TIMEZONE": "Mars/Olympus"}, "TRIADBOT_TIMEZONE is not valid"),
        ({"TRIADBOT_DATABASE": "/dev/null/triadbot.db"}, "can't be written"),
        ({"TRIADBOT_DATABASE": "."}, "can't be written"),
        ({"TRIADBOT_DATABASE": "postgresql://me:hunter2@127.0.0.1:1/db"}, "postgresql://me:***@127.0.0.1:1/db"),
    ],
)
def test_a_mistake_in_the_set_up_ends_with_one_sentence(home, monkeypatch, capsys, caplog, env, words):
    """These mistakes show before the login, so they need no process."""
    monkeypatch.setattr(serve, "start_logging", lambda _: None)
    for name, value in ({"DISCORD_TOKEN": "a.token", "TRIADBOT_API_URL": NO_DISCORD} | env).items():
        monkeypatch.setenv(name, value)
    assert_one_sentence((run_command([], assemble), "".join(capsys.readouterr()) + caplog.text), words)


async def test_the_intent_not_being_switched_on_is_explained_and_done_without():
    async with StandIn(message_content=False) as discord:
        status, log = await command(discord, "doctor")
        assert (status, "FAIL  Discord does not grant the Message Content Intent" in log) == (1, True)
        for asked in (True, False):
            async with WatchedBot(discord, env={"TRIADBOT_MESSAGE_CONTENT": str(asked)}) as bot:
                assert ("goes on without typed calls" in bot.log) == asked


async def test_a_second_process_on_the_same_file_is_refused(scene):
    assert_one_sentence(await command(scene.discord, database=scene.bot.database), "Another Triad Hunt process")
    await scene.practice()


async def test_a_database_from_a_newer_release_is_refused_untouched(stage, tmp_path):
    file = tmp_path / "newer.db"
    with closing(sqlite3.connect(file)) as db:
        db.executescript("CREATE TABLE alembic_version (version_num TEXT); INSERT INTO alembic_version VALUES ('9999')")
    before = hashlib.sha256(file.read_bytes()).digest()
    assert_one_sentence(await command(stage.discord, database=file), "newer release")
    assert hashlib.sha256(file.read_bytes()).digest() == before


async def test_doctor_checks_a_running_bots_set_up_and_prints_the_invite_link(scene):
    status, log = await command(scene.discord, "doctor", database=scene.bot.database)
    assert status == 0
    assert [line.split()[1] for line in log.splitlines() if line.startswith("ok")] == [
        "Settings:",
        "Database:",
        "Token:",
        "Application:",
        "Intent:",
        "Clock:",
    ]
    assert f"client_id={scene.discord.bot.id}" in log
    assert "integration_type=1" in log
    assert "note  Backups: TRIADBOT_BACKUPS switches them off." in log
    assert scene.discord.token not in log


async def test_a_backup_of_a_live_database_is_restored_and_played_on(scene, tmp_path):
    first, second, *_ = haps_in(await scene.practice())
    scene.ann.say(scene.channel, first)
    await scene.channel.next_message()
    status, _ = await command(scene.discord, "backup", str(tmp_path / "backup.db"), database=scene.bot.database)
    assert status == 0
    await scene.bot.kill()
    for file in scene.bot.directory.glob("triadbot.db*"):
        file.unlink()
    shutil.copy(tmp_path / "backup.db", scene.bot.database)
    await scene.bot.start()
    scene.ann.say(scene.channel, second)
    await scene.channel.next_message(lambda each: f"Found: {first}, {second}" in each.content)


async def test_slash_commands_are_synced_only_when_they_have_changed(scene):
    application = scene.discord.application
    await scene.bot.kill()
    await scene.bot.start()
    assert application.syncs == 1
    await scene.bot.kill()
    application.commands.pop()
    await scene.bot.start()
    assert application.syncs == 2


async def test_logs_name_the_game_and_hold_no_token_or_talk_even_at_debug(stage):
    async with BotProcess(stage.discord, env={"TRIADBOT_LOG_LEVEL": "debug"}) as stage.bot:
        await stage.practice()
        stage.ann.say(stage.channel, "my secret plan")
        resign = stage.ann.run(stage.channel, "resign")
        await resign.answer()
        assert "Ended game 1 (practice): resigned" in stage.bot.log
        assert not any(secret in stage.bot.log for secret in (stage.discord.token, resign.token, "secret"))
