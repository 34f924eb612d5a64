"""The three-grid puzzle: its post, the private receipt for answers, and the reveal."""

from __future__ import annotations

from collections.abc import Mapping

from discord import ButtonStyle

from triadbot.game.actions import Kind
from triadbot.game.calls import Entries
from triadbot.game.formats.puzzle import Puzzle
from triadbot.ui.causes import explain
from triadbot.ui.formats.common import InPlay, as_scheduled, marks_button, review_button, solution
from triadbot.ui.formats.daily import MEDALS
from triadbot.ui.formats.scene import Presenter, Scene
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import figure, fitted, lines, plain, stamp, write_trios


def puzzle_grids(puzzle: Puzzle, marks: bool) -> list[InPlay]:
    return [InPlay(grid, marks, str(number)) for number, grid in enumerate(puzzle.grids, 1)]


def answer_button(game_id: int) -> Button:
    return Button("Answer", route("puzzle", game_id), ButtonStyle.primary)


class PuzzlePresenter(Presenter[Puzzle]):
    edits = False

    async def render(self, scene: Scene, state: Puzzle) -> Post:
        if state.ending:
            return _reveal(scene, state)
        post = _open(scene, state)
        return await as_scheduled(scene, post) if state.scheduled and scene.has(Kind.START) else post


def _open(scene: Scene, puzzle: Puzzle) -> Post:
    when = "with the next puzzle" if puzzle.rules.scheduled else stamp(puzzle.shown_at + puzzle.rules.open_for)
    text = lines(
        "## Three-grid puzzle",
        "Write down every Hap that you can find on each grid. Right **+1** · wrong **−1**",
        f"Answers are private, and you can change them until they are revealed {when}.",
    )
    return Post(
        text, puzzle_grids(puzzle, scene.marks), [[answer_button(scene.record.id), marks_button(scene.record.id)]]
    )


def receipt(game_id: int, puzzle: Puzzle, seat: int | None, read: Mapping[int, Entries]) -> Post:
    saved = [
        f"Grid {number}: {write_trios(puzzle.answered(seat, number)) or 'nothing yet'}"
        for number in range(1, len(puzzle.grids) + 1)
    ]
    unread = [
        f"⚠️ Grid {number}, “{plain(entry.text)}” was left out. {explain(entry.cause)}"
        for number, entries in read.items()
        for entry in entries.unreadable
    ]
    text = lines("**Your saved answers**", *saved, fitted(unread, 800, "⚠️ {} more were left out."))
    return Post(text, buttons=[[answer_button(game_id)]])


def _reveal(scene: Scene, puzzle: Puzzle) -> Post:
    results = puzzle.results()
    scores = {seat: results[seat].score or 0 for seat in scene.record.counted_seats}
    ranking = []
    for seat in sorted(scores, key=lambda seat: -scores[seat]):
        rank = 1 + sum(score > scores[seat] for score in scores.values())
        ranking.append(f"{MEDALS.get(rank, f'`{rank}`')} {scene.name(seat)} · **{figure(scores[seat])}**")
    text = lines(
        "## The puzzle's answers",
        *(f"Grid {number}: {write_trios(grid.haps)}" for number, grid in enumerate(puzzle.grids, 1)),
        f"**Ranking**, out of {sum(len(grid.haps) for grid in puzzle.grids)}" if scores else "Nobody answered.",
        fitted(ranking, 1400, "-# And {} more. Review shows your own answers."),
    )
    pictures = [
        solution(grid, f"Answers to grid {number}", scene.marks, str(number))
        for number, grid in enumerate(puzzle.grids, 1)
    ]
    return Post(text, pictures, [[review_button(scene.record.id)]])
