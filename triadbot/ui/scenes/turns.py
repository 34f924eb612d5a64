"""Show rules and the Finale. A turn is ten seconds, so whose it is comes last, next to the grid."""

from __future__ import annotations

from triadbot.game.actions import Entry, Kind
from triadbot.game.match import Phase
from triadbot.game.turns import TurnMatch, TurnNumbers
from triadbot.ui.post import Button, Post, route
from triadbot.ui.scenes import match as common
from triadbot.ui.scenes.parts import (
    Cue,
    InPlay,
    gyul_button,
    how_to_call,
    keypad,
    marks_button,
    news_lines,
    scored_line,
)
from triadbot.ui.words import found_line, lines, span


def rules(numbers: TurnNumbers) -> str:
    first = f" ({span(numbers.turn + numbers.first_turn_extra)} to open a round)" if numbers.first_turn_extra else ""
    return lines(
        f"{numbers.rounds} rounds · {span(numbers.turn)} a turn{first}",
        "- Hap **+1**, and you keep the turn." if numbers.hap_keeps_turn else "- Hap **+1**. Turns always alternate.",
        "- Gyul, when no Hap is left: **+3**, and the round ends. A grid may have no Haps.",
        "- A wrong or repeated call: **−1**, and the turn passes.",
        f"- {numbers.passes} passes in a row end the round.",
    )


def news(cue: Cue, match: TurnMatch) -> str:
    def line_of(entry: Entry) -> str | None:
        match entry.action.kind:
            case Kind.PASS:
                return f"⏭️ {cue.name(entry.action.seat)} passed"
            case Kind.TIMEOUT if entry.action.seat is not None:
                return f"⌛ {cue.name(entry.action.seat)} ran out of time"
            case Kind.HAP | Kind.GYUL if match.rounds:
                return scored_line(cue, entry, match.round.grid)
            case Kind.READY if match.deals:
                return None
        return common.common_line(cue, entry)

    return news_lines(cue, line_of)


def turns_scene(cue: Cue, match: TurnMatch) -> Post:
    if match.phase is Phase.READY:
        return common.waiting(cue, match, news(cue, match), "the match lapses")
    number, rounds = len(match.rounds), match.numbers.rounds
    if match.phase is Phase.BREAK:
        tie = "The score is level, so there is one more round." if number == rounds else None
        return common.between_rounds(cue, match, lines(news(cue, match), tie))
    if match.is_ai(match.on_turn):
        turn = f"{cue.name(match.on_turn)} is looking…"
    else:
        turn = f"### <@{cue.record.players[match.on_turn].user_id}>, your turn{common.countdown(cue, 'ends')}"
    text = lines(
        news(cue, match),
        f"{common.score(cue, match)} · {f'Round {number} of {rounds}' if number <= rounds else 'Tie-break round'}",
        found_line(match.round.found)
        + (f" · Passes: {match.passes} of {match.numbers.passes}" if match.passes else ""),
        how_to_call(cue) if match.deals == 1 and match.first_turn else None,
        turn,
    )
    game_id, grid = cue.record.id, match.round.grid
    calls = [gyul_button(game_id, match.deals), Button("Pass", route("call", game_id, match.deals, "pass"))]
    return Post(text, [InPlay(grid, cue.marks)], [*keypad(game_id, grid, match.deals), [*calls, marks_button(game_id)]])
