"""The Daily's results and its scheduled post. None shows, or counts, the Haps of a Daily that is still open."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from discord import ButtonStyle

from triadbot.art import Picture, face_down_picture
from triadbot.game.cards import Deck
from triadbot.game.formats.solo import Run
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.store import dailies
from triadbot.store.dailies import Standing
from triadbot.store.rankings import Ranked
from triadbot.store.records import NO_SERVER
from triadbot.ui.formats.common import review_button, solution
from triadbot.ui.formats.scene import Scene
from triadbot.ui.formats.solo import PracticePresenter, headline, penalties
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import count, lines, plain, stamp, stopwatch

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


class DailyPresenter(PracticePresenter):
    def title(self, scene: Scene) -> str:
        return tr("Daily #{number}", number=scene.record.day)

    async def result(self, scene: Scene, run: Run) -> Post:
        day, user_id = scene.record.day or 0, scene.record.players[0].user_id or 0
        standing = await scene.db.read(dailies.standing, scene.place.guild_id, day, user_id, run.results()[0].millis)
        closes = closing(day, scene.clock.daily_closes(day), scene.clock.now())
        # Shown again on request, it can be shared in a server that has not heard of it.
        shareable = not scene.entries and scene.place.guild_id != NO_SERVER
        return private_result(scene, run, standing, closes, shareable=shareable)


def play_button(day: int, post_date: str = "") -> Button:
    """The date tells a scheduled post from every other message, should it have to be looked for."""
    return Button("Play", route("daily", day, post_date), ButtonStyle.primary)


def closing(day: int, closes: int, now: int) -> str:
    return f"Daily #{day} {'closes' if closes > now else 'closed'} {stamp(closes)}, at {stamp(closes, 't')}."


def private_result(scene: Scene, run: Run, standing: Standing, closes: str, *, shareable: bool) -> Post:
    (result,) = run.results()
    score = "not solved" if result.millis is None else f"{stopwatch(result.millis)}, {penalties(run)}"
    streak = f" 🔥{standing.streak}" if standing.streak else ""
    text = lines(
        scene.news,
        f"### {headline(run)}",
        _details(run, standing),
        f"-# {closes} Its answers and your review open once its last run is over.",
        f"To paste elsewhere:\n```\nTriad Hunt Daily #{scene.record.day}: {score}{streak}\n```",
    )
    share = [Button("Share here", route("share", scene.record.id), ButtonStyle.primary)] if shareable else []
    return Post(text, buttons=[[*share, review_button(scene.record.id)]])


def shared_result(name: str, day: int, run: Run, standing: Standing, closes: str) -> Post:
    (result,) = run.results()
    if result.millis is None:
        opening = f"**{plain(name)}** did not solve Daily #{day}."
    else:
        opening = f"**{plain(name)}** solved Daily #{day} in **{stopwatch(result.millis)}**"
    return Post(lines(opening, _details(run, standing), f"-# {closes}"), buttons=[[play_button(day)]])


def _details(run: Run, standing: Standing) -> str:
    details = [penalties(run).capitalize(), f"🔥 Streak: {count(standing.streak, 'day')}"]
    if standing.server_rank:
        details.append(f"#{standing.server_rank} of {standing.server_solvers} in this server")
    if run.results()[0].millis is not None:
        share = f"Ahead of {standing.beaten / (standing.others or 1):.0%} of {count(standing.others, 'other player')}"
        details.append(share if standing.others else "First to finish anywhere")
    return " · ".join(details)


def daily_post(
    day: int, post_date: str, closes: str, last: tuple[int, Grid] | None, podium: Sequence[Ranked], streak: int
) -> Post:
    places = [f"{MEDALS[each.rank]} {plain(each.name)} · {stopwatch(int(each.value))}" for each in podium]
    text = lines(
        f"## Daily #{day}",
        "Find every Hap, then call Gyul. You get one attempt, and your clock starts when you press **Play**.",
        f"-# {closes}",
        last and lines(f"**Daily #{last[0]} in this server**", *places or ["Nobody here solved it."]),
        f"🔥 Server streak: {count(streak, 'day')}" if streak else "Solve it to start this server's streak.",
    )
    drawings = [partial(_face_down, day), *([partial(_answers, *last)] if last else [])]
    return Post(text, drawings, [[play_button(day, post_date)]])


def old_post(day: int, today: int, closes: str) -> Post:
    text = f"That post was for Daily #{day}, which has closed. **Play** starts today's, and its clock.\n-# {closes}"
    return Post(text, buttons=[[play_button(today)]])


# Every server's post has the same two pictures.
@lru_cache(maxsize=2)
def _face_down(day: int) -> Picture:
    return face_down_picture(Deck.CLASSIC, f"Daily #{day}")


@lru_cache(maxsize=2)
def _answers(day: int, grid: Grid) -> Picture:
    return solution(grid, f"Answers to Daily #{day}")()
