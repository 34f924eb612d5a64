"""The text and pictures of a scoreboard. They give away neither the Haps of an open Daily nor how many it has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from triadbot.art.grids import face_down_picture
from triadbot.art.picture import Picture, shorten
from triadbot.art.standings import Finisher, podium_picture
from triadbot.chat.board_parts import solution
from triadbot.chat.post import Drawing, Post, with_role
from triadbot.chat.words import badge, lines, listed, plain, stopwatch
from triadbot.features.daily.presenter import daily_name, play_button
from triadbot.features.daily.scoreboard_queries import Scoreboard, Scores
from triadbot.features.daily.standings import Ranked
from triadbot.game.cards import Deck
from triadbot.game.grid import Grid
from triadbot.language import spoken, tr, tr_count

# A scoreboard can hold sixteen names, and escaping may double the length of each. The message must still fit.
_LONGEST_NAME = 22


def scoreboard_post(scoreboard: Scoreboard, scores: Scores, closes: str, post_date: str) -> Post:
    """Builds a scoreboard's message. It notifies nobody, unless it is the scheduled post.

    `closes` is the sentence on when the Daily closes, and `post_date` goes into the Play button's id.
    """
    invitation = tr(
        "Find every Hap, then call Gyul. You get one attempt, and your clock starts when you press **Play**."
    )
    today = lines(*_rows(scores.top or []), _turnout(scores), _server_streak(scores.streak), f"-# {closes}")
    yesterday = scores.yesterday and lines(
        tr("**Daily #{number} in this server**", number=scoreboard.day - 1), *_rows(scores.yesterday)
    )
    answers = scores.answers and tr("-# Below: the answers to Daily #{number}.", number=scoreboard.answers_day)
    parts = [invitation if scoreboard.is_post else None, today, _crowning(scores.last_week), yesterday or None]
    text = lines(f"## {daily_name(scoreboard.day)}", "\n\n".join(filter(None, parts)), answers or None)
    post = Post(text, _drawings(scoreboard, scores), [[play_button(scoreboard.day, post_date)]])
    if scoreboard.is_post:
        return with_role(post, scoreboard.guild_id, scoreboard.role_id)
    return replace(post, silent=True)


def _name(place: Ranked) -> str:
    return plain(shorten(place.name, _LONGEST_NAME))


def _rows(places: Sequence[Ranked], *, several_days: bool = False) -> list[str]:
    scores = daily_scores(places) if several_days else times_of(places)
    return [f"{badge(place.rank)} {_name(place)} · {score}" for place, score in zip(places, scores, strict=True)]


def _turnout(scores: Scores) -> str | None:
    if not scores.played:
        return None
    failed = scores.played - scores.solved
    played = tr_count("{count} has played", "{count} have played", scores.played)
    unsolved = tr_count("{count} did not solve it", "{count} did not solve it", failed)
    return f"**{played}** · {unsolved}" if failed else f"**{played}**"


def _server_streak(days: int) -> str:
    if not days:
        return tr("Solve it to start this server's streak.")
    return tr_count("🔥 Server streak: {count} day", "🔥 Server streak: {count} days", days)


def _crowning(podium: Sequence[Ranked]) -> str | None:
    """Returns the lines that name last week's champion and runners-up, or None if nobody won."""
    if not (first := [_name(place) for place in podium if place.rank == 1]):
        return None
    heading = tr_count(
        "### 👑 Last week's champion: {names}", "### 👑 Last week's champions: {names}", len(first), names=listed(first)
    )
    return lines(heading, *_rows(podium, several_days=True))


def _drawings(scoreboard: Scoreboard, scores: Scores) -> list[Drawing]:
    """Returns a scoreboard's pictures: last week's top three or a face-down grid, and an earlier Daily's answers.

    Either may be absent. There are at most two, since they are joined and must fit a phone.
    """
    drawings: list[Drawing] = []
    if scores.last_week:
        drawings.append(partial(_podium, scores.last_week))
    elif scoreboard.is_post:
        drawings.append(partial(_face_down, scoreboard.day, spoken()))
    if scores.answers and scoreboard.answers_day:
        drawings.append(partial(_answers, scoreboard.answers_day, scores.answers, spoken()))
    return drawings


def _podium(places: Sequence[Ranked]) -> Picture:
    averages = times_of(places, average=True)
    finishers = [
        Finisher(place.rank, place.name, place.username, f"{place.detail} / 7", average)
        for place, average in zip(places, averages, strict=True)
    ]
    described = (f"{each.rank}. {each.name}, {score}" for each, score in zip(places, daily_scores(places), strict=True))
    return podium_picture(finishers, tr("Podium of last week: {places}", places="; ".join(described)))


# All servers' posts share a few pictures. The language is in the cache's key because the alt text is translated.
@lru_cache(maxsize=8)
def _face_down(day: int, _language: str) -> Picture:
    return face_down_picture(Deck.CLASSIC, daily_name(day), label=f"#{day}")


@lru_cache(maxsize=8)
def _answers(day: int, grid: Grid, _language: str) -> Picture:
    return solution(grid, tr("Answers to Daily #{number}", number=day), label=f"#{day}")()


def times_of(places: Sequence[Ranked], *, average: bool = False) -> list[str]:
    """Returns each player's time as text. Milliseconds are shown only where two times would look the same without."""
    times = [(place.detail, int(place.value) // place.detail) if average else (0, int(place.value)) for place in places]
    looks = Counter((solved, stopwatch(millis)) for solved, millis in set(times))
    return [stopwatch(millis, exact=looks[solved, stopwatch(millis)] > 1) for solved, millis in times]


def daily_scores(places: Sequence[Ranked]) -> list[str]:
    return [
        tr_count("{count} solved · average {time}", "{count} solved · average {time}", place.detail, time=time)
        for place, time in zip(places, times_of(places, average=True), strict=True)
    ]
