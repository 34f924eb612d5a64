"""What the scenes of all formats are built from: names, verdicts, the grid, the keypad and the answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from discord import ButtonStyle

from triadbot.art import Picture, Row, Tone, grid_picture, trios_picture
from triadbot.art.picture import shorten
from triadbot.game.actions import Entry, Find, Kind, Verdict, missed_haps
from triadbot.game.formats.state import Rules, ScoredRules
from triadbot.game.formats.turns import AI_SEAT, TurnRules
from triadbot.game.grid import Grid, write_trio
from triadbot.store.records import Player, Record
from triadbot.ui.outbound.post import Button, Drawing, route
from triadbot.ui.words import fitted, plain, signed, span

_ROOM_FOR_VERDICTS = 1300
# With more calls than this in one message, there is room for their verdicts but not for the reasons.
_MOST_EXPLAINED = 8


@dataclass(frozen=True, slots=True)
class Scene:
    """All that a scene needs besides the state."""

    record: Record
    entries: Sequence[Entry]
    closes: int | None
    marks: bool
    typing: bool
    """Whether the bot can read what is typed there."""
    referee: str = "A referee"

    def name(self, seat: int | None) -> str:
        return plain(self.raw_name(seat))

    def raw_name(self, seat: int | None) -> str:
        return seat_name(self.record.rules, self.record.players, seat or 0)

    def has(self, *kinds: Kind) -> bool:
        return any(entry.action.kind in kinds for entry in self.entries)


def seat_name(rules: Rules, players: Sequence[Player], seat: int) -> str:
    """As the person writes it, so it needs escaping for a message."""
    if isinstance(rules, TurnRules) and rules.level and seat == AI_SEAT:
        return f"AI ({rules.level})"
    return players[seat].name or "Someone"


@dataclass(frozen=True, slots=True)
class InPlay:
    """The drawing of a grid in play. Equal ones are drawn once."""

    grid: Grid
    marks: bool
    title: str | None = None

    def __call__(self) -> Picture:
        # A title tells a puzzle's grids apart, but the alt text of a grid in play is its cards alone.
        return replace(grid_picture(self.grid, marks=self.marks, caption=self.title), alt="; ".join(self.grid.lines()))


def keypad(game_id: int, grid: Grid, deal: int = 0, pressed: Collection[int] = ()) -> list[list[Button]]:
    """The numbers, laid out like the grid."""
    styles = {False: ButtonStyle.secondary, True: ButtonStyle.primary}
    keys = [
        Button(str(number), route("key", game_id, deal, number), styles[number in pressed])
        for number in range(1, len(grid.cards) + 1)
    ]
    return [keys[start : start + grid.deck.columns] for start in range(0, len(keys), grid.deck.columns)]


def gyul_button(game_id: int, deal: int = 0) -> Button:
    return Button("Gyul", route("call", game_id, deal, "gyul"), ButtonStyle.success)


def marks_button(game_id: int) -> Button:
    return Button("Colour-blind", route("marks", game_id))


def review_button(game_id: int) -> Button:
    return Button("Review", route("review", game_id))


def how_to_call(scene: Scene) -> str:
    typed = "Type `hap 1 5 9`" if scene.typing else "Use `/hap`"
    return f"-# {typed} or press three numbers. Call Gyul when no Hap is left."


def verdict_line(scene: Scene, entry: Entry, grid: Grid) -> str | None:
    """A Hap or a Gyul, and what was wrong with it."""
    if entry.action.kind is Kind.GYUL:
        return "✅ **Gyul!**" if entry.verdict is Verdict.RIGHT else "❌ **Gyul** came too soon"
    if entry.action.kind is not Kind.HAP:
        return None
    (trio,) = entry.action.trios
    called = f"**{write_trio(trio)}**"
    match entry.verdict:
        case Verdict.RIGHT:
            return f"✅ {called} is a Hap"
        case Verdict.REPEATED:
            return f"❌ {called} was already found"
        case Verdict.BEATEN:
            return f"💨 {called} was taken a moment ago"
    why = f" ({'; '.join(map(str, grid.spoilers(trio)))})" if len(scene.entries) <= _MOST_EXPLAINED else ""
    return f"❌ {called} is not a Hap{why}"


def scored_line(scene: Scene, entry: Entry, grid: Grid, rules: ScoredRules) -> str | None:
    line, gain = verdict_line(scene, entry, grid), rules.points(entry.action.kind, entry.verdict)
    return line and f"{line} · {scene.name(entry.action.seat)} {signed(gain) if gain else 'loses nothing'}"


def news_lines(scene: Scene, line_of: Callable[[Entry], str | None]) -> str:
    told = [line for entry in scene.entries if (line := line_of(entry))]
    return fitted(told, _ROOM_FOR_VERDICTS, "-# {} more calls were judged, and are in the score.")


def found_rows(grid: Grid, found: Sequence[Find], since: int | None, name: Callable[[int], str] | None) -> list[Row]:
    """Every Hap of a grid: those found, by whom and after how long, and then those missed."""
    rows = []
    for find in found:
        note = [shorten(name(find.seat), 14) if name else "", "" if since is None else span(find.at - since)]
        rows.append(Row(find.hap, " · ".join(filter(None, note)), Tone.GOOD))
    return rows + [Row(hap, "missed", Tone.MISSED) for hap in missed_haps(grid, found)]


def answers(
    grid: Grid, found: Sequence[Find], since: int, title: str, marks: bool, name: Callable[[int], str] | None = None
) -> Drawing:
    return partial(trios_picture, grid, found_rows(grid, found, since, name), title=title, marks=marks)


def solution(grid: Grid, title: str, marks: bool = False) -> Drawing:
    """Every Hap of a grid, with no word of who found it."""
    return partial(trios_picture, grid, [Row(hap) for hap in grid.haps], title=title, marks=marks)
