"""Builds the message that posts a puzzle, and the message that reveals its answers."""

from __future__ import annotations

from discord import ButtonStyle

from triadbot.chat.board_parts import InPlay, haps_line, marks_button, no_result, review_button, solutions
from triadbot.chat.examples import what_a_hap_is
from triadbot.chat.post import MOST_CHARACTERS, Button, Post, one_to_a_message, route
from triadbot.chat.presenter import Presenter, Scene
from triadbot.chat.words import badge, figure, fitted, lines, plain, signed, stamp
from triadbot.features.schedules.open_games import as_scheduled
from triadbot.game.actions import Ending, Kind
from triadbot.game.cards import Look
from triadbot.game.codes import grid_code
from triadbot.game.formats.puzzle import Puzzle
from triadbot.game.formats.state import Hosting
from triadbot.language import tr, tr_as, tr_count
from triadbot.store.records import Record

_ROOM_FOR_A_NOTE = 100


class PuzzlePresenter(Presenter[Puzzle]):
    edits = False

    async def render(self, scene: Scene, state: Puzzle) -> Post:
        if state.ending is Ending.PLAYED_OUT:
            return _reveal(scene, state)
        if state.ending:
            return no_result(puzzle_name(state.hosting), scene.record.id, state.ending)
        post = _open(scene, state)
        post = await as_scheduled(scene, post) if state.scheduled and scene.has(Kind.START) else post
        return one_to_a_message(post, [[answer_button(scene.record.id)]])

    def spoiler_notice(self, *, stays: bool) -> str:
        if stays:
            return tr("Haps typed here don't count, and others can read them. Press **Answer** on the puzzle instead.")
        return tr("I removed that, so that it spoils nothing. Press **Answer** on the puzzle to send Haps privately.")


def puzzle_name(hosting: Hosting | None) -> str:
    if not hosting:
        return tr("Puzzle")
    return plain(hosting.title) or tr("A host's puzzle")


def puzzle_grids(puzzle: Puzzle, look: Look) -> list[InPlay]:
    return [InPlay(grid, look, str(number)) for number, grid in enumerate(puzzle.grids, 1)]


def answer_button(game_id: int) -> Button:
    return Button(tr_as("button", "Answer"), route("puzzle", game_id), ButtonStyle.primary)


def _open(scene: Scene, puzzle: Puzzle) -> Post:
    rules, game_id = puzzle.rules, scene.record.id
    task = tr_count(
        "Write down every Hap that you can find on the grid.",
        "Write down every Hap that you can find on each grid.",
        len(puzzle.grids),
    )
    points = tr("Right **{right}** · wrong **{wrong}**", right=signed(rules.hap), wrong=figure(-rules.wrong))
    when = stamp(puzzle.closes)
    until = (
        tr("Answers are private, and you can change them until they are revealed with the next puzzle.")
        if rules.scheduled
        else tr("Answers are private, and you can change them until they are revealed {when}.", when=when)
    )
    heading = f"## {puzzle_name(puzzle.hosting)}"
    text = lines(heading, f"{task} {points}", until, _hosts_terms(scene, puzzle), what_a_hap_is())
    return Post(text, puzzle_grids(puzzle, scene.look), [[answer_button(game_id), marks_button(game_id)]])


def _hosts_terms(scene: Scene, puzzle: Puzzle) -> str | None:
    if not (hosting := puzzle.hosting):
        return None
    return lines(
        tr("Only holders of {role} may answer.", role=f"<@&{hosting.role_id}>") if hosting.role_id else None,
        tr("The deadline is {time}. On equal scores, the earlier last change wins.", time=stamp(puzzle.closes, "F")),
        tr(
            "-# Game {number} · A grid may have any number of Haps. `/answer` works in a DM too.",
            number=scene.record.id,
        ),
    )


def _reveal(scene: Scene, puzzle: Puzzle) -> Post:
    standings = puzzle.standings(scene.record.counted_seats)
    most = puzzle.rules.hap * sum(len(grid.haps) for grid in puzzle.grids)
    head = lines(
        tr("## The puzzle's answers"),
        f"**{puzzle_name(puzzle.hosting)}**" if puzzle.hosting and puzzle.hosting.title else None,
        *(haps_line(number, grid) for number, grid in enumerate(puzzle.grids, 1)),
        tr("**Ranking**, out of {most}", most=most) if standings else tr("Nobody answered."),
    )
    has_tie = len({each.score for each in standings}) < len(standings)
    foot = lines(
        tr("-# Equal scores went by the earlier last change.") if puzzle.hosting and has_tie else None,
        f"-# {tr('Game {number}', number=scene.record.id)}",
    )
    ranking = [f"{badge(each.rank)} {scene.name(each.seat)} · **{figure(each.score)}**" for each in standings]
    room = MOST_CHARACTERS - len(head) - len(foot) - _ROOM_FOR_A_NOTE
    rest = tr("-# And {count} more. Review shows your own answers.", count="{}")
    text = lines(head, fitted(ranking, room, rest), foot)
    return Post(text, solutions(puzzle.grids, scene.look), [[review_button(scene.record.id)]])


def hosts_copy(record: Record, puzzle: Puzzle, look: Look) -> Post:
    """Returns the private message that shows a host the answers to the puzzle that they have just set."""
    text = lines(
        tr(
            "Your puzzle is game {number}, and is revealed {when}. Only you can see these answers.",
            number=record.id,
            when=stamp(puzzle.closes),
        ),
        *(f"{haps_line(number, grid)} · `{grid_code(grid)}`" for number, grid in enumerate(puzzle.grids, 1)),
        tr("-# `/referee entries` shows who has answered, `close` reveals it now, and `void` cancels it."),
    )
    return Post(text, solutions(puzzle.grids, look))
