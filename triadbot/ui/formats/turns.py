"""Show rules and the Finale. A turn is ten seconds, so whose it is comes last, next to the grid."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from discord import ButtonStyle

from triadbot.game.actions import Entry, Kind, Verdict
from triadbot.game.formats.match import SEATS
from triadbot.game.formats.turns import Owed, TurnMatch
from triadbot.language import spoken, tr, tr_as
from triadbot.ui.formats import common
from triadbot.ui.formats.match import MatchPresenter, ends, notifying_seats, score
from triadbot.ui.formats.scene import Scene
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import lines, signed


class TurnsPresenter(MatchPresenter[TurnMatch]):
    def line(self, scene: Scene, state: TurnMatch, entry: Entry) -> str | None:
        action, name = entry.action, scene.name(entry.action.seat)
        match action.kind:
            case Kind.PASS:
                return tr("⏭️ {name} passed", name=name)
            case Kind.TIMEOUT if entry.verdict is Verdict.WRONG:
                return tr("❌ {name} named no cards in time · {points}", name=name, points=signed(-state.rules.wrong))
            case Kind.TIMEOUT if entry.verdict:
                return tr("⌛ {name} ran out of time", name=name)
            case Kind.PRESS if state.owed is Owed.CARDS:
                return tr("📣 {name} calls Hap!", name=name)
            case Kind.HAP | Kind.GYUL if state.rounds:
                return common.scored_line(scene, entry, state.round.grid, state.rules)
        return super().line(scene, state, entry)

    def round_in_play(self, scene: Scene, match: TurnMatch) -> Post:
        rules, game_id, number = match.rules, scene.record.id, len(match.rounds)
        which = tr("Round {number} of {rounds}", number=number, rounds=rules.rounds)
        passes = tr("Passes: {passes} of {most}", passes=match.passes, most=rules.passes)
        down = common.own_keys(scene)
        text = lines(
            scene.news,
            f"{score(scene, match)} · {which if number <= rules.rounds else tr('Tie-break round')}",
            common.found_so_far(match.round.found) + (f" · {passes}" if match.passes else ""),
            common.how_to_call(scene) if match.deals == 1 and match.first_turn else None,
            # On a line that is there already, so that the keypad stays where it is.
            _whose_turn(scene, match)
            + ends(scene)
            + (f" · {common.key_count(len(down))}" if down and not rules.level else ""),
        )
        calls = _calls(game_id, match.deals, spoken())
        keys = common.keypad(game_id, match.deck, match.deals, down if rules.level else ())
        post = Post(text, [common.InPlay(match.round.grid, scene.look)], [*keys, calls])
        if scene.has(Kind.DEAL) and match.deals == 1:
            return notifying_seats(scene, post, *SEATS)
        is_a_new_turn = bool(scene.entries) and match.owed is Owed.ANY_CALL
        return notifying_seats(scene, post, match.on_turn) if match.by_post and is_a_new_turn else post

    def after_round(self, match: TurnMatch) -> str:
        if not match.round.grid.haps:
            return tr("That grid had no Haps.")
        return common.missed_line(match.round.grid, match.round.found) or tr("Missed: none")

    def before_round(self, match: TurnMatch) -> str | None:
        is_a_tie = len(match.rounds) >= match.rules.rounds
        return tr("The score is level, so there is one more round.") if is_a_tie else None


def first_match_button() -> Button:
    """A quick match against the easy AI."""
    return Button(tr_as("button", "Play the AI"), route("play", "show", "easy", 1), ButtonStyle.primary)


@lru_cache(maxsize=2048)
def _calls(game_id: int, deal: int, _language: str) -> Sequence[Button]:
    return [
        common.gyul_button(game_id, deal),
        Button(tr("Pass"), route("call", game_id, deal, "pass")),
        common.marks_button(game_id),
    ]


def _whose_turn(scene: Scene, match: TurnMatch) -> str:
    player = scene.mention(match.on_turn)
    if match.is_ai(match.on_turn):
        return tr("### {name} is looking…", name=player)
    if match.owed is Owed.CARDS:
        return tr("### {player}, name the cards", player=player)
    if match.owed is Owed.GYUL:
        return tr("### {player}, call Gyul or pass", player=player)
    return tr("### {player}, your turn", player=player)
