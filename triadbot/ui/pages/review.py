"""A player's review of a finished game, one grid to a page."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from triadbot.art import Row, Tone, trios_picture
from triadbot.game.actions import missed_haps
from triadbot.game.coach import tip
from triadbot.game.grid import write_trio
from triadbot.game.review import Story
from triadbot.store.records import Record
from triadbot.ui.formats.common import found_rows, seat_name
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import count, fitted, lines, write_trios

_MOST_WRONG_DRAWN = 6


def review_scene(record: Record, seat: int, stories: Sequence[Story], page: int, marks: bool) -> Post:
    page = min(page, len(stories))
    story = stories[page - 1]
    unit = "Round" if story.is_round else "Grid"
    grid, wrong = story.grid, list(dict.fromkeys(story.wrong))
    where = f"{unit} {page} of {len(stories)}" if len(stories) > 1 else ""

    def name(finder: int) -> str:
        return "You" if finder == seat else seat_name(record.rules, record.players, finder)

    rows = found_rows(grid, story.found, story.since, name)
    rows += [
        Row(each, "not a Hap", Tone.BAD, tuple(map(str, grid.spoilers(each)))) for each in wrong[:_MOST_WRONG_DRAWN]
    ]
    faults = [f"❌ {write_trio(each)} ({'; '.join(map(str, grid.spoilers(each)))})" for each in wrong]
    missed = missed_haps(grid, story.found)
    text = lines(
        " · ".join(filter(None, [f"**Review: {format_name(record.format)}**", where])),
        f"You found {sum(find.seat == seat for find in story.found)} of {count(len(grid.haps), 'Hap')}.",
        f"Missed: {write_trios(missed)}" if missed else None,
        f"Left off your first list: {write_trios(story.overlooked)}"
        if story.listed and story.is_round and story.overlooked
        else None,
        fitted(faults, 900, "❌ And {} more."),
        f"❌ Already found: {write_trios(dict.fromkeys(story.repeated))}" if story.repeated else None,
        f"❌ {count(story.early_gyuls, 'Gyul')} came too soon." if story.early_gyuls else None,
        f"💡 **Tip:** {tip(stories, seat, hap_keeps_turn=story.hap_keeps_turn)}",
    )
    turning = [
        Button("Previous", route("page", record.id, page - 1), disabled=page == 1),
        Button("Next", route("page", record.id, page + 1), disabled=page == len(stories)),
    ]
    picture = partial(trios_picture, grid, rows, title=f"Review: {where.lower()}" if where else "Review", marks=marks)
    return Post(text, [picture], [[*(turning if where else ()), Button("Drill", route("drill", grid.deck))]])
