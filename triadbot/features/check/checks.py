"""Runs `/setup check` from the command to the report, and cleans up after a check that was interrupted."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress

from triadbot.chat.failures import if_possible
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import Channel
from triadbot.chat.post import Post
from triadbot.errors import PlayerError
from triadbot.features.check.leftovers import Leftovers
from triadbot.features.check.report import Assumption, report, unanswered
from triadbot.features.check.trials import Trials
from triadbot.game.actions import MINUTE, SECOND
from triadbot.language import tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.store.agenda import Item

log = logging.getLogger(__name__)

REPORT_AFTER_SECONDS = 50
_LOOK_AGAIN_AFTER = 2 * SECOND
_WARN_AGAIN_AFTER = 60 * MINUTE


class Checks:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._running: dict[int, Trials] = {}
        """This maps a server's id to its check, until the report is made."""
        self._making: set[str] = set()
        """These are the agenda keys of checks that are still creating or deleting things, even after their report."""

    async def run(self, command: Interaction, *, intent_withdrawn: bool) -> None:
        parts, guild_id = self._parts, command.place.guild_id
        guild, channel = parts.client.get_guild(guild_id), command.raw.channel
        if not guild or guild.unavailable or not isinstance(channel, Channel):
            raise PlayerError(tr("I am still connecting to this server. Try again in a moment."))
        if guild_id in self._running:
            raise PlayerError(tr("A check is running in this server already. It takes less than a minute."))
        trials = self._running[guild_id] = Trials(parts, command, channel)
        parts.gateway.channels.watched.add(channel.id)
        try:
            tidying = await self._try_all(
                trials, Leftovers(guild, channel.id, command.raw.id, trials.will_make()), intent_withdrawn
            )
        finally:
            parts.gateway.channels.watched.discard(channel.id)
            del self._running[guild_id]
        findings = {each: trials.findings.get(each) or unanswered("no answer in time") for each in Assumption}
        # The report is a new message, since a slow trial may still edit the first reply.
        for part in report(findings, tidying, channel.type.name):
            await command.say(part)
        with if_possible():
            await command.edit(None, Post(tr("Done.")))

    def take_press(self, press: Interaction, command_id: int) -> None:
        trials = self._running.get(press.place.guild_id)
        if not trials or not trials.take_press(press, command_id):
            raise PlayerError(
                tr("That button has done its work, or its check is over. `/setup check` starts a new one.")
            )

    async def tidy_up(self, item: Item) -> int | None:
        """Deletes what an interrupted check left in a server, and warns in the channel of what it can't delete.

        Returns the time to try again, or None when it is done.
        """
        parts = self._parts
        if item.guild_id in self._running or item.key in self._making:
            return parts.clock.now() + _LOOK_AGAIN_AFTER
        if not (guild := parts.client.get_guild(item.guild_id)):
            return None
        leftovers = Leftovers.from_key(guild, item.key)
        with parts.languages.in_channel(guild.id):
            if not (warning := await leftovers.remove()):
                return None
            log.warning("Can't remove all that is marked %s in server %s", leftovers.name, guild.id)
            try:
                await parts.sender.send(leftovers.channel_id, Post(warning, silent=True), f"left by {leftovers.name}")
            except GoneError:
                return parts.clock.now() + _WARN_AGAIN_AFTER
        return None

    async def _try_all(self, trials: Trials, leftovers: Leftovers, intent_withdrawn: bool) -> str:
        """Runs the trials, deletes the messages and channels they made, and returns a sentence on whether any remain.

        A request is never cancelled, so a trial that is unfinished when the report is due goes on in the background.
        """
        tasks, tidying = self._parts.tasks, tr("⚠️ I could not yet remove all that I made. I will keep trying.")

        async def make_and_remove() -> None:
            nonlocal tidying
            try:
                await trials.make_things()
                with suppress(UndeliveredError):
                    tidying = await leftovers.remove() or tr("Nothing that I made is left.")
                    await self._parts.db.write(leftovers.forget)
            finally:
                self._making.discard(leftovers.key)

        await trials.begin()
        await self._parts.db.write(leftovers.remember)
        self._making.add(leftovers.key)
        work = [
            tasks.start(make_and_remove(), "A check's trials"),
            tasks.start(trials.with_the_admin(intent_withdrawn=intent_withdrawn), "A check's press and word"),
        ]
        await asyncio.wait(work, timeout=REPORT_AFTER_SECONDS)
        return tidying
