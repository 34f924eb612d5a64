"""Scheduled posts, as the sweep needs them made."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime

import discord

from triadbot.game.actions import MINUTE, SECOND
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.store import dailies, rankings
from triadbot.store.database import Database
from triadbot.store.schedules import Claim, Schedule
from triadbot.ui.formats.daily import MEDALS, daily_post
from triadbot.ui.formats.scenes import Scenes, with_role
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.outbound.post import buttons_of
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.permissions import TO_POST_DAILY, bot_lacks

_LOOKED_THROUGH = 300


@dataclass(frozen=True, slots=True)
class DiscordPoster:
    client: discord.Client
    db: Database
    clock: Clock
    scenes: Scenes
    sender: Sender

    def check(self, schedule: Schedule) -> None:
        guild = self.client.get_guild(schedule.guild_id)
        if guild and guild.unavailable:
            raise UndeliveredError("the server is unavailable")
        if not guild:
            raise GoneError("I am not in the server")
        if not (channel := guild.get_channel(schedule.channel_id)):
            raise GoneError("the channel has been deleted")
        if names := bot_lacks(channel, TO_POST_DAILY):
            raise GoneError(f"I need {names} in {channel.mention}")

    async def has_posted(self, schedule: Schedule, claim: Claim) -> bool:
        after = datetime.fromtimestamp((claim.claimed_at - MINUTE) / SECOND, UTC)
        channel = self.client.get_partial_messageable(schedule.channel_id)
        with reaching_discord():
            async for message in channel.history(limit=_LOOKED_THROUGH, after=after):
                if message.author == self.client.user and _is_post(message, claim):
                    return True
        return False

    async def post_daily(self, schedule: Schedule, claim: Claim) -> None:
        today, guild_id = self.clock.today(), schedule.guild_id
        last = await self.db.read(dailies.last_over, today)
        places = []
        if last:
            places = (await self.db.read(rankings.page, rankings.daily(guild_id, range(last[0], last[0] + 1)))).places
        podium = [place for place in places if place.rank in MEDALS]
        streak = await self.db.read(dailies.group_streak, guild_id, today)
        post = with_role(daily_post(today, claim.date, self.scenes.closing(today), last, podium, streak), schedule)
        await self.sender.send(schedule.channel_id, post, nonce=f"{guild_id:x}{claim.date.replace('-', '')}")


def _is_post(message: discord.Message, claim: Claim) -> bool:
    routes = [(button.custom_id or "").split(":") for button in buttons_of(message)]
    if claim.post.private:
        return any(words[0] == "daily" and words[-1] == claim.date for words in routes)
    return ["marks", str(claim.game_id)] in routes
