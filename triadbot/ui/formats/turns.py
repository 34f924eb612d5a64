"""Show rules and the Finale. A turn is ten seconds, so whose it is comes last, next to the grid."""

from __future__ import annotations

from triadbot.game.actions import Entry, Kind
from triadbot.game.formats.match import Phase
from triadbot.game.formats.turns import TurnMatch, TurnRules
from triadbot.ui.formats import match as common
from triadbot.ui.formats.common import (
    InPlay,
    Scene,
    gyul_button,
    how_to_call,
    keypad,
    marks_button,
    news_lines,
    scored_line,
)
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import found_line, lines, span


def rules_text(rules: TurnRules) -> str:
    first = f" ({span(rules.turn + rules.first_turn_extra)} to open a round)" if rules.first_turn_extra else ""
    return lines(
        f"{rules.rounds} rounds · {span(rules.turn)} a turn{first}",
        "- Hap **+1**, and you keep the turn." if rules.hap_keeps_turn else "- Hap **+1**. Turns always alternate.",
        "- Gyul, when no Hap is left: **+3**, and the round ends. A grid may have no Haps.",
        "- A wrong or repeated call: **−1**, and the turn passes.",
        f"- {rules.passes} passes in a row end the round.",
    )


def news(scene: Scene, match: TurnMatch) -> str:
    def line_of(entry: Entry) -> str | None:
        match entry.action.kind:
            case Kind.PASS:
                return f"⏭️ {scene.name(entry.action.seat)} passed"
            case Kind.TIMEOUT if entry.action.seat is not None:
                return f"⌛ {scene.name(entry.action.seat)} ran out of time"
            case Kind.HAP | Kind.GYUL if match.rounds:
                return scored_line(scene, entry, match.round.grid, match.rules)
            case Kind.READY if match.deals:
                return None
        return common.common_line(scene, entry)

    return news_lines(scene, line_of)


def turns_scene(scene: Scene, match: TurnMatch) -> Post:
    if match.phase is Phase.READY:
        return common.waiting(scene, match, news(scene, match), "the match lapses")
    number, rounds = len(match.rounds), match.rules.rounds
    if match.phase is Phase.BREAK:
        tie = "The score is level, so there is one more round." if number == rounds else None
        return common.between_rounds(scene, match, lines(news(scene, match), tie))
    if match.is_ai(match.on_turn):
        turn = f"{scene.name(match.on_turn)} is looking…"
    else:
        turn = f"### <@{scene.record.players[match.on_turn].user_id}>, your turn{common.countdown(scene, 'ends')}"
    text = lines(
        news(scene, match),
        f"{common.score(scene, match)} · {f'Round {number} of {rounds}' if number <= rounds else 'Tie-break round'}",
        found_line(match.round.found) + (f" · Passes: {match.passes} of {match.rules.passes}" if match.passes else ""),
        how_to_call(scene) if match.deals == 1 and match.first_turn else None,
        turn,
    )
    game_id, grid = scene.record.id, match.round.grid
    calls = [gyul_button(game_id, match.deals), Button("Pass", route("call", game_id, match.deals, "pass"))]
    return Post(
        text, [InPlay(grid, scene.marks)], [*keypad(game_id, grid, match.deals), [*calls, marks_button(game_id)]]
    )
