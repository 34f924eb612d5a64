"""Scheduled posts, as `play.schedules` needs them made."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.store.records import Place
from triadbot.store.schedules import Claim, Schedule
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.destinations import Destinations
from triadbot.ui.outbound.post import Post, route
from triadbot.ui.outbound.scoreboards import Scoreboards


@dataclass(frozen=True, slots=True)
class DiscordPoster:
    destinations: Destinations
    scoreboards: Scoreboards

    async def check(self, schedule: Schedule) -> None:
        await self.destinations.postable(schedule.guild_id, schedule.channel_id)

    def has_role(self, guild_id: int, role_id: int) -> bool:
        return self.destinations.has_role(guild_id, role_id)

    async def post_daily(self, schedule: Schedule, claim: Claim, day: int, *, perhaps_sent: bool) -> None:
        await self.scoreboards.post(schedule, claim, day, perhaps_sent=perhaps_sent)

    async def place_for(self, schedule: Schedule, claim: Claim) -> Place:
        if not self.destinations.forum_of(schedule):
            return Place(schedule.guild_id, schedule.channel_id)
        name = f"{format_name(schedule.post)} · {claim.date}"
        if not (thread_id := self.destinations.find_in_forum(schedule, name)):
            thread_id = (await self.destinations.send(schedule, Post(f"## {name}"), name, name)).channel_id
        return Place(schedule.guild_id, thread_id)

    async def has_posted(self, place: Place, claim: Claim) -> bool:
        return (
            await self.destinations.find_by_button(place.channel_id, route("marks", claim.game_id), claim) is not None
        )
