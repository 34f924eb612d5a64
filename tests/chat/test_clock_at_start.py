import pytest
from discord.http import Route

from tests.rig.standin import StandIn
from triadbot import app
from triadbot.chat.ids import host_time
from triadbot.game.actions import HOUR, MINUTE, SECOND
from triadbot.settings import load_settings


@pytest.mark.parametrize("ahead", [72 * HOUR, -3 * HOUR])
async def test_a_wrong_clock_is_corrected_before_any_stored_game_is_taken_up(home, monkeypatch, ahead):
    monkeypatch.setattr(app, "host_time", lambda: host_time() + ahead)
    errors = []

    async def recover(_shards):
        errors.append(bot.parts.clock.now() - host_time())

    async with StandIn() as discord:
        monkeypatch.setattr(Route, "BASE", discord.api_url)
        monkeypatch.setattr("discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY", None)
        async with app.assemble(load_settings(api_url=discord.api_url)) as bot:
            monkeypatch.setattr(bot.parts.games, "recover", recover)
            await bot.login(discord.token)
    (error,) = errors
    assert -MINUTE < error < SECOND
