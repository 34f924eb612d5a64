"""The Daily's board and results. A result gives away neither the Haps nor how many there are."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import tzinfo

from discord import ButtonStyle

from triadbot.chat.board_parts import review_button
from triadbot.chat.post import Button, Post, route
from triadbot.chat.presenter import Scene
from triadbot.chat.words import lines, plain, stamp, stopwatch
from triadbot.features.daily import standings
from triadbot.features.daily.standings import DailyStanding
from triadbot.features.daily.tables import ResultsShown, settings_of
from triadbot.features.solo.presenter import PracticePresenter, headline, penalties, practice_button, why_unranked
from triadbot.game import daily
from triadbot.game.actions import Ending
from triadbot.game.daily import Square, Streak, squares
from triadbot.game.formats.solo import Run
from triadbot.language import tr, tr_as, tr_count
from triadbot.play.settings import Calendars
from triadbot.store.records import NO_SERVER

_SQUARES = {Square.QUICK: "🟩", Square.STEADY: "🟨", Square.SLOW: "⬜", Square.MISS: "🟥", Square.UNSOLVED: "⬛"}
_FEWEST_FOR_A_SHARE = 10
"""A result says what percentage of people it beat only when at least this many others have finished."""


class DailyPresenter(PracticePresenter):
    def title(self, scene: Scene) -> str:
        return daily_name(scene.record.day or 0)

    async def result(self, scene: Scene, run: Run) -> Post:
        return await private_result(scene, run)

    def unreachable_notice(self) -> str:
        return tr("I can't answer you privately just now. Use `/daily` to see how your run stands.")


@dataclass(frozen=True, slots=True)
class _Finish:
    run: Run
    day: int
    millis: int | None
    squares: str
    standing: DailyStanding


def daily_name(day: int) -> str:
    return tr("Daily #{number}", number=day)


def play_button(day: int, post_date: str = "") -> Button:
    """Returns a Daily's Play button.

    A scheduled post passes its claim's date as `post_date`. That goes into the button's id, so that the bot can
    recognise the post in the channel after a crash.
    """
    return Button(tr_as("button", "Play"), route("daily", day, post_date), ButtonStyle.primary)


def closing(day: int, zone: tzinfo, now: int) -> str:
    """Returns the sentence that says when a Daily closes, or closed, in a zone."""
    closes = daily.begins(day + 1, zone)
    when = {"number": day, "when": stamp(closes), "time": stamp(closes, "t")}
    if closes > now:
        return tr("Daily #{number} closes {when}, at {time}.", **when)
    return tr("Daily #{number} closed {when}, at {time}.", **when)


def review_waits(day: int) -> str:
    """Returns the sentence that says when an unsolved Daily can be reviewed."""
    return tr(
        "Unless you solved it, a Daily's review waits until nobody can play it. "
        "Daily #{number} closes everywhere {when}.",
        number=day,
        when=stamp(daily.closes(day)),
    )


def another_days_post(day: int, today: int, closes: str) -> Post:
    """Returns the reply to a press of Play on a post whose Daily is not today's."""
    if day < today:
        text = tr("That post was for Daily #{number}, which has closed here.", number=day)
    else:
        text = tr("That post is for Daily #{number}, whose day has not begun here.", number=day)
    return Post(
        lines(text, tr("**Play** starts today's, and its clock."), f"-# {closes}"), buttons=[[play_button(today)]]
    )


def streak_line(streak: Streak | None) -> str | None:
    if not (streak and streak.best):
        return None
    days = tr_count(
        "🔥 Daily streak: {count} day · best {best}",
        "🔥 Daily streak: {count} days · best {best}",
        streak.length,
        best=streak.best,
    )
    return " · ".join(filter(None, [days, _freezes(streak)]))


def _freezes(streak: Streak) -> str | None:
    return tr_count("🧊 {count} freeze", "🧊 {count} freezes", streak.freezes) if streak.freezes else None


async def private_result(scene: Scene, run: Run | None = None) -> Post:
    finish, record, guild_id = await _finish(scene, run), scene.record, scene.place.guild_id
    user_id, solved = record.players[0].user_id or 0, finish.run.solved
    zone = await Calendars(scene.db, scene.clock).zone_of_days(user_id, guild_id)
    legend = tr("-# Your pace to the first Hap, the last and Gyul: 🟩 quick, 🟨 steady, ⬜ slow. 🟥 is a wrong call.")
    text = lines(
        # The news is left off a solved run, since it may name a Hap and people share screenshots.
        None if solved else scene.news,
        f"### {headline(finish.run)}",
        _details(finish),
        why_unranked(finish.run),
        tr("🧊 A freeze has kept your streak.") if not solved and finish.standing.streak.length else None,
        _to_paste(finish),
        legend if solved else f"-# {review_waits(finish.day)}",
        f"-# {tr('Game {number}', number=record.id)} · {_what_comes_next(finish.day, zone, scene.clock.now())}",
    )
    share = Button(tr("Share here"), route("share", record.id), ButtonStyle.primary)
    about_the_run = [*([share] if await _is_shareable(scene, finish) else []), review_button(record.id)]
    return Post(text, buttons=[about_the_run, _more_to_play(finish.day, scene.clock.now())])


async def public_result(scene: Scene, name: str) -> Post:
    finish = await _finish(scene, None)
    who = {"name": plain(name), "number": finish.day}
    if not finish.run.solved:
        opening = tr("**{name}** did not solve Daily #{number}.", **who)
    elif finish.millis is None:
        opening = tr("**{name}** solved Daily #{number} · time interrupted", **who)
    else:
        opening = tr("**{name}** solved Daily #{number} in **{time}**", **who, time=stopwatch(finish.millis))
    details = " · ".join(filter(None, [_details(finish), tr("Game {number}", number=scene.record.id)]))
    text = lines(opening, finish.squares, f"-# {details}")
    return Post(text, buttons=[[play_button(finish.day)]], silent=True)


async def _finish(scene: Scene, run: Run | None) -> _Finish:
    record, state = scene.record, run or scene.record.replay()
    if not isinstance(state, Run):
        raise TypeError(state)
    day, millis, user_id = record.day or 0, state.results()[0].millis, record.players[0].user_id or 0
    standing = await scene.db.read(standings.standing, scene.place.guild_id, day, user_id, millis)
    return _Finish(state, day, millis, "".join(_SQUARES[each] for each in squares(state, record.log)), standing)


def _more_to_play(day: int, now: int) -> list[Button]:
    closed = min(day, daily.oldest_open(now)) - 1
    earlier = Button(tr("Try an earlier Daily"), route("pastdaily", closed))
    return [practice_button(), *([earlier] if closed >= 1 else [])]


def _what_comes_next(day: int, zone: tzinfo, now: int) -> str:
    if (today := daily.day_at(now, zone)) > day:
        return tr("A new Daily has started: `/daily` is now #{number}.", number=today)
    return tr("The next Daily comes {when}.", when=stamp(daily.begins(day + 1, zone)))


async def _is_shareable(scene: Scene, finish: _Finish) -> bool:
    guild_id, user_id = scene.place.guild_id, scene.record.players[0].user_id or 0
    if guild_id == NO_SERVER:
        return False
    results = (await scene.db.read(settings_of, guild_id)).results
    if results is ResultsShown.OFF:
        return not await scene.db.read(standings.counts_in, guild_id, finish.day, user_id)
    is_announced = finish.run.ending is Ending.PLAYED_OUT and guild_id == scene.record.place.guild_id
    return results is ResultsShown.SCOREBOARD or not is_announced


def _details(finish: _Finish) -> str:
    standing, streak = finish.standing, finish.standing.streak
    details = [
        penalties(finish.run) if finish.run.mistakes else None,
        tr_count("🔥 Streak: {count} day", "🔥 Streak: {count} days", streak.length) if streak.length else None,
        _freezes(streak),
    ]
    if standing.server_rank and standing.server_solvers > 1:
        details.append(
            tr("#{rank} of {solvers} in this server", rank=standing.server_rank, solvers=standing.server_solvers)
        )
    elif standing.server_rank:
        details.append(tr("First to solve it in this server"))
    if standing.others >= _FEWEST_FOR_A_SHARE and (percent := 100 * standing.beaten // standing.others):
        details.append(tr("Ahead of {percent}% of players everywhere", percent=percent))
    return " · ".join(filter(None, details))


def _to_paste(finish: _Finish) -> str:
    """Returns the result as a code block that people can copy and share."""
    untimed = tr("interrupted") if finish.run.solved else tr("not solved")
    score = untimed if finish.millis is None else stopwatch(finish.millis)
    streak = f" 🔥{finish.standing.streak.length}" if finish.standing.streak.length else ""
    return f"```\nTriad Hunt {daily_name(finish.day)}\n{finish.squares} {score}{streak}\n```"
