"""The private board of a rush or of a racer's run, and the result that each ends with."""

from __future__ import annotations

from abc import abstractmethod
from typing import TypeVar

from discord import ButtonStyle

from triadbot.card_words import describe_kind
from triadbot.chat import board_parts
from triadbot.chat.ids import Recent
from triadbot.chat.post import Button, Post, route
from triadbot.chat.presenter import Presenter, Scene
from triadbot.chat.words import deck_line, format_name, lines, plain, span, stamp, stopwatch
from triadbot.features.races import queries
from triadbot.game.actions import Ending, Entry, Verdict, missed_haps
from triadbot.game.coach import HapKind, form_by_kind
from triadbot.game.daily import begins, day_at, week_of
from triadbot.game.formats.races import Race, RaceRun, Rush, Series
from triadbot.language import tr, tr_as, tr_count
from triadbot.play.games import Games
from triadbot.play.settings import Calendars
from triadbot.store.records import NO_SERVER

S = TypeVar("S", bound=Series)

_GAPS_REMEMBERED = 4096


class _SeriesPresenter(Presenter[S]):
    penalty_sign: str

    @abstractmethod
    async def heading(self, scene: Scene, state: S) -> str: ...

    @abstractmethod
    async def result(self, scene: Scene, state: S) -> Post: ...

    def line(self, scene: Scene, state: S, entry: Entry) -> str | None:
        # A call on an earlier grid is not shown, since its card numbers would mislead on the present grid.
        if entry not in state.leg.calls or state.is_complete:
            return None
        cost = f" · {self.penalty_sign}{span(state.rules.penalty(entry.action.kind))}"
        verdict = board_parts.verdict_line(scene, entry, state.leg.grid)
        return verdict if entry.verdict is Verdict.RIGHT else f"{verdict}{cost}"

    async def render(self, scene: Scene, state: S) -> Post:
        if state.ending:
            return await self.result(scene, state)
        game_id, leg = scene.record.id, state.leg
        text = lines(
            await self.heading(scene, state),
            scene.news,
            board_parts.found_so_far(leg.found),
            None if leg.calls or state.cleared else board_parts.how_to_call(scene),
        )
        keys = board_parts.keypad(game_id, state.deck, state.deals, down=board_parts.own_keys(scene))
        return Post(
            text,
            [board_parts.InPlay(leg.grid, scene.look)],
            [*keys, [board_parts.gyul_button(game_id, state.deals)]],
            upcoming=[board_parts.InPlay(grid, scene.look) for grid in state.coming[:1]],
        )


def _time_up(scene: Scene, state: Series) -> str:
    """Writes when the run's time will be up. If the grid has not been shown yet, its clock is taken to start now."""
    return stamp((state.leg.since if state.leg.shown else scene.clock.now()) + state.left)


def _mistakes(state: Series) -> str:
    return tr_count("{count} mistake", "{count} mistakes", state.mistakes)


class RushPresenter(_SeriesPresenter[Rush]):
    penalty_sign = "−"

    def __init__(self, calendars: Calendars) -> None:
        self._calendars = calendars

    async def heading(self, scene: Scene, state: Rush) -> str:
        title = f"**{scene.name(0)} · {format_name(scene.record.format)}**"
        return lines(
            f"{title} · {tr('ends {when}', when=_time_up(scene, state))}",
            f"{tr('Score **{score}**', score=state.score)} · {_pace(state)}",
            tr("I was offline, so your clock stood still. This rush is unranked.") if state.interrupted else None,
            tr("✅ **Gyul!** Here is grid {number}.", number=len(state.cleared) + 1)
            if state.cleared and not state.leg.calls
            else None,
        )

    async def result(self, scene: Scene, state: Rush) -> Post:
        record, kind = scene.record, _costliest(state)
        facts = [
            tr_count("{count} grid cleared", "{count} grids cleared", len(state.cleared)),
            tr_count("{count} Hap", "{count} Haps", state.haps),
            _mistakes(state),
            deck_line(state.deck_choice),
        ]
        text = lines(
            scene.news,
            tr_count("### ⏱️ Rush over: {count} point", "### ⏱️ Rush over: {count} points", state.score),
            " · ".join(facts),
            _against_the_best(state),
            await self._this_week(scene, state),
            tr("The kind of Hap that cost you most: {kind}.", kind=describe_kind(kind)),
            tr("-# Game {number}", number=record.id),
        )
        buttons = [
            Button(tr_as("button", "Again"), route("rush", state.deck_choice), ButtonStyle.primary),
            Button(tr_as("button", "Drill"), route("drill", state.deck_choice, ",".join(kind.differing))),
            board_parts.review_button(record.id),
        ]
        picture = board_parts.answers(scene, state.leg.grid, state.leg.found, None, tr("Answers"))
        return Post(text, [picture], [buttons])

    async def _this_week(self, scene: Scene, rush: Rush) -> str | None:
        guild_id, user_id = scene.record.place.guild_id, scene.record.players[0].user_id or 0
        zone = await self._calendars.zone_of_days(user_id, guild_id)
        days = week_of(day_at(scene.clock.now(), zone))
        week = range(begins(days.start, zone), begins(days.stop, zone))
        if guild_id == NO_SERVER:
            best = await scene.db.read(queries.own_best_rush, user_id, rush.deck, week.start)
            return tr("Your best this week: **{score}**", score=best.score) if best else None
        if not (standing := await scene.db.read(queries.rush_standing, guild_id, user_id, rush.deck, week)):
            return None
        rank, total, score = standing
        return tr("This week here: **#{rank}** of {total}, with {score}", rank=rank, total=total, score=score)


def _pace(rush: Rush) -> str:
    """Compares the score so far with the player's best rush. If they have none, it explains the scoring instead."""
    rules = rush.rules
    if rules.best is None:
        return tr("Hap +{hap}, Gyul +{gyul}, a mistake −{time}", hap=rules.hap, gyul=rules.gyul, time=span(rules.wrong))
    lead, best = rush.score - rules.best_after(rush.used_by_last_call), rules.best_after(rules.limit)
    if lead > 0:
        return tr("▲ {points} ahead of the pace of your best ({best})", points=lead, best=best)
    if lead < 0:
        return tr("▼ {points} behind the pace of your best ({best})", points=-lead, best=best)
    return tr("on the pace of your best ({best})", best=best)


def _against_the_best(rush: Rush) -> str | None:
    best = rush.rules.best_after(rush.rules.limit)
    if rush.interrupted:
        return tr("This run is unranked: I was offline for a part of it.")
    if rush.results()[0].ranked and rush.score > best:
        return tr("🏅 **New personal best!**")
    return tr("Personal best: {score}", score=best) if best else None


def _costliest(rush: Rush) -> HapKind:
    """Returns the kind of Hap that the player spent most time looking for.

    If no search was timed, it returns the kind of a Hap on the last grid, and prefers a Hap that they missed.
    """
    forms = form_by_kind((story, 0) for story in rush.stories([], 0))
    timed = {kind: sum(form.searches) for kind, form in forms.items() if form.searches}
    grid = rush.leg.grid
    left = missed_haps(grid, rush.leg.found) or grid.haps
    return max(timed, key=timed.__getitem__, default=HapKind.of(grid, left[0]))


class RaceRunPresenter(_SeriesPresenter[RaceRun]):
    penalty_sign = "+"

    def __init__(self, games: Games) -> None:
        self._games = games
        self._gaps: Recent[tuple[int, int], str] = Recent(_GAPS_REMEMBERED)
        """Caches the result of `_gap` by run id and grids cleared, so that a key press does not read the database."""

    async def heading(self, scene: Scene, state: RaceRun) -> str:
        cleared, grids = len(state.cleared), len(state.legs) + len(state.coming)
        if cleared and (scene.record.id, cleared) not in self._gaps:
            self._gaps[scene.record.id, cleared] = await self._gap(scene, state)
        heading = [
            f"**{scene.name(0)} · {format_name(scene.record.format)}**",
            tr("Grid {number} of {total}", number=cleared + 1, total=grids),
            tr("time is up {when}", when=_time_up(scene, state)),
            tr("Penalties: +{time}", time=span(state.penalties)) if state.penalties else None,
        ]

        return lines(
            " · ".join(filter(None, heading)),
            _last_split(state, self._gaps[scene.record.id, cleared]) if cleared else None,
            tr("I was offline, so this grid starts again, with its cards in new places.") if state.stopped else None,
        )

    async def result(self, scene: Scene, state: RaceRun) -> Post:
        record, progress, race = scene.record, state.progress, await self._race(state)
        foot = tr("-# Game {number} · your run in race {race}", number=record.id, race=state.rules.race_id)
        if state.ending is Ending.VOID:
            return Post(lines(tr("This race has been called off, so your run has no result."), foot))
        if progress.millis is None:
            cleared = tr_count("{count} grid cleared", "{count} grids cleared", len(state.cleared))
            headline = f"### {tr('Your run has ended unfinished')} · {cleared}"
        else:
            headline = tr("### ✅ Gyul! Finished in {time}", time=stopwatch(progress.millis))
        user_id = record.players[0].user_id
        own = await scene.db.read(queries.racers_of, state.rules.race_id, user_id) if race and race.ending else []
        text = lines(
            headline,
            " · ".join(filter(None, [" + ".join(map(stopwatch, progress.splits)), _mistakes(state)])),
            await self._gap(scene, state) if state.is_complete else None,
            tr("Your rank: **#{rank}**", rank=own[0].rank)
            if own and own[0].rank
            else tr("-# The standings and the answers are on the race's message once it has closed."),
            foot,
        )
        return Post(text, buttons=[[board_parts.review_button(record.id)]])

    async def _race(self, run: RaceRun) -> Race | None:
        game = await self._games.fetch(run.rules.race_id)
        return game.state if game and isinstance(game.state, Race) else None

    async def _gap(self, scene: Scene, run: RaceRun) -> str:
        """Returns a line such as "▼ 4.2 s behind Ann", which compares a run with the leader's on the grids cleared.

        If nobody else has finished, or the race keeps its times secret until the close, it compares with the AI.
        """
        if not (race := await self._race(run)):
            return ""
        is_sealed = race.rules.sealed and not race.has_results
        leader = None if is_sealed else await scene.db.read(queries.leader, run.rules.race_id, scene.record.id)
        name, splits = (plain(leader[0]), leader[1]) if leader else (tr("AI (normal)"), race.rules.ai_splits)
        gap = sum(run.progress.splits) - sum(splits[: len(run.cleared)])
        if gap > 0:
            return tr("▼ {time} behind {name}", time=stopwatch(gap), name=name)
        return (
            tr("▲ {time} ahead of {name}", time=stopwatch(-gap), name=name)
            if gap
            else tr("level with {name}", name=name)
        )


def _last_split(run: RaceRun, gap: str) -> str:
    time = stopwatch(run.cleared[-1].millis)
    return f"{tr('✅ **Gyul!** Grid {number} took {time}', number=len(run.cleared), time=time)} · {gap}"
