"""What an audience sees of a private match: the score, and its finished rounds. Nothing here shows a grid in play."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from triadbot.chat import board_parts
from triadbot.chat.post import Button, Post, route
from triadbot.chat.presenter import Scene
from triadbot.chat.words import game_name, lines, plain, write_trios
from triadbot.features.matches.adjustments import small_print
from triadbot.features.matches.plan_pages import standing_post
from triadbot.features.matches.presenter import round_scores, score
from triadbot.game.formats.match import SEATS, Match
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.live import LiveGame


def broadcast_post(game: LiveGame, scene: Scene, match: Match, secret: Collection[Grid]) -> Post:
    """Returns the public message about a private match: its score, and the answers to its last finished round.

    `secret` holds the grids that must not be shown, because they are still to be played in this server.
    """
    finished = [each for each in match.rounds if each.over]
    heading = standing_post(game).text if match.ending else _in_play(scene, match)
    # A referee's reason is left out, since it may name cards of the grid in play.
    adjusted = small_print([replace(each, reason="") for each in match.adjustments], scene.name)
    last = round_post(scene, match, len(finished), secret) if finished else Post("")
    return Post(lines(heading, round_scores(finished), adjusted, last.text), last.drawings, last.buttons, silent=True)


def _in_play(scene: Scene, match: Match) -> str:
    if match.paused:
        stage = tr("⏸️ Paused")
    elif match.in_round:
        stage = tr("Round {number} is in play", number=len(match.rounds))
    else:
        stage = tr("Between rounds") if match.rounds else tr("Waiting for the players")
    details = [stage, plain(game_name(scene.record)), tr("Game {number}", number=scene.record.id)]
    return lines(
        f"### 📺 {score(scene, match)}",
        " · ".join([*details, f"<#{scene.record.place.channel_id}>"]),
        tr("-# A grid shows here only once its round is over, so you can talk freely."),
    )


def round_post(scene: Scene, match: Match, number: int, secret: Collection[Grid]) -> Post:
    """Returns a finished round's grid, who found each Hap, and buttons to the previous and next finished rounds.

    If the round's grid is in `secret`, a notice is shown in its place.
    """
    round_ = match.rounds[number - 1]
    beside = [each for each in (number - 1, number + 1) if is_finished(match, each)]
    buttons = [Button(tr("Round {number}", number=each), route("broadcast", scene.record.id, each)) for each in beside]
    rows = [buttons] if buttons else []
    if round_.grid in secret:
        why = tr("**Round {number}** is held back, since its grid is still to be played in this server.", number=number)
        return Post(why, buttons=rows)
    finds = {seat: [find.hap for find in round_.found if find.seat == seat] for seat in SEATS}
    title = tr("Answers to round {number}", number=number)
    text = lines(
        f"**{title}**",
        *(f"{scene.name(seat)}: {write_trios(haps)}" for seat, haps in finds.items() if haps),
        board_parts.missed_line(round_.grid, round_.found) if round_.grid.haps else tr("That grid had no Haps."),
    )
    return Post(text, [board_parts.answers(scene, round_.grid, round_.found, round_.dealt_at, title)], rows)


def is_finished(match: Match, number: int) -> bool:
    return 1 <= number <= len(match.rounds) and match.rounds[number - 1].over
