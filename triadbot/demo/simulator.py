"""SimCord, adapted to run in real time. It has no settings for this, so its version is pinned."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import discord
import simcord
from aiohttp import web
from simcord.preview import _action_plans, _snapshot

from triadbot.resources import data_text

TICK_SECONDS = 0.1
BRIEF_SECONDS = 0.3
# Messages in the side list, and on the page. With fewer than 25 on it, the page stops following the channel.
_LISTED, _SHOWN = 8, 30
_ADDITIONS = {"/preview.css": "demo.css", "/app.js": "demo.js"}


class VirtualEnv(simcord.Env):
    """All but the briefest timers follow the virtual clock alone.

    SimCord also runs them on the real one, and holds up a press until any that is nearly due has fired. That would
    cost a player the last seconds of every turn.
    """

    def __init__(self, bot: discord.Client) -> None:
        super().__init__(bot, shard_count=1, settle_timeout=30)

    async def catch_up(self) -> None:
        await self.advance_time(max(0.0, (datetime.now(UTC) - self.now()).total_seconds()))

    def _schedule_timer(self, record: Any, *rest: Any) -> None:  # noqa: ANN401
        if record.when - self._virtual_time < BRIEF_SECONDS:
            super()._schedule_timer(record, *rest)


def lighten_pages() -> None:
    """At every press SimCord reads the whole channel again for its side list, and a long match would bog it down."""
    snapshot: Any = _snapshot
    plans: Any = _action_plans
    navigation = snapshot._message_navigation
    snapshot._message_navigation = lambda preview, page, visible: navigation(preview, page, visible[-_LISTED:])
    snapshot.HISTORY_WINDOW_SIZE = plans.HISTORY_WINDOW_SIZE = _SHOWN


class LivePage:
    """A preview whose clock runs. Make it before the preview is entered."""

    def __init__(self, env: VirtualEnv, preview: Any) -> None:  # noqa: ANN401 - its private parts
        self._env, self._preview = env, preview
        # SimCord does one thing at a time, and a press that meets a tick would lock the page.
        self._turn = asyncio.Lock()
        self._act, self._preview._action = self._preview._action, self._act_in_turn
        self._serve, self._preview._server._static = self._preview._server._static, self._serve_with_additions

    async def keep_time(self) -> None:
        shown = 0
        while True:
            await asyncio.sleep(TICK_SECONDS)
            async with self._turn:
                # On a very busy machine SimCord may give up waiting for the bot. The next tick carries on.
                with suppress(TimeoutError):
                    await self._env.catch_up()
                    if len(self._env.backend.transcript) != shown:
                        await self._preview.refresh()
                        shown = len(self._env.backend.transcript)

    async def _act_in_turn(self, context_id: str | None, body: object) -> object:
        async with self._turn:
            await self._env.catch_up()
            if isinstance(body, dict) and "published_revision" in body:
                # As on Discord, a press counts even if a message has come since the page was drawn.
                body["published_revision"] = self._preview._get_page(context_id).revision
            return await self._act(context_id, body)

    async def _serve_with_additions(self, request: web.Request) -> web.Response:
        response: web.Response = await self._serve(request)
        if addition := _ADDITIONS.get(request.path):
            response.text = f"{response.text}{data_text(addition)}"
        return response
