"""What a referee is asked, in private, before a ruling that could hit the wrong match or round."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC

from discord import ButtonStyle

from triadbot.features.matches.queries import ListedGame
from triadbot.features.puzzles.presenter import puzzle_name
from triadbot.game.actions import Kind
from triadbot.game.days import day_of
from triadbot.language import tr
from triadbot.play.live import LiveGame
from triadbot.ui.formats.names import match_name, seat_name
from triadbot.ui.outbound.post import Button, Post, in_rows, route
from triadbot.ui.words import figure, fitted, lines, plain, stamp


def choice_name(game: ListedGame) -> str:
    if game.format.is_match:
        first, second = (name or tr("Someone") for name in game.names)
        who = tr("{first} against {second}", first=first, second=second)
        result = " : ".join(figure(score) for score in game.scores if score is not None)
    else:
        who, result = "", day_of(game.ended_at or 0, UTC).isoformat()
    standing = result if game.ended_at else tr("in play")
    return " · ".join(filter(None, [str(game.id), who, standing, match_name(game.format, game.house)]))


def which_match(games: Sequence[LiveGame], command: str, player_id: int | None) -> Post:
    buttons = [
        Button(tr("Game {number}", number=game.id), route("rule", command, game.id, player_id or 0)) for game in games
    ]
    listed = fitted([_line(game) for game in games], 1800, "…")
    text = lines(tr("Several games here could be meant. Choose one, or give its number as `game`."), listed)
    return Post(text, buttons=in_rows(buttons))


def replay_again(game: LiveGame, number: int) -> Post:
    text = tr(
        "A round of game {game} has been taken back already. Take back **round {round}** now, and any after it?",
        game=game.id,
        round=number,
    )
    confirm = route("rule", Kind.REPLAY, game.id, 0, number)
    return Post(text, buttons=[[Button(tr("Replay round {round}", round=number), confirm, ButtonStyle.danger)]])


def _line(game: LiveGame) -> str:
    record, number = game.record, tr("Game {number}", number=game.id)
    standing = tr("ended {when}", when=stamp(record.lines[-1].entry.action.at)) if game.state.ending else tr("in play")
    if not game.format.is_match:
        return f"- {number} · {puzzle_name(game.state.hosting)} · {standing}"
    first, second = (plain(seat_name(record.rules, record.players, seat)) for seat in (0, 1))
    scores = " : ".join(figure(result.score or 0) for result in game.state.results())
    return f"- {number} · {first} **{scores}** {second} · {standing}"
