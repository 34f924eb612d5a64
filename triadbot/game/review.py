"""A finished game as one player lived it, grid by grid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from triadbot.game.actions import Entry, Find, Kind, Verdict, missed_haps
from triadbot.game.grid import Grid, Trio


@dataclass(frozen=True, slots=True)
class Story:
    """What happened on one grid. `found` is everyone's, and the rest is the player's own."""

    grid: Grid
    since: int | None
    """When the grid was shown, if the time since then says anything."""
    found: tuple[Find, ...]
    overlooked: tuple[Trio, ...]
    """Haps that the player had the chance to find, and nobody did."""
    wrong: tuple[Trio, ...]
    repeated: tuple[Trio, ...] = ()
    early_gyuls: int = 0
    time_outs: int = 0
    hints: int = 0
    listed: bool = False
    """Whether Haps were given as a whole list, and not one by one as they were seen."""
    is_round: bool = False
    hap_keeps_turn: bool = False

    def searches(self, seat: int) -> Iterator[tuple[Trio, int | None]]:
        """Each Hap that the player found, and how long after the one before it."""
        last = self.since
        for find in self.found:
            if find.seat == seat:
                yield find.hap, None if self.listed or last is None else max(0, find.at - last)
            last = None if self.since is None else find.at


def deals(log: Sequence[Entry]) -> list[list[Entry]]:
    """A match's log, cut at each deal. Rounds that a referee took back are there too."""
    cut: list[list[Entry]] = [[]]
    for entry in log:
        if entry.action.kind is Kind.DEAL:
            cut.append([])
        cut[-1].append(entry)
    return cut[1:]


def story_of_calls(
    grid: Grid, since: int | None, found: tuple[Find, ...], own: Sequence[Entry], *, over: bool
) -> Story:
    """From a player's own entries on a grid. It is `over` unless it was left with no end."""

    def called(verdict: Verdict) -> tuple[Trio, ...]:
        return tuple(trio for entry in own if entry.verdict is verdict for trio in entry.action.trios)

    return Story(
        grid,
        since,
        found,
        overlooked=missed_haps(grid, found) if over else (),
        wrong=called(Verdict.WRONG),
        repeated=called(Verdict.REPEATED),
        early_gyuls=sum(entry.action.kind is Kind.GYUL and entry.verdict is Verdict.WRONG for entry in own),
        time_outs=sum(entry.action.kind is Kind.TIMEOUT for entry in own),
        hints=sum(entry.action.kind is Kind.HINT for entry in own),
    )
