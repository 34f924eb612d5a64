"""Makes the scheduled post of a hunt or a puzzle. Each day's game closes the previous day's game."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import tzinfo

from triadbot.chat.destinations import Destinations
from triadbot.chat.post import Post, route, with_role
from triadbot.chat.presenter import Scene
from triadbot.chat.words import format_name
from triadbot.features.schedules import queries
from triadbot.features.schedules.queries import Claim, Schedule
from triadbot.game import days
from triadbot.game.actions import Kind
from triadbot.game.formats.format import AnyFormat
from triadbot.play.display import Gone, GoneError, UndeliveredError
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.store.records import Place


@dataclass(frozen=True, slots=True)
class OpenGamePoster:
    games: Games
    lobby: Lobby
    destinations: Destinations

    async def date_of(self, schedule: Schedule, at: int, zone: tzinfo) -> str:
        return days.day_of(at, zone).isoformat()

    def moment_to_post_for(self, last_due: int, now: int) -> int:
        return last_due

    async def post(self, schedule: Schedule, claim: Claim, *, perhaps_sent: bool) -> None:
        place, button = await self._place_for(schedule, claim), route("marks", claim.game_id)
        if perhaps_sent and await self.destinations.find_by_button(place.channel_id, button, claim.claimed_at):
            return
        game = await self.games.fetch(claim.game_id) if claim.game_id else None
        if game and not game.state.ending:
            self.games.announce_again(game)
        else:
            game = await self._start(place, claim)
        await game.told()
        if game.delivered_at is None:
            raise GoneError(game.gone) if game.gone else UndeliveredError("Discord would not take it")

    async def note_change(self, schedule: Schedule, *, stopped: bool) -> None:
        for game in self._scheduled_games(schedule.guild_id, schedule.post) if stopped else ():
            await self.games.order(game, Kind.UNSCHEDULE)

    async def _place_for(self, schedule: Schedule, claim: Claim) -> Place:
        """Returns where to play: the schedule's channel, or in a forum that day's post, which is created if missing."""
        place, name = schedule.place, f"{format_name(schedule.post)} · {claim.date}"
        if not self.destinations.forum_of(place):
            return place
        if not (thread_id := self.destinations.find_in_forum(place, name)):
            sent = await self.destinations.send(place, Post(f"## {name}"), name, schedule.post.key, name)
            thread_id = sent.channel_id
        return Place(schedule.guild_id, thread_id)

    async def _start(self, place: Place, claim: Claim) -> LiveGame:
        # A channel has only one hunt and one puzzle at a time, so this also closes a game that a player opened.
        format_, here = claim.post, self.games.live.in_channel(place.channel_id, claim.post)
        if any(each.state.hosting for each in here):
            raise GoneError(Gone.HOSTS_PUZZLE)
        for last in {*self._scheduled_games(place.guild_id, format_), *here}:
            await self.games.order(last, Kind.CLOSE)
            await last.told()
        async with self.lobby.starting[place]:
            rules, grids = replace(format_.usual, scheduled=True), format_.deal(format_.deck, self.lobby.rng)
            record = self.lobby.new_record(format_, rules, place, [], grids)
            return await self.games.start(record, None, link=lambda db, id_: queries.amend(db, claim, game_id=id_))

    def _scheduled_games(self, guild_id: int, format_: AnyFormat) -> list[LiveGame]:
        return [game for game in self.games.live.in_server(guild_id, format_) if game.state.scheduled]


async def as_scheduled(scene: Scene, post: Post) -> Post:
    """Adds the mention of the schedule's role to the first board of a game that a schedule has posted."""
    schedule = await scene.db.read(queries.find, scene.record.place.guild_id, scene.record.format.key)
    return with_role(post, schedule.guild_id, schedule.role_to_notify) if schedule else post
