"""The real bot in SimCord's browser page, on loopback, with its virtual clock kept to real time."""

from __future__ import annotations

import asyncio
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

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


class VirtualEnv(simcord.Env):
    """Timers follow the virtual clock alone.

    SimCord also runs them on the real one, and holds up a press until any that is nearly due has fired. That would
    cost a player the last seconds of every turn.
    """

    def __init__(self, bot: discord.Client) -> None:
        super().__init__(bot, shard_count=1, settle_timeout=30)

    def _schedule_timer(self, record: Any, *rest: Any) -> None:  # type: ignore[override]  # noqa: ANN401
        if record.when - self._virtual_time < TICK_SECONDS:
            super()._schedule_timer(record, *rest)


async def serve_demo(
    bot: TriadBot,
    port: int | None,
    until_stopped: Callable[[Awaitable[object]], Awaitable[None]],
    *,
    open_browser: bool,
) -> None:
    await asyncio.to_thread(warm_up)
    # An idle client holds the bot's place, so that the server is made at SimCord's first instant and has the same
    # ids on every run, and so that no timer has to tick through the months from then to now.
    env = VirtualEnv(discord.AutoShardedClient(intents=discord.Intents(guilds=True)))
    try:
        await env.start()
        channel, viewers = _furnish(env)
        await _catch_up(env)
        await env.restart_bot(bot)
        # The page shows one channel, so matches are played in it.
        await bot.parts.db.write(servers.set_match_settings, env.guild.id, servers.MatchSettings(threads=False))
        await bot.parts.sender.send(channel.id, _welcome())
        zone = bot.settings.timezone.key
        async with env.preview(channel, viewers=viewers, layout="channel", port=port, timezone=zone) as page:
            print(f"The demo is at {page.url}", flush=True)
            print(f"Its games are kept in {bot.parts.db.name}. Ctrl-C stops it.", flush=True)
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
            ticking = asyncio.create_task(_keep_time(env, page))
            await until_stopped(page.wait_closed())
            ticking.cancel()
            await asyncio.wait([ticking])
    except (OSError, simcord.SetupError) as error:
        raise SetupError(f"The demo could not start ({error}), so try another --port.") from None
    finally:
        await env.shutdown()
        await bot.parts.db.close()


def _furnish(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    guild = env.create_guild("Triad Hunt demo")
    channel = guild.create_text_channel("game")
    guild.create_text_channel("lounge")
    admin = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True, manage_threads=True))
    referee = guild.create_role("Referee", permissions=discord.Permissions(manage_threads=True))
    people = {"Ann": [admin], "Bo": [], "Referee": [referee]}
    return channel, [guild.add_member(env.create_user(name), roles=roles) for name, roles in people.items()]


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
