"""What the scenes of every match share: getting ready, the score, the referee, breaks and the result."""

from __future__ import annotations

from collections.abc import Sequence

from discord import ButtonStyle

from triadbot.game.actions import Ending, Entry, Kind
from triadbot.game.formats.deathmatch import DeathMatch
from triadbot.game.formats.match import SEATS, Match
from triadbot.game.formats.turns import TurnMatch
from triadbot.store.ratings import Change
from triadbot.ui.formats.common import Scene, answers, review_button
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import Button, Drawing, Post, route
from triadbot.ui.words import figure, lines, listed, signed, stamp, write_trios

# It names no game, so that it can go on a forum post, which is made before its match.
READY_BUTTON = Button("Ready", route("ready"), ButtonStyle.success)


def common_line(scene: Scene, entry: Entry) -> str | None:
    name, referee = scene.name(entry.action.seat), f"⚖️ {scene.referee}"
    return {
        Kind.READY: f"{name} is ready.",
        Kind.RESIGN: f"🏳️ {name} resigned.",
        Kind.AFRESH: "I lost touch for a moment, so the clock starts afresh.",
        Kind.PAUSE: f"{referee} paused the match.",
        Kind.RESUME: f"{referee} resumed the match, with a fresh clock.",
        Kind.AWARD: f"{referee} awarded the match to {name}.",
        Kind.REPLAY: f"{referee} took back the last round. It will be dealt anew.",
        Kind.VOID: f"{referee} voided the match.",
    }.get(entry.action.kind)


def score(scene: Scene, match: Match) -> str:
    first, second = map(figure, match.scores)
    return f"{scene.name(0)} **{first} : {second}** {scene.name(1)}"


def countdown(scene: Scene, words: str) -> str:
    return f" · {words} {stamp(scene.closes)}" if scene.closes else ""


def waiting(scene: Scene, match: Match, news: str, deadline: str) -> Post:
    names = listed([f"**{scene.name(seat)}**" for seat in SEATS if seat not in match.ready])
    return Post(lines(news, f"Waiting for {names} to be ready{countdown(scene, deadline)}"), buttons=[[READY_BUTTON]])


def paused(scene: Scene, match: Match, news: str) -> Post:
    return Post(lines(news, score(scene, match), "### ⏸️ Paused", "-# No clock runs until `/referee resume`."))


def between_rounds(scene: Scene, match: Match, news: str) -> Post:
    coming = f"Round {len(match.rounds) + 1}{countdown(scene, 'starts')}"
    if not match.rounds or scene.has(Kind.REPLAY):
        return Post(lines(news, score(scene, match), coming))
    text = lines(news, f"### Round {len(match.rounds)} is over", _missed(match), score(scene, match), coming)
    return Post(text, _last_answers(scene, match))


def result(scene: Scene, match: TurnMatch | DeathMatch, news: str, changes: Sequence[Change]) -> Post:
    rounds = [each.points for each in match.rounds if each.over or any(each.points)]
    by_round = " · ".join(f"R{number} `{figure(a)}:{figure(b)}`" for number, (a, b) in enumerate(rounds, 1))
    ratings = [
        f"{scene.name(seat)} {each.before} → **{each.after}** ({signed(each.after.shown - each.before.shown)})"
        for seat, each in enumerate(changes)
    ]
    text = lines(
        news,
        _missed(match) if match.rounds else None,
        f"### {_headline(scene, match)}",
        f"{score(scene, match)} · {format_name(scene.record.format)}",
        by_round,
        f"Rating: {' · '.join(ratings)}" if changes else f"-# Unrated: {_why_unrated(match)}.",
        "-# A rating with ? is provisional." if any(each.after.provisional for each in changes) else None,
    )
    buttons = [
        Button("Rematch", route("rematch", scene.record.id), ButtonStyle.primary),
        review_button(scene.record.id),
    ]
    return Post(text, _last_answers(scene, match), [buttons if match.rounds else buttons[:1]])


def _missed(match: Match) -> str | None:
    if not match.round.grid.haps:
        return "That grid had no Haps."
    if isinstance(match, DeathMatch):
        return f"The Haps: {write_trios(match.round.grid.haps)}"
    return f"Missed: {write_trios(match.round.missed) or 'none'}"


def _last_answers(scene: Scene, match: Match) -> list[Drawing]:
    if not match.rounds:
        return []
    title = f"Answers to round {len(match.rounds)}"
    return [answers(match.round.grid, match.round.found, match.round.dealt_at, title, scene.marks, scene.raw_name)]


def _headline(scene: Scene, match: Match) -> str:
    if match.winner is not None:
        return f"🏆 {scene.name(match.winner)} wins"
    if match.ending is Ending.IDLE:
        return f"💤 Match abandoned: {'nobody was playing' if match.deals else 'not everyone got ready'}"
    return {Ending.PLAYED_OUT: "🤝 A draw", Ending.VOID: "Match void"}.get(
        match.ending or Ending.ABANDONED, "Match abandoned: it could not go on"
    )


def _why_unrated(match: TurnMatch | DeathMatch) -> str:
    if isinstance(match, TurnMatch) and match.rules.level:
        return "matches against the AI are for practice"
    if not match.rules.rated:
        return "it was not played on the standard clock"
    reasons = {Ending.AWARDED: "a referee awarded it", Ending.VOID: "it was voided, so any change of rating is undone"}
    return reasons.get(match.ending or Ending.ABANDONED, "it was abandoned")
