"""The club is a SimCord server with the real bot in it, and people who know only what Discord shows them."""

import json
import re
import sqlite3
from contextlib import asynccontextmanager, closing
from importlib import import_module
from random import Random

import discord
import simcord
from simcord.backend.access import can_access_channel
from simcord.results import to_discord_message

from tests.rig.reading import haps_in, is_in_play
from tests.simulator import VirtualEnv
from tests.store.saving import create_database
from triadbot.app import assemble
from triadbot.features.privacy import export
from triadbot.settings import load_settings
from triadbot.store.games import ids_of

_DIALECTS, _COMPILED = {}, {}


def new_bot(seed):
    """Builds a seeded bot. To save time, all such bots share their imported cogs and their compiled SQL."""
    bot = assemble(load_settings(), Random(seed))
    db = bot.parts.db
    for engine in (db.writer._engine, db._long_reader._engine):
        engine.dialect = _DIALECTS.setdefault(engine.driver, engine.dialect)
        engine.update_execution_options(compiled_cache=_COMPILED)
    # A read through aiosqlite would cross to its thread at each statement.
    db.read = db.read_long
    bot.load_extension = lambda name: import_module(name).setup(bot)
    return bot


def buttons_in(message):
    message = getattr(message, "message", message)
    return [row.children for row in message.components]


def labels_in(message):
    return [[button.label for button in row] for row in buttons_in(message)]


def keys_down_in(message):
    return [key.label for row in buttons_in(message) for key in row if key.style is discord.ButtonStyle.primary]


def mentioned_in(message):
    return [int(each) for each in re.findall(r"<@(\d+)>", message.content)]


def said(result):
    """Returns the text of the bot's last answer to an interaction."""
    return (result.followups or [result.response])[-1].content


async def past_the_welcome(person, result):
    """Presses Start if the result is a newcomer's welcome to the Daily, and returns the last result."""
    is_welcome = result.response and any(
        each.custom_id == "dailystart" for row in buttons_in(result.response) for each in row
    )
    return await person.click(result.response, custom_id="dailystart") if is_welcome else result


class Club:
    def __init__(self, env, seeds):
        self.env, self._seeds = env, seeds
        self.guild = env.create_guild("Club")
        self.channel = self.guild.create_text_channel("general")
        self.ann, self.bo, self.cy = (self.join(name) for name in ("Ann", "Bo", "Cy"))
        self.host = self.join("Host", manage_guild=True, manage_threads=True, manage_messages=True)

    @property
    def parts(self):
        return self.env.bot.parts

    def as_the_bot(self):
        """Returns a context for calling the bot's own code. Outside it, that code would see the real clock."""
        return self.env._bot_scope()

    def join(self, name, guild=None, **permissions):
        guild = guild or self.guild
        roles = [guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        return guild.add_member(self.env.create_user(name), roles=roles)

    def posts(self, channel=None, viewer=None):
        """Returns the bot's messages that `viewer` can see, oldest first. With no viewer, only public messages."""
        return [*self.newest_first(channel, viewer)][::-1]

    def newest_first(self, channel=None, viewer=None):
        """Yields the messages of `posts`, newest first. It is lazy because SimCord is slow to build a message."""
        channel, backend = channel or self.channel, self.env.backend
        assert not viewer or can_access_channel(self.env, channel.id, viewer, history=True)
        for _, message in sorted(backend.messages.get(channel.id, {}).items(), reverse=True):
            is_notice = message.type == discord.MessageType.thread_created.value
            if backend.get_user(message.author_id).bot and message.visible_to(viewer and viewer.id) and not is_notice:
                yield to_discord_message(self.env, message)

    def last(self, channel=None, viewer=None):
        return next(self.newest_first(channel, viewer))

    def still_has(self, message):
        return message.id in self.env.backend.messages[message.channel.id]

    async def copy_of(self, message, channel=None):
        """Posts a message's buttons again as the bot, to imitate an old board that the bot could not remove."""
        with self.as_the_bot():
            view = discord.ui.View.from_message(message)
            view.stop()
            return await self.env.bot.get_channel((channel or message.channel).id).send("An old board", view=view)

    def notified(self, message):
        stored = self.env.backend.get_message(message.channel.id, message.id)
        return sorted(stored.ping_user_ids + stored.ping_role_ids)

    def deny_bot(self, channel, **permissions):
        self.overwrite(channel, self.env.bot.user, deny=discord.Permissions(**permissions).value)

    def overwrite(self, channel, member, allow=0, deny=0):
        self.env.backend.set_overwrite(channel.id, simcord.backend.models.Overwrite(member.id, 1, allow, deny))

    def overwrites(self, channel):
        return {each.target_id: (each.allow, each.deny) for each in self.env.backend.get_channel(channel.id).overwrites}

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def sweep(self):
        """Does what the agenda's tick would do. The tick is off, since APScheduler ignores the virtual clock."""
        with self.as_the_bot():
            self.parts.tasks.start(self.parts.agenda.sweep(), "A tick")
        await self.env.settle()

    async def restart(self, down_for=0):
        """Stops the bot as a crash would, and starts a new bot after `down_for` seconds."""
        old = self.env.bot
        # SimCord can't tell that the agenda's timer is the bot's, and would let it outlive the crash.
        old.parts.agenda.stop()
        if down_for:
            await self.env.restart_bot(discord.AutoShardedClient(intents=discord.Intents(guilds=True)))
            await self.env.advance_time(down_for)
        await self.env.restart_bot(new_bot(next(self._seeds)))
        await old.parts.db.close()

    async def export(self, person):
        result = await person.slash(self.channel, "mydata export")
        assert result.ephemeral
        return json.loads(await result.response.attachments[0].read())

    async def delete_data(self, person):
        await person.click((await person.slash(self.channel, "mydata delete")).response, label="Delete")

    def everything_stored(self):
        with closing(sqlite3.connect(self.parts.db.file)) as db:
            return "\n".join(db.iterdump())

    async def games_of(self, person):
        """Returns a person's games as `/mydata export` lists them, without the cost of the rest of the export."""
        db = self.parts.db
        with self.as_the_bot():
            games = await export.games_of(db, person.id, await db.read(ids_of, person.id))
        return json.loads(json.dumps(games))

    async def start(self, person, command, channel=None, **options):
        """Starts a game by its command. A newcomer to the Daily also presses Start."""
        return await past_the_welcome(person, await person.slash(channel or self.channel, command, **options))

    async def solve(self, person, command="practice", channel=None, seconds=10, **options):
        """Plays a whole solo run by slash commands, and returns the message with the result."""
        channel = channel or self.channel
        shown = (await self.start(person, command, channel, **options)).response
        await self.wait(seconds)
        return (await person.slash(channel, "hap", cards=f"{', '.join(haps_in(shown))} gyul")).response

    async def match(self, first=None, second=None, *, ready=True, **options):
        first, second = first or self.ann, second or self.bo
        challenge = (await first.slash(self.channel, "challenge", opponent=second, **options)).response
        before = {thread.id for parent in self.guild.channels.values() for thread in parent.threads}
        await second.click(challenge, label="Accept")
        threads = [thread for parent in self.guild.channels.values() for thread in parent.threads]
        table = Table(self, next((each for each in threads if each.id not in before), self.channel), first, second)
        if ready:
            await table.get_ready()
        return table


class Table:
    """Plays a match between two people from its newest message."""

    def __init__(self, club, channel, *players):
        self.club, self.channel, self.players = club, channel, players

    @property
    def last(self):
        return self.club.last(self.channel)

    @property
    def shown(self):
        """Returns the newest message that shows a grid in play."""
        return next(filter(is_in_play, self.club.newest_first(self.channel)))

    @property
    def on_turn(self):
        (user_id,) = mentioned_in(self.shown)
        return next(each for each in self.players if each.id == user_id)

    @property
    def waiting(self):
        return next(each for each in self.players if each is not self.on_turn)

    @property
    def left(self):
        found = re.search(r"Found: (.*)", self.shown.content)
        return [hap for hap in haps_in(self.shown) if not found or hap not in found[1]]

    @property
    def is_over(self):
        return any("Rematch" in row for row in labels_in(self.last))

    async def get_ready(self):
        for player in self.players:
            await player.click(self.last, label="Ready")
        await self.club.wait(0.01)

    async def type(self, player, call):
        return await player.send(self.channel, call)

    async def press(self, player, call):
        message = self.shown
        for label in call.removeprefix("hap ").split("-"):
            await player.click(message, label=label.capitalize())

    async def command(self, player, call):
        name, _, cards = call.partition(" ")
        await player.slash(self.channel, name, **({"cards": cards} if cards else {}))

    async def play_round(self, winner, how=None):
        """Plays a round in which `winner` finds every Hap and calls Gyul, and then waits out the break.

        The other player always passes. `how` is the method that makes each call: `type`, `press` or `command`.
        """
        how = how or self.type
        while is_in_play(self.last):
            player = self.on_turn
            await how(player, "pass" if player is not winner else f"hap {self.left[0]}" if self.left else "gyul")
        if not self.is_over:
            await self.club.wait(6.01)

    async def win_list_round(self, winner):
        await winner.send(self.channel, f"gyul {', '.join(haps_in(self.shown))}")
        await self.club.wait(1.01)
        if not self.is_over:
            await self.club.wait(6.01)


@asynccontextmanager
async def open_club(seed=1):
    seeds = iter(range(seed, seed + 1000))
    bot = new_bot(next(seeds))
    if not bot.parts.db.file.exists():
        await create_database(bot.parts.db.file)
    env = VirtualEnv(bot)
    await env.start()
    try:
        club = Club(env, seeds)
        await env.settle()
        yield club
    finally:
        await env.shutdown()
        await env.bot.parts.db.close()
