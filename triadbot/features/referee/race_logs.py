"""What only a referee sees of a race: who has entered it, and its log.

Until the race closes, they see no grids, calls or finishing times, since a referee may still enter.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from triadbot.card_words import card_lines
from triadbot.chat.board_parts import haps_line, solutions
from triadbot.chat.post import Post
from triadbot.chat.words import lines, stamp
from triadbot.features.races.queries import Racer
from triadbot.features.races.race_board import in_final_order, name_of, race_name, standings_file
from triadbot.features.referee.logs import entries_post, log_file, log_lines, log_time
from triadbot.game.actions import CALLS, Kind, Outcome
from triadbot.game.cards import Look
from triadbot.game.designs import Design
from triadbot.game.formats.races import Race, RaceRun
from triadbot.game.grid import Grid
from triadbot.language import tr, tr_count
from triadbot.spreadsheets import id_cell, time_cell
from triadbot.store.records import Record


def race_entries(record: Record, race: Race, racers: Sequence[Racer]) -> Post:
    racers = sorted(racers, key=lambda each: (not each.run_id, each.started_at))
    head = f"**{race_name(race.rules)}** · {tr('Game {number}', number=record.id)}"
    started = sum(each.run_id is not None for each in racers)
    total = tr_count("{count} person has started.", "{count} people have started.", started)
    listed = [f"- {name_of(each)} · {_entry(each)}" for each in racers]
    rows = [
        (id_cell(each.player.user_id), each.player.name, time_cell(each.started_at), each.run_id, int(each.interrupted))
        for each in racers
    ]
    return entries_post(lines(head, total), listed, ("user_id", "name", "started_at", "run", "interrupted"), rows)


def _entry(racer: Racer) -> str:
    if not racer.started_at:
        return tr("has not started")
    return " · ".join([stamp(racer.started_at, "f"), *_notes(racer)])


def _notes(racer: Racer) -> list[str]:
    notes = [
        tr("Game {number}", number=racer.run_id) if racer.run_id else tr("did not play"),
        tr("in play") if racer.outcome is Outcome.PLAYING else None,
        tr("interrupted") if racer.interrupted else None,
        tr("struck by an admin") if racer.struck else None,
    ]
    return list(filter(None, notes))


def race_log(
    record: Record, race: Race, racers: Sequence[Racer], runs: Sequence[Record], referees: Mapping[int, str]
) -> Post:
    """Returns a race's log as a text file. `runs` holds the racers' own games, or nothing until there are results."""
    by_id = {run.id: run for run in runs}
    text = [tr("Race, game {number}. Times are Discord's, in UTC.", number=record.id), race.rules.title]
    text += log_lines(record, record.lines, None, referees)
    for number, grid in enumerate(race.grids if race.has_results else (), 1):
        text += ["", *_grid(number, grid, record.design)]
    for racer in in_final_order(racers):
        name = " ".join(racer.player.name.split()) or str(racer.player.user_id or tr("Someone"))
        started = [log_time(racer.started_at)] if racer.started_at else []
        text += ["", " · ".join([f"{racer.rank}. {name}" if racer.rank else name, *started, *_notes(racer)])]
        if run := by_id.get(racer.run_id or 0):
            text += _run(run)
    log = log_file(f"race-{record.id}", text)
    if not race.has_results:
        said = tr("The log of game {number}. It has no results, so the log holds no grids or times.", number=record.id)
        return Post(said, attachments=[log])
    said = tr("The log of game {number}, with each racer's own grids and timed calls.", number=record.id)
    pictures = solutions(race.grids, Look(design=record.design))
    return Post(said, pictures, attachments=[log, standings_file(race, racers)])


def _grid(number: int, grid: Grid, design: Design | None) -> list[str]:
    return [haps_line(number, grid), "; ".join(card_lines(grid, design))]


def _run(run: Record) -> list[str]:
    """Lists a racer's calls. Each grid is written out as that racer saw it, above the calls that were made on it."""
    state: RaceRun = run.format.begin(run.rules, run.lines[0].entry.action)
    text = []
    for line in run.lines[1:]:
        action = line.entry.action
        if action.kind is Kind.SHOWN:
            text += _grid(len(state.legs), state.leg.grid, run.design)
        text += log_lines(run, [line], state.leg.since if action.kind in CALLS else None, {})
        state = state.apply(action).state
    return text
