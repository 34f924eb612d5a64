"""A finished game as one player lived it, grid by grid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from triadbot.game.actions import Ending, Entry, Find, Kind, Verdict, missed_haps
from triadbot.game.formats import State
from triadbot.game.formats.deathmatch import DeathMatch
from triadbot.game.formats.match import Match, Round
from triadbot.game.formats.puzzle import Puzzle
from triadbot.game.grid import Grid, Trio


@dataclass(frozen=True, slots=True)
class Story:
    """What happened on one grid. `found` is everyone's, and the rest is the player's own."""

    grid: Grid
    since: int
    found: tuple[Find, ...]
    overlooked: tuple[Trio, ...]
    """Haps that the player had the chance to find, and nobody did."""
    wrong: tuple[Trio, ...]
    repeated: tuple[Trio, ...] = ()
    early_gyuls: int = 0
    time_outs: int = 0
    timed: bool = True
    """Whether Haps were called one by one, as they were seen."""

    def searches(self, seat: int) -> Iterator[tuple[Trio, int | None]]:
        """Each Hap that the player found, and how long after the one before it."""
        last = self.since
        for find in self.found:
            if find.seat == seat:
                yield find.hap, max(0, find.at - last) if self.timed else None
            last = find.at


def deals(log: Sequence[Entry]) -> list[list[Entry]]:
    """A match's log, cut at each deal. Rounds that a referee took back are there too."""
    cut: list[list[Entry]] = [[]]
    for entry in log:
        if entry.action.kind is Kind.DEAL:
            cut.append([])
        cut[-1].append(entry)
    return cut[1:]


def stories(state: State, log: Sequence[Entry], seat: int) -> list[Story]:
    if isinstance(state, Puzzle):
        return [_puzzle_story(state, number, seat) for number in range(1, len(state.grids) + 1)]
    if isinstance(state, Match):
        entries = {(each[0].action.at, each[0].action.grids[0]): each for each in deals(log)}
        tell = _list_story if isinstance(state, DeathMatch) else _round_story
        return [tell(each, entries[each.dealt_at, each.grid], seat) for each in state.rounds]
    over = state.ending in (Ending.PLAYED_OUT, Ending.RESIGNED)
    return [_round_story(Round(state.grid, state.shown_at, state.found, over=over), log, seat)]


def _round_story(round_: Round, entries: Sequence[Entry], seat: int) -> Story:
    own = [entry for entry in entries if entry.action.seat == seat]

    def called(verdict: Verdict) -> tuple[Trio, ...]:
        return tuple(trio for entry in own if entry.verdict is verdict for trio in entry.action.trios)

    return Story(
        round_.grid,
        round_.dealt_at,
        round_.found,
        overlooked=round_.missed if round_.over else (),
        wrong=called(Verdict.WRONG),
        repeated=called(Verdict.REPEATED),
        early_gyuls=sum(entry.action.kind is Kind.GYUL and entry.verdict is Verdict.WRONG for entry in own),
        time_outs=sum(entry.action.kind is Kind.TIMEOUT for entry in own),
    )


def _list_story(round_: Round, entries: Sequence[Entry], seat: int) -> Story:
    own = [entry for entry in entries if entry.action.seat == seat]
    lists = [entry.action.trios for entry in own if entry.verdict in (Verdict.RIGHT, Verdict.WRONG)]
    haps = round_.grid.haps
    return Story(
        round_.grid,
        round_.dealt_at,
        round_.found,
        overlooked=tuple(hap for hap in haps if lists and hap not in lists[0]),
        wrong=tuple(dict.fromkeys(trio for each in lists for trio in each if trio not in haps)),
        time_outs=sum(entry.action.kind is Kind.TIMEOUT for entry in own),
        timed=False,
    )


def _puzzle_story(puzzle: Puzzle, number: int, seat: int) -> Story:
    grid, answered = puzzle.grids[number - 1], puzzle.answered(seat, number)
    found = tuple(Find(trio, seat, puzzle.answers[seat, number].at) for trio in answered if trio in grid.haps)
    wrong = tuple(trio for trio in answered if trio not in grid.haps)
    return Story(grid, puzzle.shown_at, found, missed_haps(grid, found) if answered else (), wrong, timed=False)
