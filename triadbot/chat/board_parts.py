"""Holds the pieces that presenters build boards from: verdicts, the grid, the keypad and the answers."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from discord import ButtonStyle

from triadbot.art.grids import grid_picture
from triadbot.art.picture import Picture
from triadbot.art.text import drawn_names
from triadbot.art.trios import Row, trios_picture
from triadbot.art.verdicts import Tone
from triadbot.card_words import why_not
from triadbot.chat.post import Button, Drawing, Post, route
from triadbot.chat.presenter import Scene
from triadbot.chat.words import lines, plain, seat_name, signed, span, write_trios
from triadbot.game.actions import Ending, Entry, Find, Kind, Verdict, missed_haps
from triadbot.game.cards import PLAIN, Deck, Look
from triadbot.game.designs import Design
from triadbot.game.formats.state import ScoredRules
from triadbot.game.grid import Grid, write_trio
from triadbot.language import tr, tr_as
from triadbot.store.records import Record

# With more calls than this in one message, their verdicts come without the reasons.
_MOST_EXPLAINED = 8


@dataclass(frozen=True, slots=True)
class InPlay:
    """Draws a grid's cards for a board when it is called.

    Equal instances give the same picture, so a board can compare them and skip drawing again.
    """

    grid: Grid
    look: Look
    label: str = ""

    def __call__(self) -> Picture:
        return grid_picture(self.grid, look=self.look, label=self.label)


def keypad(game_id: int, deck: Deck, deal: int = 0, down: Collection[int] = ()) -> Sequence[Sequence[Button]]:
    """Returns the number buttons, laid out like the grid.

    The numbers in `down` are shown as pressed. `deal` is how many times the game has dealt, so that a press on an
    earlier grid's keypad can be recognised.
    """
    keys = [
        Button(str(n), route("key", game_id, deal, n), ButtonStyle.primary if n in down else ButtonStyle.secondary)
        for n in range(1, deck.grid_size + 1)
    ]
    return [keys[start : start + deck.columns] for start in range(0, len(keys), deck.columns)]


def own_keys(scene: Scene) -> frozenset[int]:
    """Returns the numbers pressed so far toward a call, in a game where only one person at a time may press."""
    return next((keys.numbers for keys in scene.keys if keys.numbers), frozenset())


def key_count(down: int) -> str:
    """Returns a line that shows how many keys a player has pressed, without giving the numbers away."""
    return tr("{dots} {down} of 3 keys", dots="●" * down + "○" * (3 - down), down=down)


def gyul_button(game_id: int, deal: int = 0) -> Button:
    return Button(tr("Gyul"), route("call", game_id, deal, "gyul"), ButtonStyle.success)


def marks_button(game_id: int) -> Button:
    return Button(tr("Colour-blind"), route("marks", game_id))


def review_button(game_id: int) -> Button:
    return Button(tr_as("button", "Review"), route("review", game_id))


def how_to_call(scene: Scene) -> str:
    if scene.place.without_bot:
        return tr("-# Press three numbers to call a Hap. Call Gyul when no Hap is left.")
    # What is typed in a server shows until it is removed, which would give a private grid away.
    is_secret = scene.record.is_secret_in(scene.place)
    if scene.typing and not is_secret:
        return tr("-# Type `hap 1 5 9` or press three numbers. Call Gyul when no Hap is left.")
    keys = tr("-# Press three numbers or use `/hap`. Call Gyul when no Hap is left.")
    return lines(keys, f"-# {typed_calls_do_not_count()}" if is_secret and not scene.typing else None)


def typed_calls_do_not_count() -> str:
    return tr("Typed calls don't count here, since I can't remove them. Use the keypad or `/hap`.")


def found_so_far(found: Sequence[Find]) -> str:
    return tr("Found: {haps}", haps=write_trios(find.hap for find in found)) if found else tr("Found: none yet")


def missed_line(grid: Grid, found: Sequence[Find]) -> str | None:
    missed = missed_haps(grid, found)
    return tr("Missed: {haps}", haps=write_trios(missed)) if missed else None


def escaped(design: Design | None) -> Design | None:
    """Returns a copy of the design with its names escaped for a message. Use the original for drawing cards."""
    return design and replace(
        design,
        shapes=tuple(replace(each, name=plain(each.name)) for each in design.shapes),
        colours=tuple(replace(each, name=plain(each.name)) for each in design.colours),
        backgrounds=tuple(replace(each, name=plain(each.name)) for each in design.backgrounds),
    )


def verdict_line(scene: Scene, entry: Entry, grid: Grid) -> str | None:
    """Words the verdict on a Hap or a Gyul, with the reason if it was wrong. Other actions give None."""
    if entry.action.kind is Kind.GYUL:
        return tr("✅ **Gyul!**") if entry.verdict is Verdict.RIGHT else tr("❌ **Gyul** came too soon")
    if entry.action.kind is not Kind.HAP:
        return None
    (trio,) = entry.action.trios
    cards = write_trio(trio)
    match entry.verdict:
        case Verdict.RIGHT:
            return tr("✅ **{cards}** is a Hap", cards=cards)
        case Verdict.REPEATED:
            return tr("❌ **{cards}** was already found", cards=cards)
        case Verdict.BEATEN:
            return tr("💨 **{cards}** was taken a moment ago", cards=cards)
    why = f" ({why_not(grid, trio, escaped(scene.look.design))})" if len(scene.entries) <= _MOST_EXPLAINED else ""
    return tr("❌ **{cards}** is not a Hap", cards=cards) + why


def scored_line(scene: Scene, entry: Entry, grid: Grid, rules: ScoredRules) -> str | None:
    line, seat = verdict_line(scene, entry, grid), entry.action.seat
    if not line or seat is None or scene.record.players[seat].left_out:
        return line
    gain = rules.points(entry.action.kind, entry.verdict)
    if not gain and entry.verdict is not Verdict.RIGHT:
        return f"{line} · {tr('{name} loses nothing', name=scene.name(seat))}"
    return f"{line} · {scene.name(seat)} {signed(gain)}"


def found_rows(record: Record, grid: Grid, found: Sequence[Find], since: int | None) -> list[Row]:
    """Returns the rows of the picture that shows a grid's answers: first the Haps found, then the Haps missed.

    A found Hap's row names its finder, unless they played alone. It shows the time taken if `since`, the starting
    time, is given.
    """
    rows, names = [], _finders(record, found)
    for find in found:
        finder, millis = names.get(find.seat, ""), None if since is None else find.at - since
        note = " · ".join(filter(None, [finder, "" if millis is None else span(millis)]))
        rows.append(Row(find.hap, note, Tone.GOOD, name=finder, millis=millis))
    return rows + [Row(hap, tr("missed"), Tone.MISSED) for hap in missed_haps(grid, found)]


def _finders(record: Record, found: Sequence[Find]) -> dict[int, str]:
    """Returns by seat the players' names to show in the picture of a grid's answers, in a form that can be drawn."""
    seats = record.format.audience.seats_to_name(find.seat for find in found)
    seats = [seat for seat in seats if not record.players[seat].left_out]
    people = [(seat_name(record.rules, record.players, seat), record.players[seat].username) for seat in seats]
    return dict(zip(seats, drawn_names(people), strict=True))


def answers(scene: Scene, grid: Grid, found: Sequence[Find], since: int | None, title: str) -> Drawing:
    return partial(trios_picture, grid, found_rows(scene.record, grid, found, since), title=title, look=scene.look)


def solution(grid: Grid, title: str, look: Look = PLAIN, label: str = "") -> Drawing:
    """Returns a drawing of every Hap of a grid, without who found it."""
    return partial(trios_picture, grid, [Row(hap) for hap in grid.haps], title=title, look=look, label=label)


def solutions(grids: Sequence[Grid], look: Look) -> list[Drawing]:
    """Returns a drawing of the Haps of each of a puzzle's or a race's numbered grids."""
    return [
        solution(grid, tr("Answers to grid {number}", number=number), look, str(number))
        for number, grid in enumerate(grids, 1)
    ]


def haps_line(number: int, grid: Grid) -> str:
    if not grid.haps:
        return tr("Grid {number}: no Haps", number=number)
    return tr("Grid {number}: {haps}", number=number, haps=write_trios(grid.haps))


def no_result(name: str, game_id: int, ending: Ending) -> Post:
    """Returns the message of a puzzle or race that has no result. It shows no Hap, so a host can reuse the grids."""
    if ending is Ending.VOID:
        return Post(tr("A host has voided **{name}**, game {number}. It has no result.", name=name, number=game_id))
    return Post(tr("**{name}**, game {number}, could not go on. It has no result.", name=name, number=game_id))
