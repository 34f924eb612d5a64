"""Runs the stand-in, the page and the bot together, in one process."""

from __future__ import annotations

import asyncio
import logging
import secrets
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

from triadbot.chat.bot import TriadBot
from triadbot.demo.chat import Chat, History
from triadbot.demo.members import Members
from triadbot.demo.server import BOT_ID, HOST, greeting, is_set_up, set_up
from triadbot.demo.site import listen, serving
from triadbot.settings import Settings
from triadbot.standin import StandIn
from triadbot.store.lock import sole_use_of

_MESSAGES_KEPT = 300
# Discord allows 3. On a busy laptop, a late response is better than a lost press.
_SECONDS_TO_RESPOND = 15


async def run_demo(
    assemble: Callable[[Settings], TriadBot],
    settings: Settings,
    port: int | None,
    until_stopped: Callable[[Awaitable[None]], Awaitable[None]],
    *,
    open_browser: bool,
) -> None:
    """Runs the demo until `until_stopped` returns. That function is given the task that runs the bot."""
    discord = StandIn(bot_id=BOT_ID, message_content=settings.message_content, history=_MESSAGES_KEPT)
    discord.interaction_deadline = _SECONDS_TO_RESPOND
    # Nothing else on this machine, such as a page in the browser, can then pose as the bot.
    discord.application.token = secrets.token_urlsafe()
    logging.getLogger("discord.gateway").addFilter(_is_no_false_alarm)
    async with discord, AsyncExitStack() as stack:
        bot = assemble(settings.model_copy(update={"api_url": discord.api_url}))
        chat, db = Chat(discord), bot.parts.db
        history = History(Path(f"{settings.database}-chat"), chat)
        # The stack unwinds in reverse: the windows close, the bot finishes what it is sending, and the chat is saved.
        stack.enter_context(sole_use_of(db))
        stack.push_async_callback(db.close)
        await db.open()
        # Messages that outlived their database would point at games that are gone.
        if await is_set_up(db):
            history.restore()
        if not chat.messages():
            discord.post(greeting(discord))
        listener = listen(port, history.port)
        history.port = listener.getsockname()[1]
        stack.callback(history.save)
        stack.push_async_callback(bot.close)
        await stack.enter_async_context(serving(chat, listener))

        # The task begins only once `until_stopped` is ready for Ctrl-C, so the address is never printed before that.
        work = asyncio.create_task(_run_bot(chat, bot, f"http://127.0.0.1:{history.port}/", open_browser=open_browser))
        for task in (work, asyncio.create_task(history.keep_saving())):
            stack.callback(task.cancel)
        await until_stopped(work)


def _is_no_false_alarm(record: logging.LogRecord) -> bool:
    """Filters out discord.py's warning of a late heartbeat.

    In one process, the reply can come before discord.py has noted the heartbeat, which makes it seem late.
    """
    return not record.getMessage().startswith("Can't keep up")


async def _run_bot(chat: Chat, bot: TriadBot, url: str, *, open_browser: bool) -> None:
    """Prints the page's address, and opens it if `open_browser`. Starts the bot once the first window has connected."""
    print(f"The demo is at {url}\nIts games are kept in {bot.parts.db.name}. Ctrl-C stops it.", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    await chat.wanted.wait()
    await bot.login(chat.discord.token)
    await asyncio.gather(bot.connect(), _open_when_ready(chat, bot))


async def _open_when_ready(chat: Chat, bot: TriadBot) -> None:
    await bot.wait_until_ready()
    if not await is_set_up(bot.parts.db):
        await set_up(chat.discord, chat.people[HOST], bot.parts.db)
    chat.ready.set()
    chat.changed()
    members = Members(chat, Random())
    await asyncio.gather(members.chatter(), members.join_races())
