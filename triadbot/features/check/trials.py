"""Tests each assumption about Discord. Wherever it can, a test (a "trial") makes the same requests as a game."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import discord
from discord import ButtonStyle, Permissions

from triadbot.art.grids import grid_picture
from triadbot.chat.failures import reaching_discord
from triadbot.chat.feature import Parts
from triadbot.chat.gateway import is_granted
from triadbot.chat.ids import time_of_edit
from triadbot.chat.interaction import Interaction
from triadbot.chat.limiter import waiting_at_most
from triadbot.chat.permissions import (
    TO_LOCK_ROOMS,
    TO_OPEN_PRIVATE_THREADS,
    TO_OPEN_THREADS,
    TO_REMOVE_THREADS,
    Channel,
    bot_lacks,
    lacking,
    to_play_in,
)
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import lines, stamp
from triadbot.features.check.leftovers import TO_FIND_AGAIN, Made, name_of_check
from triadbot.features.check.report import (
    PASSED,
    REPORT_IT,
    Assumption,
    Finding,
    Outcome,
    failed,
    finding_of,
    not_tried,
)
from triadbot.features.rooms.locks import read_overwrites, write_overwrite
from triadbot.game.actions import SECOND
from triadbot.game.cards import Deck
from triadbot.game.examples import example_grid
from triadbot.language import tr, tr_as
from triadbot.play.display import GoneError, UndeliveredError

ADMIN_HAS_SECONDS = 40
MOST_SKEW = 5 * SECOND
SLOWEST_ROUND_TRIP = SECOND

_LONGEST_WAIT_FOR_A_LIMIT_SECONDS = 6
_TO_MAKE_A_ROOM = TO_LOCK_ROOMS | Permissions(manage_channels=True)
_VIEW = Permissions(view_channel=True)

Doing = Callable[[str], None]
"""A trial calls this with the name of its next request, so that the bug report can name a request that fails."""
Trial = Callable[[Doing], Awaitable[Finding | None]]


class Trials:
    """The trials of one check, and what they have found so far."""

    def __init__(self, parts: Parts, command: Interaction, channel: Channel) -> None:
        self._client, self._clock, self._sender = parts.client, parts.clock, parts.sender
        self._command, self._channel = command, channel
        self._name = name_of_check(command.raw.id)
        self._picture = Post("", [partial(grid_picture, example_grid(Deck.CLASSIC))])
        self._word = tr_as("a word to type, to show that the bot can read it", "check")
        self._prompt_id = self._message_id = 0
        self._press: asyncio.Future[Interaction] = asyncio.get_running_loop().create_future()
        self.findings = _ruled_out(channel, command.raw.app_permissions)

    def will_make(self) -> list[Made]:
        makers = {
            Made.THREADS: {Assumption.PUBLIC_THREAD, Assumption.PRIVATE_THREAD},
            Made.MESSAGES: {Assumption.PICTURE_IN_CHANNEL},
            Made.ROOM: {Assumption.ROOM_LOCK},
        }
        return [kind for kind, assumptions in makers.items() if assumptions - self.findings.keys()]

    async def begin(self) -> None:
        self._prompt_id = await self._command.say(tr("Checking…"))
        self._picture = await self._picture.drawn()

    def take_press(self, press: Interaction, command_id: int) -> bool:
        """Takes the press that `/setup check` asked for, and returns False if that press is not awaited.

        `command_id` is the id of the command whose button was pressed.
        """
        if is_awaited := command_id == self._command.raw.id and not self._press.done():
            self._press.set_result(press)
        return is_awaited

    async def with_the_admin(self, *, intent_withdrawn: bool) -> None:
        """Runs the trials that use the admin's private reply, which asks them to press a button and type a word."""
        await self._try(Assumption.ROUND_TRIP, self._round_trip)
        await self._try(Assumption.CLOCK, self._clock_agrees)
        await self._try(Assumption.TYPED_MESSAGE, partial(self._intent, intent_withdrawn))
        await asyncio.gather(
            self._try(Assumption.TYPED_MESSAGE, self._typed_message),
            self._try(Assumption.PICTURE_AFTER_PRESS, self._picture_after_press),
        )

    async def make_things(self) -> None:
        """Runs the trials that create a message, a thread or a channel."""
        await self._try(Assumption.NONCE, self._nonce)
        await self._try(Assumption.PICTURE_IN_CHANNEL, self._picture_in_channel)
        await self._try(Assumption.PUBLIC_THREAD, self._public_thread)
        await self._try(Assumption.PRIVATE_THREAD, self._private_thread)
        await self._try(Assumption.ROOM_LOCK, self._room_lock)

    async def _try(self, assumption: Assumption, trial: Trial) -> None:
        """Runs a trial and stores its finding. It does nothing if the assumption has a finding already."""
        if assumption in self.findings:
            return
        requests: list[str] = []
        try:
            with reaching_discord(), waiting_at_most(_LONGEST_WAIT_FOR_A_LIMIT_SECONDS):
                finding = await trial(requests.append)
        except (GoneError, UndeliveredError) as error:
            finding = finding_of(error, requests[-1])
        if finding:
            self.findings[assumption] = finding

    # The clock.

    async def _timed_edit(self) -> tuple[int, discord.Message, int]:
        before = self._clock.host_time()
        edited = await self._command.raw.edit_original_response(content=tr("Checking…"))
        return before, edited, self._clock.host_time()

    async def _round_trip(self, doing: Doing) -> Finding:
        doing("edit")
        # The faster of two edits is used, since the first may have to open a connection.
        millis = min(after - before for before, _, after in [await self._timed_edit(), await self._timed_edit()])
        if millis > SLOWEST_ROUND_TRIP:
            return failed(tr("An edit took {millis} ms.", millis=millis), f"{millis} ms")
        return Finding(Outcome.PASSED, tr("{millis} ms", millis=millis), f"{millis} ms")

    async def _clock_agrees(self, doing: Doing) -> Finding:
        doing("edit")
        before, edited, after = await self._timed_edit()
        if not edited.edited_at:
            return failed(tr("Discord put no time on an edit."), "no timestamp", tr(REPORT_IT))
        # Discord's timestamp was made at some time between the two readings of this machine's clock.
        at = time_of_edit(edited)
        ahead = min(max(at, before), after) - at
        if abs(ahead) > MOST_SKEW:
            return failed(tr("They are {seconds} s apart.", seconds=round(abs(ahead) / SECOND)), f"{ahead:+} ms")
        return Finding(Outcome.PASSED, detail=f"{ahead:+} ms")

    # The press and the typed word.

    async def _intent(self, withdrawn: bool, doing: Doing) -> Finding | None:
        """Checks the Message Content Intent. Returns a failed or "not tried" finding if it is off, or else None.

        With such a finding, the admin is not asked to type a word that the bot could not read.
        """
        if not (self._client.intents.message_content or withdrawn):
            return not_tried(tr("Not tried, because whoever runs me has switched typed calls off."), "switched off")
        doing("get application")
        if withdrawn or not is_granted((await self._client.application_info()).flags):
            mend = tr("Ask whoever runs me to run `triadbot init`, which switches it on, and then to restart me.")
            return failed(tr("My Message Content Intent is off."), "no intent", mend)
        return None

    async def _typed_message(self, _doing: Doing) -> Finding:
        def is_the_word(message: discord.Message) -> bool:
            is_blank = not (message.content or message.attachments or message.stickers or message.is_system())
            is_theirs = (message.channel.id, message.author.id) == (self._channel.id, self._command.user_id)
            return is_theirs and (is_blank or message.content.strip("`. ").casefold() in (self._word, "check"))

        try:
            message = await self._client.wait_for("message", check=is_the_word, timeout=ADMIN_HAS_SECONDS)
        except TimeoutError:
            text = tr("Not tried, because the word did not reach me in time. If you did type it, report that as a bug.")
            return not_tried(text, "no word came")
        return PASSED if message.content else failed(tr("Your message reached me empty."), "empty")

    async def _picture_after_press(self, doing: Doing) -> Finding:
        wants_word = Assumption.TYPED_MESSAGE not in self.findings
        typing = tr("Type `{word}` in this channel.", word=self._word) if wants_word else None
        ends = tr(
            "-# The report comes when you have done so, or else {when}.",
            when=stamp(self._clock.now() + ADMIN_HAS_SECONDS * SECOND),
        )
        button = Button(tr_as("button", "Press me"), route("check", self._command.raw.id), ButtonStyle.primary)
        doing("upload")
        prompt = replace(self._picture, text=lines(tr("Press the button."), typing, ends), buttons=[[button]])
        await self._command.edit(self._prompt_id, prompt)
        before = self._sender.pictures.on(self._prompt_id)
        if not (await asyncio.wait([self._press], timeout=ADMIN_HAS_SECONDS))[0]:
            self._press.cancel()
            text = tr("Not tried, because no press reached me in time. If you did press, report that as a bug.")
            return not_tried(text, "no press came")
        doing("update")
        thanks = lines(tr("I have your press."), *(() if Assumption.TYPED_MESSAGE in self.findings else (typing, ends)))
        await self._press.result().update(replace(self._picture, text=thanks), same_pictures=True)
        return self._picture_kept(before, self._prompt_id)

    def _picture_kept(self, before: Sequence[discord.Attachment], message_id: int) -> Finding:
        # If an edit loses a picture, the sender uploads it again, so a changed id shows the loss.
        after = self._sender.pictures.on(message_id)
        if not after or [each.id for each in after] != [each.id for each in before]:
            return failed(tr("Discord dropped the picture."), "picture lost")
        if after[0].description != self._picture.attachments[0].alt:
            return failed(tr("Discord dropped or changed the alt text."), "alt text lost")
        return PASSED

    # The trials that create things, which `Leftovers` deletes afterwards.

    def _marked(self, text: str) -> Post:
        """Returns a post that ends with the check's name, by which `Leftovers` finds it."""
        return replace(self._picture, text=f"{text}\n-# {self._name}", silent=True)

    async def _post(self) -> int:
        post = self._marked(tr("An admin is running `/setup check`. I will remove this in a moment."))
        return await self._sender.send(self._channel.id, post, self._name)

    async def _message(self) -> int:
        """Returns the id of the check's message in the channel. The first call sends that message."""
        self._message_id = self._message_id or await self._post()
        return self._message_id

    async def _nonce(self, doing: Doing) -> Finding:
        doing("send")
        return PASSED if await self._message() == await self._post() else failed(tr("It appeared twice."), "two posts")

    async def _picture_in_channel(self, doing: Doing) -> Finding:
        doing("send")
        before = self._sender.pictures.on(message_id := await self._message())
        doing("edit")
        await self._sender.edit(self._channel.id, message_id, self._marked(tr("Checking…")), same_pictures=True)
        return self._picture_kept(before, message_id)

    async def _public_thread(self, doing: Doing) -> Finding:
        doing("send")
        message = self._text_channel.get_partial_message(await self._message())
        doing("create")
        # The thread is made from a message, since Discord would otherwise post a notice in the channel.
        return await self._post_and_delete(await message.create_thread(name=self._name), doing)

    async def _private_thread(self, doing: Doing) -> Finding:
        doing("create")
        thread = await self._text_channel.create_thread(name=self._name, invitable=False)
        doing("add member")
        await thread.add_user(self._command.raw.user)
        return await self._post_and_delete(thread, doing)

    @property
    def _text_channel(self) -> discord.TextChannel:
        """Casts the check's channel to `TextChannel`. That is safe, as the thread trials run in no other kind."""
        return cast("discord.TextChannel", self._channel)

    async def _post_and_delete(self, thread: discord.Thread, doing: Doing) -> Finding:
        doing("send in thread")
        await self._sender.send(thread.id, self._marked(tr("Checking…")))
        doing("delete")
        await thread.delete()
        return PASSED

    async def _room_lock(self, doing: Doing) -> Finding:
        guild, admin_id, reason = self._channel.guild, self._command.user_id, "/setup check"
        category = self._channel.category
        doing("create")
        room = await guild.create_text_channel(
            self._name,
            category=category if category and not bot_lacks(category, _TO_MAKE_A_ROOM) else None,
            overwrites={
                guild.default_role: discord.PermissionOverwrite(view_channel=False),
                guild.me: discord.PermissionOverwrite(view_channel=True),
            },
            reason=reason,
        )
        doing("lock")
        await write_overwrite(self._client, room.id, admin_id, 0, _VIEW.value, reason)
        if (await read_overwrites(self._client, room.id)).get(admin_id) != (0, _VIEW.value):
            return failed(tr("Discord took the lock, but the room stayed open."), "lock not kept")
        doing("unlock")
        await write_overwrite(self._client, room.id, admin_id, None, None, reason)
        if admin_id in await read_overwrites(self._client, room.id):
            return failed(tr("The room stayed locked."), "lock not lifted")
        return PASSED


def _ruled_out(channel: Channel, held: Permissions) -> dict[Assumption, Finding]:
    """Returns a "not tried" finding for each trial that the bot can't run, or can't clean up after, in this channel."""
    to_post = TO_FIND_AGAIN | to_play_in(channel)
    findings = {
        Assumption.TYPED_MESSAGE: _without(held, _VIEW),
        Assumption.PICTURE_IN_CHANNEL: _without(held, to_post),
        Assumption.NONCE: _without(held, to_post),
        Assumption.PUBLIC_THREAD: _without(held, to_post | TO_OPEN_THREADS, TO_REMOVE_THREADS),
        Assumption.PRIVATE_THREAD: _without(held, TO_FIND_AGAIN | TO_OPEN_PRIVATE_THREADS, TO_REMOVE_THREADS),
        # The new room has no overwrite that grants these, so the bot must hold them in the whole server.
        Assumption.ROOM_LOCK: _without(channel.guild.me.guild_permissions, TO_LOCK_ROOMS, _TO_MAKE_A_ROOM),
    }
    elsewhere = not_tried(tr("Not tried, because this kind of channel has no such threads."), "wrong kind of channel")
    if not isinstance(channel, discord.TextChannel):
        findings[Assumption.PUBLIC_THREAD] = elsewhere
    if channel.type is not discord.ChannelType.text:
        findings[Assumption.PRIVATE_THREAD] = elsewhere
    return {assumption: finding for assumption, finding in findings.items() if finding}


def _without(held: Permissions, for_games: Permissions, for_the_check: Permissions | None = None) -> Finding | None:
    """Returns a "not tried" finding if `held` lacks a permission that a trial needs, or else None.

    The trial needs both sets. If games would work without what is lacking, the finding asks for it only for a minute.
    """
    needed = for_games | (for_the_check or for_games)
    if not (names := lacking(held, needed)):
        return None
    detail = "lacks " + ", ".join(name for name, missing in needed & ~held if missing)
    if lacking(held, for_games):
        return not_tried(tr("Not tried, because I lack {permissions}.", permissions=names), detail)
    text = tr(
        "Not tried, because I lack {permissions}. Only this check needs that, so give it for a minute.",
        permissions=names,
    )
    return not_tried(text, detail)
