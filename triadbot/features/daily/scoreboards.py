"""Sends and edits each server's scoreboards. A scoreboard changes at most once in five seconds."""

from __future__ import annotations

import hashlib
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import tzinfo

from discord import HTTPException, Thread

from triadbot.chat.destinations import Channel, Sent
from triadbot.chat.feature import Parts
from triadbot.chat.ids import time_of
from triadbot.chat.lookups import channel_in
from triadbot.chat.post import Post
from triadbot.features.daily import attempts, scoreboard_queries
from triadbot.features.daily.presenter import closing, daily_name
from triadbot.features.daily.scoreboard_page import scoreboard_post
from triadbot.features.daily.scoreboard_queries import Scoreboard, Scores
from triadbot.features.daily.tables import ResultsShown, settings_of
from triadbot.features.schedules import queries
from triadbot.features.schedules.queries import Claim, Schedule
from triadbot.game.actions import HOUR, MINUTE, SECOND
from triadbot.game.daily import begins, day_at, oldest_open
from triadbot.game.formats.solo import DAILY
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.tasks import Locks
from triadbot.store.agenda import Item

log = logging.getLogger(__name__)

CHANGES_EVERY = 5 * SECOND
# Discord limits edits only of a message that is over an hour old, so a new message is good for an hour.
REPLACED_EVERY = HOUR
MOST_REPLACEMENTS = 3
AFTER_A_REFUSAL = 5 * MINUTE
_TOO_MANY_OLD_EDITS = 30046


@dataclass(frozen=True, slots=True)
class Draft:
    """A scoreboard's next version. `scoreboard` is what was last shown, and `scores` and `post` are what to show."""

    scoreboard: Scoreboard
    scores: Scores
    post: Post

    @property
    def text_digest(self) -> str:
        return _digest(self.post.text)

    @property
    def podium_digest(self) -> str:
        return _digest(repr(self.scores.last_week))

    @property
    def has_new_podium(self) -> bool:
        return self.podium_digest != self.scoreboard.podium_digest


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=8).hexdigest()


def is_hidden(channel: Channel) -> bool:
    """Says whether a channel is private, so that some of the server's members can't see it.

    Where members need a role to see any channel, a channel is private if it denies View Channel to anyone.
    """
    if isinstance(channel, Thread):
        return channel.is_private() or not channel.parent or is_hidden(channel.parent)
    everyone = channel.guild.default_role
    if everyone.permissions.view_channel:
        return not channel.permissions_for(everyone).view_channel
    return any(overwrite.view_channel is False for overwrite in channel.overwrites.values())


class Scoreboards:
    """Keeps scoreboards up to date. It is also the Daily's `Poster`, as a scheduled post is that day's scoreboard."""

    def __init__(self, parts: Parts) -> None:
        self._db, self._clock, self._calendars = parts.db, parts.clock, parts.calendars
        self._languages, self._sender, self._destinations = parts.languages, parts.sender, parts.destinations
        self._changing = Locks()

    async def date_of(self, schedule: Schedule, at: int, zone: tzinfo) -> str:
        """Returns the name under which the post for the time `at` is stored, which is that Daily's number as text.

        The server's time zone decides which Daily that is, so `zone` is ignored.
        """
        zone = await self._calendars.server_zone(schedule.guild_id)
        day, claims = day_at(at, zone), await self._db.read_long(queries.claims, schedule)
        # The first release stored a post under a date and not a number, so its Daily is worked out from its time.
        return next(
            (each.date for each in claims if "-" in each.date and day_at(each.claimed_at, zone) == day), str(day)
        )

    def moment_to_post_for(self, last_due: int, now: int) -> int:
        """Returns `now`, so that a late post offers today's Daily. An earlier Daily can no longer be played."""
        return now

    async def note_change(self, schedule: Schedule, *, stopped: bool) -> None:
        """Queues an update of today's scoreboard after a schedule has changed.

        A scoreboard is not sent while the day's scheduled post is still to come. If that post is now off, the update
        sends the scoreboard by itself.
        """
        today = day_at(self._clock.now(), await self._calendars.server_zone(schedule.guild_id))
        await self._db.write(scoreboard_queries.outdate, schedule.guild_id, today)

    async def post(self, schedule: Schedule, claim: Claim, *, perhaps_sent: bool) -> None:
        """Sends a server's scheduled post of the Daily that `claim` names. It then serves as that Daily's scoreboard.

        With `perhaps_sent`, the bot may have sent it before a crash, so the channel is searched for it first.
        """
        guild_id, now = schedule.guild_id, self._clock.now()
        zone = await self._calendars.server_zone(guild_id)
        day = day_at(claim.claimed_at, zone) if "-" in claim.date else int(claim.date)
        async with self._changing[guild_id, day]:
            before = await self._db.read_long(scoreboard_queries.load, guild_id, day)
            if before.is_post:
                return
            answers_day = await self._db.read_long(attempts.last_over, oldest_open(now))
            scoreboard = replace(before, is_post=True, role_id=schedule.role_to_notify, answers_day=answers_day)
            draft = await self._draft(scoreboard, zone, claim.date)
            name, button = daily_name(day), draft.post.buttons[0][0].route
            found = (
                await self._destinations.find(schedule.place, name, button, claim.claimed_at) if perhaps_sent else None
            )
            sent = found or await self._destinations.send(
                schedule.place, draft.post, name, DAILY.key, f"post {claim.date}"
            )
            await self._note_shown(draft, sent)
            if found:
                # The message that was found lacks the results that have come since it was sent.
                await self._db.write(scoreboard_queries.amend, scoreboard, text_digest="")
                await self._db.write(scoreboard_queries.outdate, guild_id, day)
        if before.channel_id and before.message_id:
            await self._destinations.remove(Sent(before.channel_id, before.message_id))

    async def refresh(self, item: Item) -> int | None:
        """Sends or edits the scoreboard that an agenda item names, or returns the time when it may next change."""
        guild_id, day = map(int, item.key.split())
        async with self._changing[guild_id, day]:
            scoreboard, now = await self._db.read(scoreboard_queries.load, guild_id, day), self._clock.now()
            zone = await self._calendars.server_zone(guild_id)
            # A run begun in a zone further east counts here too, but its day may not have started in this server.
            if (earliest := max(scoreboard.not_before, begins(day, zone))) > now:
                return earliest
            if not scoreboard.message_id and (day < oldest_open(now) or await self._awaits_its_post(scoreboard, zone)):
                return None
            with self._languages.in_channel(guild_id):
                draft = await self._draft(scoreboard, zone)
                if scoreboard.channel_id and scoreboard.message_id:
                    return await self._edit(draft, Sent(scoreboard.channel_id, scoreboard.message_id), zone)
                await self._send_first(draft)
            return None

    async def _awaits_its_post(self, scoreboard: Scoreboard, zone: tzinfo) -> bool:
        """Says whether a scheduled post is still to come on the scoreboard's day."""
        schedule = await self._db.read(queries.find, scoreboard.guild_id, DAILY.key)
        return schedule is not None and day_at(max(schedule.due_at, self._clock.now()), zone) == scoreboard.day

    async def _draft(self, scoreboard: Scoreboard, zone: tzinfo, post_date: str = "") -> Draft:
        if scoreboard.role_id and not self._destinations.has_role(scoreboard.guild_id, scoreboard.role_id):
            scoreboard = replace(scoreboard, role_id=None)
        scores = await self._db.read_long(scoreboard_queries.scores, scoreboard)
        closes = closing(scoreboard.day, zone, self._clock.now())
        return Draft(scoreboard, scores, scoreboard_post(scoreboard, scores, closes, post_date))

    async def _send_first(self, draft: Draft) -> None:
        scoreboard, settings = draft.scoreboard, await self._db.read(settings_of, draft.scoreboard.guild_id)
        results = settings.results
        if results is ResultsShown.OFF or (results is ResultsShown.EACH and not draft.scores.last_week):
            # No message is sent, but the champion's role still moves.
            await self._note_shown(draft, None)
            return
        if not (draft.scores.played or draft.scores.last_week) or scoreboard.replacements >= MOST_REPLACEMENTS:
            return
        played_in = await self._unless_hidden(scoreboard.guild_id, scoreboard.channel_id)
        channel_id = await self._destinations.first_open(scoreboard.guild_id, settings.channel_id, played_in)
        try:
            if channel_id:
                await self._note_shown(draft, await self._send(draft, channel_id))
                return
        except GoneError as error:
            log.warning("No scoreboard in channel %s: %s", channel_id, error)
            await self._db.write(scoreboard_queries.amend, scoreboard, replacements=scoreboard.replacements + 1)
        # The channel is forgotten, since the next player may finish in a channel where the bot can post.
        await self._db.write(scoreboard_queries.amend, scoreboard, channel_id=None)

    async def _unless_hidden(self, guild_id: int, channel_id: int | None) -> int | None:
        with suppress(GoneError):
            if channel_id and not is_hidden(await channel_in(self._destinations.guild(guild_id), channel_id)):
                return channel_id
        return None

    async def _edit(self, draft: Draft, shown: Sent, zone: tzinfo) -> int | None:
        if draft.text_digest == draft.scoreboard.text_digest and not draft.has_new_podium:
            return None
        post, same_pictures = replace(draft.post, notify=None), not draft.has_new_podium
        try:
            at = await self._sender.edit(shown.channel_id, shown.message_id, post, same_pictures=same_pictures)
        except (GoneError, UndeliveredError) as error:
            is_too_old = isinstance(cause := error.__cause__, HTTPException) and cause.code == _TOO_MANY_OLD_EDITS
            if isinstance(error, UndeliveredError) and not is_too_old:
                raise
            log.info("The scoreboard in channel %s can't be edited: %s", shown.channel_id, error)
            if draft.scoreboard.day == day_at(self._clock.now(), zone):
                return await self._replace(draft, shown, zone)
            await self._note_shown(draft, shown)
        else:
            await self._note_shown(draft, shown, edited_at=at)
        return None

    async def _replace(self, draft: Draft, refused: Sent, zone: tzinfo) -> int | None:
        """Sends a new scoreboard in place of the message that Discord refused to edit.

        Returns None if that worked, or else the time to try again.
        """
        scoreboard, now = draft.scoreboard, self._clock.now()
        if scoreboard.replacements < MOST_REPLACEMENTS and now - scoreboard.replaced_at >= REPLACED_EVERY:
            scoreboard = replace(scoreboard, replacements=scoreboard.replacements + 1, replaced_at=now)
            draft = await self._draft(replace(scoreboard, is_post=False, role_id=None, answers_day=None), zone)
            try:
                await self._note_shown(draft, await self._send(draft, refused.channel_id))
            except GoneError:
                await self._db.write(
                    scoreboard_queries.amend, scoreboard, replacements=scoreboard.replacements, replaced_at=now
                )
            else:
                if not scoreboard.is_post:
                    await self._destinations.remove(refused)
                return None
        if draft.has_new_podium:
            await self._db.write(scoreboard_queries.outdate_champion, scoreboard.guild_id, now)
        await self._db.write(scoreboard_queries.amend, scoreboard, not_before=now + AFTER_A_REFUSAL)
        return now + AFTER_A_REFUSAL

    async def _send(self, draft: Draft, channel_id: int) -> Sent:
        nonce = f"scoreboard {draft.scoreboard.day} {draft.scoreboard.replacements}"
        return Sent(channel_id, await self._sender.send(channel_id, draft.post, nonce))

    async def _note_shown(self, draft: Draft, sent: Sent | None, *, edited_at: int = 0) -> None:
        now = self._clock.now()
        scoreboard = replace(draft.scoreboard, text_digest=draft.text_digest, podium_digest=draft.podium_digest)
        if sent:
            scoreboard = replace(scoreboard, channel_id=sent.channel_id, message_id=sent.message_id)
        # Discord's times are used too, since the bot's clock may be slow and be corrected before the next change.
        changed_at = max(now, edited_at, time_of(sent.message_id) if sent else 0)
        scoreboard = replace(scoreboard, not_before=changed_at + CHANGES_EVERY)
        await self._db.write(scoreboard_queries.save_shown, scoreboard, now, new_podium=draft.has_new_podium)
