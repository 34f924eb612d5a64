"""The open hunt."""

from __future__ import annotations

from discord import ButtonStyle

from triadbot.game.actions import Ending, Kind, missed_haps
from triadbot.game.formats.hunt import Hunt
from triadbot.ui.formats.common import (
    InPlay,
    Scene,
    answers,
    gyul_button,
    how_to_call,
    keypad,
    marks_button,
    news_lines,
    review_button,
    scored_line,
)
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import figure, fitted, found_line, lines, stamp, write_trios


def hunt_scene(scene: Scene, hunt: Hunt) -> Post:
    game_id = scene.record.id
    verdicts = news_lines(scene, lambda entry: scored_line(scene, entry, hunt.grid, hunt.rules))
    if hunt.ending:
        return _result(scene, hunt, verdicts)
    closes = (
        "open until the next one"
        if hunt.rules.scheduled
        else f"closes {stamp(hunt.last_at + hunt.rules.quiet)} if it stays quiet"
    )
    text = lines(
        f"**Open hunt** · {closes}",
        "Anyone may call. Hap **+1** · Gyul **+3** · a wrong call **−1**" if not hunt.scores else None,
        "This hunt is no longer on a schedule." if scene.has(Kind.UNSCHEDULE) else None,
        verdicts,
        found_line(hunt.found),
        _scores(scene, hunt) or how_to_call(scene),
    )
    buttons = [*keypad(game_id, hunt.grid), [gyul_button(game_id), marks_button(game_id)]]
    return Post(text, [InPlay(hunt.grid, scene.marks)], buttons)


def _scores(scene: Scene, hunt: Hunt) -> str:
    seats = sorted(range(len(hunt.scores)), key=lambda seat: -hunt.scores[seat])
    scores = [f"{scene.name(seat)} **{figure(hunt.scores[seat])}**" for seat in seats]
    return "Scores: " + fitted(scores, 400, "{} more").replace("\n", " · ") if scores else ""


def _result(scene: Scene, hunt: Hunt, verdicts: str) -> Post:
    missed = missed_haps(hunt.grid, hunt.found)
    text = lines(
        verdicts,
        "### The hunt is over" if hunt.ending is Ending.PLAYED_OUT else "### The hunt has closed",
        _scores(scene, hunt) or "Nobody called.",
        f"Missed: {write_trios(missed)}" if missed else None,
        "-# Unranked: that takes two or more people." if hunt.scores and not hunt.ranked else None,
    )
    again = Button("New hunt", route("hunt", hunt.grid.deck), ButtonStyle.primary)
    picture = answers(hunt.grid, hunt.found, hunt.shown_at, "Answers", scene.marks, scene.raw_name)
    return Post(text, [picture], [[again, review_button(scene.record.id)]])
