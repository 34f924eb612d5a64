"""Defines the two match formats with turns, which come from the TV show.

Under show rules a right Hap keeps the turn, and in the Finale the turn always passes.
"""

from dataclasses import replace

from triadbot.game.actions import SECOND
from triadbot.game.ai import ai_action
from triadbot.game.cards import Deck
from triadbot.game.formats.format import Format
from triadbot.game.formats.policies import IN_TURNS, TWO_PLAYERS, Ranking
from triadbot.game.formats.turns import TurnMatch, TurnRules

_RULES = TurnRules(deck=Deck.CLASSIC, rounds=5, hap_keeps_turn=True, passes=5)

SHOW = Format(
    "show",
    _RULES,
    TurnMatch.begin,
    audience=TWO_PLAYERS,
    pace=IN_TURNS,
    ranking=Ranking.RATING,
    deck=_RULES.deck,
    ai=ai_action,
)

# Turns strictly alternate, so four passes each are eight in a row.
_FINALE_RULES = TurnRules(deck=Deck.FINALE, rounds=10, hap_keeps_turn=False, passes=8, first_turn_extra=5 * SECOND)

FINALE = replace(SHOW, key="finale", usual=_FINALE_RULES, deck=_FINALE_RULES.deck)
