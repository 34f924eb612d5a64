import os
import signal
from pathlib import Path

import pytest

from tests.rig.process import BotExitedError, BotProcess

TINY_BOT = Path(__file__).with_name("tiny_bot.py")


@pytest.mark.parametrize("forked", [True, False])
async def test_a_bot_can_be_stopped_each_way_and_started_again(standin, general, ann, forked):
    async with BotProcess(standin, TINY_BOT, forked=forked) as bot:
        assert await bot.kill() == -signal.SIGKILL
        await bot.start()
        assert await bot.terminate() == signal.SIGTERM  # The tiny bot exits with the number of the signal it caught.
        await bot.start()
        ann.say(general, "ping")
        assert (await general.next_message()).content == "pong"
        assert await bot.interrupt() == signal.SIGINT
        assert bot.log.count("starting") == 3


@pytest.mark.parametrize("options", [{"shard_count": 2}])
async def test_a_bot_serving_one_shard_is_waited_for_and_cleaned_up(standin):
    async with BotProcess(standin, TINY_BOT, env={"TRIADBOT_SHARD_COUNT": "2", "TRIADBOT_SHARD_IDS": "1"}) as bot:
        assert standin.gateway.identifies == {1: 1}
    assert not bot.directory.exists()
    with pytest.raises(ProcessLookupError):
        os.kill(bot.pid, 0)


async def test_a_bot_that_exits_early_shows_its_log(standin):
    bot = BotProcess(standin, TINY_BOT, env={"DISCORD_TOKEN": "wrong"})
    with pytest.raises(BotExitedError, match="LoginFailure"):
        async with bot:
            pass
    assert not bot.directory.exists()


@pytest.mark.parametrize("forked", [True, False])
async def test_the_process_inherits_no_settings_and_may_look_up_no_names(standin, tmp_path, monkeypatch, forked):
    monkeypatch.setenv("TRIADBOT_TIMEZONE", "Asia/Seoul")
    script = tmp_path / "probe.py"
    script.write_text(
        "import os, socket\n"
        "print('zone:', os.environ.get('TRIADBOT_TIMEZONE'))\n"
        # With AI_NUMERICHOST no query is sent, even if the fence is broken.
        "socket.getaddrinfo('nowhere.invalid', 0, flags=socket.AI_NUMERICHOST)\n"
    )
    async with BotProcess(standin, script, autostart=False, forked=forked) as bot:
        await bot.spawn()
        await bot.wait()
        assert "zone: None" in bot.log
        assert "may not look up 'nowhere.invalid'" in bot.log
