"""The demo's server, its three people and its page."""

from __future__ import annotations

import asyncio
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import discord
import simcord

from triadbot.art import warm_up
from triadbot.demo.simulator import BRIEF_SECONDS, LivePage, VirtualEnv, lighten_pages
from triadbot.errors import SetupError
from triadbot.store import servers
from triadbot.ui.bot import TriadBot
from triadbot.ui.pages.help import greeting


@asynccontextmanager
async def demo_page(bot: TriadBot, port: int | None, *, open_browser: bool) -> AsyncIterator[simcord.Preview]:
    await asyncio.to_thread(warm_up)
    # An idle client holds the bot's place, so that the server is made at SimCord's first instant and has the same
    # ids on every run, and so that no timer has to tick through the months from then to now.
    env = VirtualEnv(discord.AutoShardedClient(intents=discord.Intents(guilds=True)))
    env.backend.bot_user.name = "Triad Hunt"
    _remove_posts_later(bot)
    lighten_pages()
    try:
        await env.start()
        channel, viewers = _furnish(env)
        await env.catch_up()
        await env.restart_bot(bot)
        # The page shows one channel, so matches are played in it.
        await bot.parts.db.write(servers.set_match_settings, env.guild.id, servers.MatchSettings(threads=False))
        await bot.parts.sender.send(channel.id, greeting("demo"))
        page = env.preview(channel, viewers=viewers, layout="channel", port=port, timezone=bot.settings.timezone.key)
        live = LivePage(env, page)
        async with page:
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
            ticking = asyncio.create_task(live.keep_time())
            yield page
            ticking.cancel()
            await asyncio.wait([ticking])
    except (OSError, simcord.SetupError) as error:
        raise SetupError(f"The demo could not start ({error}), so try another --port.") from None
    finally:
        await env.shutdown()
        await bot.parts.db.close()


def _remove_posts_later(bot: TriadBot) -> None:
    """The page reports a failure if a message is gone before its own send is over."""
    sender: Any = bot.parts.sender
    sender.remove = partial(asyncio.get_running_loop().call_later, 2 * BRIEF_SECONDS, sender.remove)


def _furnish(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    guild = env.create_guild("Demo")
    channel = guild.create_text_channel("game")
    guild.create_text_channel("lounge")
    admin = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True, manage_threads=True))
    referee = guild.create_role("Referee", permissions=discord.Permissions(manage_threads=True))
    people = {"Ann": [admin], "Bo": [], "Referee": [referee]}
    return channel, [guild.add_member(env.create_user(name), roles=roles) for name, roles in people.items()]
