"""Chooses the scene for a game's news, and looks up what only the database knows."""

from __future__ import annotations

from dataclasses import replace

import discord

from triadbot.game.actions import Kind
from triadbot.game.formats.deathmatch import DeathMatch
from triadbot.game.formats.hunt import Hunt
from triadbot.game.formats.puzzle import Puzzle
from triadbot.game.formats.solo import Run
from triadbot.game.formats.turns import TurnMatch
from triadbot.play.clock import Clock
from triadbot.play.display import News
from triadbot.play.live import LiveGame
from triadbot.store import dailies, ratings, results, schedules
from triadbot.store.dailies import Standing
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER, Place, Record
from triadbot.store.schedules import Schedule
from triadbot.ui.formats import daily, deathmatch, hunt, match, puzzle, solo, turns
from triadbot.ui.formats.common import Scene
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Post
from triadbot.ui.words import lines, plain


def with_role(post: Post, schedule: Schedule) -> Post:
    """A scheduled post notifies its schedule's role."""
    if schedule.role_id is None:
        return post
    everyone = schedule.role_id == schedule.guild_id
    roles = [] if everyone else [discord.Object(schedule.role_id)]
    text = lines(post.text, "@everyone" if everyone else f"<@&{schedule.role_id}>")
    return replace(post, text=text, notify=discord.AllowedMentions(everyone=everyone, users=False, roles=roles))


class Scenes:
    def __init__(self, db: Database, clock: Clock, *, reads_messages: bool) -> None:
        self._db, self._clock, self._reads_messages = db, clock, reads_messages

    async def scene(self, game: LiveGame, news: News) -> Post:
        scene = Scene(game.record, news.entries, news.closes, game.marks, self.typing_works(news.place))
        if isinstance(news.reply, Interaction) and game.record.seat_of(news.reply.user_id) is None:
            scene = replace(scene, referee=plain(news.reply.player.name))
        state = news.state
        match state:
            case Run() if not state.ending:
                return solo.run_scene(scene, state)
            case Run() if game.record.day is not None:
                return await self.daily_result(scene, state, game.record.place, shareable=False)
            case Run():
                user_id = game.record.players[0].user_id or 0
                best = await self._db.read(results.personal_best, user_id, game.format, state.grid.deck)
                return solo.practice_result(scene, state, best)
            case Hunt() | Puzzle():
                return await self._open_scene(scene, state)
            case TurnMatch() | DeathMatch():
                return await self._match_scene(scene, state)
        raise TypeError(state)

    def typing_works(self, place: Place) -> bool:
        return self._reads_messages or place.guild_id == NO_SERVER

    def closing(self, day: int) -> str:
        return daily.closing(day, self._clock.daily_closes(day), self._clock.now())

    async def daily_result(self, scene: Scene, run: Run, place: Place, *, shareable: bool) -> Post:
        standing = await self._standing(scene.record, run, place)
        return daily.private_result(scene, run, standing, self.closing(scene.record.day or 0), shareable=shareable)

    async def shared_daily(self, record: Record, run: Run, place: Place, name: str) -> Post:
        day = record.day or 0
        return daily.shared_result(name, day, run, await self._standing(record, run, place), self.closing(day))

    async def _standing(self, record: Record, run: Run, place: Place) -> Standing:
        user_id, millis = record.players[0].user_id or 0, run.results()[0].millis
        return await self._db.read(dailies.standing, place.guild_id, record.day or 0, user_id, millis)

    async def _open_scene(self, scene: Scene, state: Hunt | Puzzle) -> Post:
        post = hunt.hunt_scene(scene, state) if isinstance(state, Hunt) else puzzle.puzzle_scene(scene, state)
        if scene.has(Kind.START) and state.rules.scheduled:
            for schedule in await self._db.read(schedules.of_server, scene.record.place.guild_id):
                if schedule.post is scene.record.format:
                    return with_role(post, schedule)
        return post

    async def _match_scene(self, scene: Scene, state: TurnMatch | DeathMatch) -> Post:
        if not (state.ending or state.paused):
            if isinstance(state, TurnMatch):
                return turns.turns_scene(scene, state)
            return deathmatch.deathmatch_scene(scene, state)
        news = turns.news(scene, state) if isinstance(state, TurnMatch) else deathmatch.news(scene, state)
        if state.paused:
            return match.paused(scene, state, news)
        return match.result(scene, state, news, await self._db.read(ratings.changes, scene.record.id))
