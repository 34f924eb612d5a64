"""The real bot in SimCord's browser page, on loopback, with its virtual clock kept to real time."""

from __future__ import annotations

import asyncio
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime

import discord
import simcord

from triadbot.art import warm_up
from triadbot.errors import SetupError
from triadbot.game.cards import Deck
from triadbot.resources import help_text
from triadbot.store import servers
from triadbot.ui.bot import TriadBot
from triadbot.ui.post import Button, Post, route

TICK_SECONDS = 0.1
# SimCord runs a shorter timer on the real clock, and holds up the page while it does.
SETTLE_SECONDS = 5.0


async def serve_demo(
    bot: TriadBot,
    port: int | None,
    until_stopped: Callable[[Awaitable[object]], Awaitable[None]],
    *,
    open_browser: bool,
) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    await asyncio.to_thread(warm_up)
    # An idle client holds the bot's place, so that the server is made at SimCord's first instant and has the same
    # ids on every run, and so that no timer has to tick through the months from then to now.
    placeholder = discord.AutoShardedClient(intents=discord.Intents(guilds=True))
    try:
        async with simcord.run(placeholder, shard_count=1, check_errors=False, settle_timeout=SETTLE_SECONDS) as env:
            guild = env.create_guild("Triad Hunt demo")
            channel = guild.create_text_channel("game")
            guild.create_text_channel("lounge")
            host = guild.create_role("Host", permissions=discord.Permissions(manage_guild=True, manage_threads=True))
            viewers = [
                guild.add_member(env.create_user("Ann"), roles=[host]),
                guild.add_member(env.create_user("Bo")),
                guild.add_member(
                    env.create_user("Referee"),
                    roles=[guild.create_role("Referee", permissions=discord.Permissions(manage_threads=True))],
                ),
            ]
            await _catch_up(env)
            await env.restart_bot(bot)
            # The page shows one channel, so matches are played in it.
            await bot.parts.db.write(servers.set_match_settings, guild.id, servers.MatchSettings(threads=False))
            await bot.parts.sender.send(channel.id, _welcome())
            zone = bot.settings.timezone.key
            async with env.preview(channel, viewers=viewers, layout="channel", port=port, timezone=zone) as page:
                print(
                    f"The demo is at {page.url}\nIts games are kept in {bot.parts.db.name}. Ctrl-C stops it.",
                    flush=True,
                )
                if open_browser:
                    asyncio.get_running_loop().run_in_executor(None, webbrowser.open, page.url)
                ticking = asyncio.create_task(_keep_time(env, page))
                await until_stopped(page.wait_closed())
                ticking.cancel()
                await asyncio.wait([ticking])
    except (OSError, simcord.SetupError) as error:
        raise SetupError(f"The demo could not start ({error}), so try another --port.") from None
    finally:
        await bot.parts.db.close()


def _welcome() -> Post:
    lesson = Button("First lesson", route("lesson"), discord.ButtonStyle.primary)
    return Post(help_text("demo"), buttons=[[lesson, Button("Practice", route("practice", Deck.CLASSIC))]])


async def _catch_up(env: simcord.Env) -> None:
    await env.advance_time(max(0.0, (datetime.now(UTC) - env.now()).total_seconds()))


async def _keep_time(env: simcord.Env, page: simcord.Preview) -> None:
    shown = len(env.http_requests)
    while True:
        await asyncio.sleep(TICK_SECONDS)
        # While the page is in the middle of a press, SimCord refuses, and the next tick makes up for it.
        with suppress(simcord.SetupError, TimeoutError):
            await _catch_up(env)
            # A refresh makes the page's pending click stale, so there is one only when the bot has sent something.
            if len(env.http_requests) != shown:
                await page.refresh()
                shown = len(env.http_requests)
