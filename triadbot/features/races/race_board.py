"""A race's public message: the rules and each racer's progress while it is open, and then the results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from discord import ButtonStyle

from triadbot.art.lanes import Lane, lanes_picture
from triadbot.chat.board_parts import haps_line, no_result, solutions
from triadbot.chat.examples import what_a_hap_is
from triadbot.chat.post import MOST_CHARACTERS, Attachment, Button, Drawing, Post, notifying, route
from triadbot.chat.presenter import Presenter, Scene
from triadbot.chat.words import badge, deck_line, fitted, lines, plain, span, stamp, stopwatch
from triadbot.features.races import queries
from triadbot.features.races.queries import Racer
from triadbot.game.actions import SECOND, Kind, Outcome
from triadbot.game.formats.races import Race, RaceRules, RaceRun
from triadbot.language import tr, tr_as, tr_count
from triadbot.play.games import Games
from triadbot.spreadsheets import Cell, id_cell, spreadsheet

MOST_LANES = 16
TOP = 10
"""If a race has more than MOST_LANES racers, its message shows only this many of them."""
_MOST_MENTIONED = 20
_ROOM_FOR_A_NOTE = 100


class RacePresenter(Presenter[Race]):
    stays = True

    def __init__(self, games: Games) -> None:
        self._games = games

    async def render(self, scene: Scene, state: Race) -> Post:
        if state.ending and not state.has_results:
            return no_result(race_name(state.rules), scene.record.id, state.ending)
        racers = await scene.db.read(queries.listed_in, scene.record.id)
        if state.ending:
            return _results(scene, state, racers)
        return _open(scene, state, [await self._as_of_now(each) for each in racers])

    async def _as_of_now(self, racer: Racer) -> Racer:
        """Returns the racer with their present progress. The database has a run's progress only once it has ended."""
        run = await self._games.fetch(racer.run_id or 0) if racer.outcome is Outcome.PLAYING else None
        return replace(racer, progress=run.state.progress) if run and isinstance(run.state, RaceRun) else racer


def race_name(rules: RaceRules) -> str:
    return plain(rules.title) or tr("Race")


def name_of(racer: Racer) -> str:
    """Returns a racer's name for a message. A named player who has never played here is known only by their id."""
    player = racer.player
    return plain(player.name) or (f"<@{player.user_id}>" if player.user_id else tr("Someone"))


def in_final_order(racers: Sequence[Racer]) -> list[Racer]:
    """Sorts a closed race's people: ranked racers by rank, then any that an admin removed, then any who never ran."""
    return sorted(racers, key=lambda each: (each.rank is None, each.rank or 0, each.run_id is None))


def standings_file(race: Race, racers: Sequence[Racer]) -> Attachment:
    splits = [f"grid_{number}" for number in range(1, len(race.grids) + 1)]
    columns = ("rank", "user_id", "name", "outcome", "seconds", "grids", "haps", "mistakes", "run", *splits)
    return Attachment("race.csv", spreadsheet(columns, (_row(race, each) for each in in_final_order(racers))))


def _row(race: Race, racer: Racer) -> list[Cell]:
    progress, player = racer.progress, racer.player
    seconds = None if progress.millis is None else progress.millis / SECOND
    splits: list[Cell] = [each / SECOND for each in progress.splits]
    return [
        *(racer.rank, id_cell(player.user_id), player.name, outcome_word(racer), seconds),
        *(len(splits), progress.haps, progress.mistakes, racer.run_id),
        *splits,
        *[None] * (len(race.grids) - len(splits)),
    ]


def outcome_word(racer: Racer) -> str:
    """Returns a racer's outcome as one English word for a spreadsheet, or "absent" if they never started."""
    return racer.outcome.value if racer.outcome else "absent"


def _open(scene: Scene, race: Race, racers: Sequence[Racer]) -> Post:
    rules = race.rules
    started = [each for each in racers if each.run_id and not each.struck]
    if rules.sealed:
        started = [replace(each, progress=replace(each.progress, millis=None)) for each in started]
    started.sort(key=lambda each: (-len(each.progress.splits), each.progress.millis or 0, each.started_at))
    awaited = [each for each in racers if not each.run_id]
    head = lines(f"## 🏁 {race_name(rules)}", *_terms(scene, race))
    foot = lines(_yet_to_start(awaited), tr("-# Game {number}", number=scene.record.id))
    shown = _first_of(started)
    rows = [f"- {name_of(each)} · {_how_far(race, each)}" for each in shown]
    text = lines(head, _listed(rows, len(started), MOST_CHARACTERS - len(head) - len(foot)), foot)
    # Invited players are notified only when the race is posted, and when a scheduled race opens.
    invited = [each.player.user_id or 0 for each in awaited[:_MOST_MENTIONED] if each.notify]
    notify = notifying(*invited) if invited and scene.has(Kind.START, Kind.DEAL) else None
    start = Button(tr_as("button", "Start"), route("race", scene.record.id), ButtonStyle.success)
    return Post(text, [_lanes(race, shown)], [[start]], notify=notify)


def _terms(scene: Scene, race: Race) -> list[str | None]:
    rules = race.rules
    grids = tr_count("{count} grid", "{count} grids", len(race.grids))
    if not race.has_opened:
        when = tr(
            "opens {time} ({when}), for {span}",
            time=stamp(race.opens, "f"),
            when=stamp(race.opens),
            span=span(rules.open_for),
        )
    elif scene.clock.now() < race.closes:
        when = tr("closes {when}", when=stamp(race.closes))
    else:
        when = tr("closes when the last run ends")
    return [
        f"{grids} · {deck_line(race.deck_choice)} · {when}",
        tr(
            "-# Press **Start** when you like: you get a private board and your own clock. The lowest time wins. "
            "A wrong Hap adds {wrong}, and an early Gyul {early}.",
            wrong=span(rules.wrong),
            early=span(rules.early),
        ),
        tr("This race is for holders of {role}.", role=f"<@&{rules.role_id}>") if rules.role_id else None,
        tr("Times are sealed until the close.") if rules.sealed else None,
        what_a_hap_is(),
    ]


def _yet_to_start(awaited: Sequence[Racer]) -> str | None:
    mentions = [f"<@{each.player.user_id}>" for each in awaited[:_MOST_MENTIONED]]
    if rest := len(awaited) - len(mentions):
        mentions.append(tr_count("{count} more", "{count} more", rest))
    return tr("Yet to start: {players}", players=", ".join(mentions)) if awaited else None


def _first_of(racers: Sequence[Racer]) -> Sequence[Racer]:
    return racers if len(racers) <= MOST_LANES else racers[:TOP]


def _listed(rows: Sequence[str], total: int, room: int) -> str:
    """Joins as many rows as fit, and says how many of the `total` are left out."""
    kept = fitted(rows, room - _ROOM_FOR_A_NOTE, "").splitlines()
    rest = total - len(kept)
    return lines(*kept, tr_count("-# And {count} more racer.", "-# And {count} more racers.", rest) if rest else None)


def _how_far(race: Race, racer: Racer) -> str:
    progress = racer.progress
    if progress.millis is not None:
        return f"**{stopwatch(progress.millis)}**"
    if len(progress.splits) == len(race.grids):
        return tr("finished")
    cleared = tr("{cleared} of {total} cleared", cleared=len(progress.splits), total=len(race.grids))
    return cleared if racer.outcome is Outcome.PLAYING else f"{tr('unfinished')} · {cleared}"


def _lanes(race: Race, racers: Sequence[Racer]) -> Drawing:
    """Returns the picture of the race, in which each racer has a bar that shows how many grids they have cleared."""
    lanes = [
        Lane(
            each.player.name,
            each.player.username,
            len(each.progress.splits),
            running=each.outcome is Outcome.PLAYING,
            time="" if each.progress.millis is None else stopwatch(each.progress.millis),
            rank=each.rank,
        )
        for each in racers
    ]
    facts = "; ".join(f"{each.player.name or tr('Someone')}: {_how_far(race, each).strip('*')}" for each in racers)
    alt = tr("Lanes: {racers}", racers=facts) if racers else tr("Lanes: nobody has started")
    return partial(lanes_picture, lanes, len(race.grids), alt)


def _results(scene: Scene, race: Race, racers: Sequence[Racer]) -> Post:
    shown = _first_of(in_final_order(racers))
    head = tr("## 🏁 {name}: results", name=race_name(race.rules))
    foot = lines(
        tr("**Answers**, numbered as in the picture"),
        *(haps_line(number, grid) for number, grid in enumerate(race.grids, 1)),
        tr("-# Game {number}", number=scene.record.id),
    )
    room = MOST_CHARACTERS - len(head) - len(foot)
    rows = [_standing(race, each, racers) + _splits(race, each) for each in shown]
    is_whole = len(shown) == len(racers) and len(lines(*rows)) < room - _ROOM_FOR_A_NOTE
    if len(lines(*rows)) >= room - _ROOM_FOR_A_NOTE:
        rows = [_standing(race, each, racers) for each in shown]
    text = lines(head, _listed(rows, len(racers), room) if racers else tr("Nobody raced."), foot)
    ranked = [each for each in shown if each.rank]
    drawings = [*([_lanes(race, ranked)] if ranked else []), *solutions(race.grids, scene.look)]
    buttons = [[Button(tr_as("button", "My run"), route("race", scene.record.id))]] if ranked else []
    return Post(text, drawings, buttons, attachments=[] if is_whole else [standings_file(race, racers)])


def _standing(race: Race, racer: Racer, racers: Sequence[Racer]) -> str:
    progress = racer.progress
    if not racer.rank:
        return f"- {name_of(racer)} · {tr('struck by an admin') if racer.run_id else tr('did not play')}"
    if progress.millis is None:
        haps = tr_count("{count} Hap", "{count} Haps", progress.haps)
        return f"{badge(racer.rank)} {name_of(racer)} · {_how_far(race, racer)} · {haps}"
    # Two times that differ by less than a tenth of a second are written to the millisecond.
    others = {each.progress.millis for each in racers if each.rank} - {None, progress.millis}
    is_close = any((each or 0) // 100 == progress.millis // 100 for each in others)
    return f"{badge(racer.rank)} {name_of(racer)} · **{stopwatch(progress.millis, exact=is_close)}**"


def _splits(race: Race, racer: Racer) -> str:
    splits = racer.progress.splits if racer.rank and race.grids[1:] else ()
    return f" ({' + '.join(map(stopwatch, splits))})" if splits else ""
