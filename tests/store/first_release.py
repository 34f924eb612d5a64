"""The server that the first release left behind, with today's bot started on its database."""

import json
import shutil
from contextlib import asynccontextmanager
from copy import deepcopy
from pathlib import Path
from unittest.mock import patch

import discord
from simcord.backend.models import Message
from simcord.builders import ChannelHandle
from simcord.results import ResponseMessage

from tests.club import Club, VirtualEnv, mentioned_in, new_bot

KEPT = Path(__file__).with_name("versions") / "af2febb"
THEN = json.loads((KEPT / "games.json").read_text("utf-8"))


class OldClub(Club):
    """Its server, people, channels and messages have the ids that the database knows."""

    def __init__(self, env):
        self.env, self._seeds = env, iter(range(1000))
        env.backend.advance_clock(THEN["elapsed"])
        self.guild = env.create_guild("Club", id=THEN["guild"])
        self.people = {name: self._join_as(name, user_id) for name, user_id in THEN["people"].items()}
        self.ann, self.bo, self.cy, self.host = (self.people[name] for name in ("Ann", "Bo", "Cy", "Host"))
        self.channels = {each["id"]: self._make_channel(**each) for each in THEN["channels"]}
        self.channel = next(iter(self.channels.values()))
        self.then = {name: self._as_it_was(name) for name in THEN["messages"]}
        for name in self.then:
            self._put_back(name)

    async def press(self, person, name, label):
        """On the message as the first release left it, even if the bot has edited it since."""
        return await person.click(self._put_back(name), label=label)

    def where(self, name):
        return self.channels[self.then[name].channel_id]

    def on_turn(self, name):
        return next(each for each in self.people.values() if [each.id] == mentioned_in(self.then[name]))

    async def game(self, person, case):
        return next(each for each in await self.games_of(person) if each["id"] == THEN["cases"][case])

    async def submit_old_form(self, person, message, form, values):
        """As if the form had been open while the bot was upgraded."""
        opened = await self.press(person, message, "Answer")
        assert opened.modal
        opened._interaction.modal = THEN["forms"][form]
        return await person.submit_modal(opened, values)

    def _next_id_is(self, wanted):
        return patch.object(self.env.backend, "snowflake", return_value=wanted)

    def _join_as(self, name, user_id):
        host = discord.Permissions(manage_guild=True, manage_threads=True, manage_messages=True)
        roles = [self.guild.create_role(name, permissions=host)] if name == "Host" else []
        with self._next_id_is(user_id):
            user = self.env.create_user(name)
        return self.guild.add_member(user, roles=roles)

    def _make_channel(self, id, name, parent, overwrites):  # noqa: A002
        backend = self.env.backend
        with self._next_id_is(id):
            if parent:
                backend.create_thread(parent, name, backend.bot_user.id, broadcast=False)
            else:
                self.guild.create_text_channel(name)
        channel = ChannelHandle(self.env, self.guild, backend.get_channel(id))
        for user_id, allow, deny in overwrites:
            self.overwrite(channel, discord.Object(user_id), allow, deny)
        return channel

    def _as_it_was(self, name):
        fields = deepcopy(THEN["messages"][name])
        return ResponseMessage(self.env, Message(author_id=self.env.backend.bot_user.id, **fields))

    def _put_back(self, name):
        message = self._as_it_was(name)
        self.env.backend.messages[message.channel_id][message.id] = message._message
        return message


@asynccontextmanager
async def open_old_club(database):
    """`database` is where the settings say that it is."""
    shutil.copy(KEPT / "games.db", database)
    env = VirtualEnv(discord.AutoShardedClient(intents=discord.Intents(guilds=True)))
    await env.start()
    try:
        club = OldClub(env)
        await env.restart_bot(new_bot(1))
        await club.wait(0.01)
        yield club
    finally:
        await env.shutdown()
        await env.bot.parts.db.close()
