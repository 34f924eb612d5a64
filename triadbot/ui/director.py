"""Chooses the scene for a game's news, and looks up what only the database knows."""

from __future__ import annotations

from dataclasses import replace

import discord

from triadbot.game.actions import Kind
from triadbot.game.deathmatch import DeathMatch
from triadbot.game.hunt import Hunt
from triadbot.game.puzzle import Puzzle
from triadbot.game.solo import Run
from triadbot.game.turns import TurnMatch
from triadbot.play.clock import Clock
from triadbot.play.live import LiveGame
from triadbot.play.stage import News
from triadbot.store import dailies, ratings, results, schedules
from triadbot.store.dailies import Standing
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER, Place, Record
from triadbot.store.schedules import Schedule
from triadbot.ui.answer import Answer
from triadbot.ui.post import Post
from triadbot.ui.scenes import daily, deathmatch, hunt, match, puzzle, solo, turns
from triadbot.ui.scenes.parts import Cue
from triadbot.ui.words import lines, plain


def with_role(post: Post, schedule: Schedule) -> Post:
    """A scheduled post notifies its schedule's role."""
    if schedule.role_id is None:
        return post
    everyone = schedule.role_id == schedule.guild_id
    roles = [] if everyone else [discord.Object(schedule.role_id)]
    text = lines(post.text, "@everyone" if everyone else f"<@&{schedule.role_id}>")
    return replace(post, text=text, notify=discord.AllowedMentions(everyone=everyone, users=False, roles=roles))


class Director:
    def __init__(self, db: Database, clock: Clock, *, reads_messages: bool) -> None:
        self._db, self._clock, self._reads_messages = db, clock, reads_messages

    async def scene(self, game: LiveGame, news: News) -> Post:
        cue = Cue(game.record, news.entries, news.closes, game.marks, self.typing_works(news.place))
        if isinstance(news.reply, Answer) and game.record.seat_of(news.reply.user_id) is None:
            cue = replace(cue, referee=plain(news.reply.player.name))
        state = news.state
        match state:
            case Run() if not state.ending:
                return solo.run_scene(cue, state)
            case Run() if game.record.day is not None:
                return await self.daily_result(cue, state, game.record.place, shareable=False)
            case Run():
                user_id = game.record.players[0].user_id or 0
                best = await self._db.read(results.personal_best, user_id, game.format, state.grid.deck)
                return solo.practice_result(cue, state, best)
            case Hunt() | Puzzle():
                return await self._open_scene(cue, state)
            case _:
                return await self._match_scene(cue, state)

    def typing_works(self, place: Place) -> bool:
        return self._reads_messages or place.guild_id == NO_SERVER

    def closing(self, day: int) -> str:
        return daily.closing(day, self._clock.daily_closes(day), self._clock.now())

    async def daily_result(self, cue: Cue, run: Run, place: Place, *, shareable: bool) -> Post:
        standing = await self._standing(cue.record, run, place)
        return daily.private_result(cue, run, standing, self.closing(cue.record.day or 0), shareable=shareable)

    async def shared_daily(self, record: Record, run: Run, place: Place, name: str) -> Post:
        day = record.day or 0
        return daily.shared_result(name, day, run, await self._standing(record, run, place), self.closing(day))

    async def _standing(self, record: Record, run: Run, place: Place) -> Standing:
        user_id, millis = record.players[0].user_id or 0, run.results()[0].millis
        return await self._db.read(dailies.standing, place.guild_id, record.day or 0, user_id, millis)

    async def _open_scene(self, cue: Cue, state: Hunt | Puzzle) -> Post:
        post = hunt.hunt_scene(cue, state) if isinstance(state, Hunt) else puzzle.puzzle_scene(cue, state)
        if cue.has(Kind.START) and state.numbers.scheduled:
            for schedule in await self._db.read(schedules.of_server, cue.record.place.guild_id):
                if schedule.post is cue.record.format:
                    return with_role(post, schedule)
        return post

    async def _match_scene(self, cue: Cue, state: TurnMatch | DeathMatch) -> Post:
        if not (state.ending or state.paused):
            if isinstance(state, TurnMatch):
                return turns.turns_scene(cue, state)
            return deathmatch.deathmatch_scene(cue, state)
        news = turns.news(cue, state) if isinstance(state, TurnMatch) else deathmatch.news(cue, state)
        if state.paused:
            return match.paused(cue, state, news)
        return match.result(cue, state, news, await self._db.read(ratings.changes, cue.record.id))
