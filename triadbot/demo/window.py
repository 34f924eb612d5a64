"""Serves one browser window: does its person's actions in order, and sends it every change that they can see."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from aiohttp import WSMsgType, web

from triadbot.demo.actions import Actor
from triadbot.demo.chat import Chat
from triadbot.demo.commands import commands_in
from triadbot.demo.suggestions import Suggester
from triadbot.demo.view import View, form_event
from triadbot.errors import PlayerError
from triadbot.language import language_for, speak, tr
from triadbot.standin import Interaction, Person
from triadbot.standin.wire import Json


class Window:
    def __init__(self, chat: Chat, person: Person, locale: str, socket: web.WebSocketResponse) -> None:
        self._chat, self._person, self._locale, self._socket = chat, person, locale, socket
        self._actor = Actor(chat, person)
        self._actions: asyncio.Queue[Json] = asyncio.Queue()
        self._drafts: asyncio.Queue[Json] = asyncio.Queue()

    async def serve(self) -> None:
        speak(language_for(self._locale))
        self._chat.wanted.set()
        with self._chat.playing(self._person):
            await self._serve()

    async def _serve(self) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(work) for work in (self._show_changes(), self._act(), self._suggest())]
            async for frame in self._socket:
                if frame.type is WSMsgType.TEXT:
                    request = frame.json()
                    (self._drafts if request["type"] == "suggest" else self._actions).put_nowait(request)
            # The page keeps every action that was not confirmed, and sends it again when it reconnects.
            for task in tasks:
                task.cancel()

    async def _show_changes(self) -> None:
        view = View(self._chat, self._person)
        with self._chat.listening() as changed:
            while True:
                changed.clear()
                await self._send(view.news())
                await changed.wait()

    async def _act(self) -> None:
        await self._chat.ready.wait()
        while True:
            action = await self._actions.get()
            interaction = refusal = None
            if action["key"] not in self._chat.taken:
                self._chat.taken.add(action["key"])
                # One person may have two windows, each in its own language.
                self._person.locale = self._locale
                try:
                    interaction = self._actor.do(action)
                except (PlayerError, PermissionError, LookupError, ValueError) as error:
                    # The stand-in raises the last three for actions that Discord's own client would refuse.
                    refusal = str(error)
            await self._send({"type": "taken", "key": action["key"], "refusal": refusal})
            if interaction:
                await self._await_response(interaction)

    async def _await_response(self, interaction: Interaction) -> None:
        """Waits for the bot's first response, and sends the page any form that the bot opens.

        The next action must wait for this, since it may be a call in a game that this interaction starts.
        """
        try:
            await interaction.acknowledged(within=self._chat.discord.interaction_deadline)
        except TimeoutError:
            await self._send({"type": "problem", "text": tr("The bot did not answer. Its terminal may say why.")})
        if form := interaction.form:
            self._chat.forms[self._person.id, form.custom_id] = form
            await self._send(form_event(form))

    async def _suggest(self) -> None:
        """Sends suggestions for the command being typed. It skips any text that newer text has already replaced."""
        chat = self._chat
        await chat.ready.wait()
        while True:
            request = await self._drafts.get()
            if self._drafts.empty():
                self._person.locale = self._locale
                with suppress(PlayerError, PermissionError, LookupError, ValueError):
                    commands = commands_in(chat.discord.application.commands)
                    suggester = Suggester(commands, chat.server, self._person, self._actor.active_channel(request))
                    await self._send(await suggester.event_for(request["text"]))

    async def _send(self, event: Json) -> None:
        with suppress(ConnectionError):
            await self._socket.send_json(event)
