"""The Finale: the turn passes after every action."""

from triadbot.game.actions import SECOND
from triadbot.game.ai import ai_action
from triadbot.game.cards import Deck
from triadbot.game.formats.format import Format, Seating
from triadbot.game.formats.turns import TurnMatch, TurnRules

# Turns strictly alternate, so four passes each are eight in a row.
_RULES = TurnRules(deck=Deck.FINALE, rounds=10, hap_keeps_turn=False, passes=8, first_turn_extra=5 * SECOND)

FINALE = Format("finale", _RULES, TurnMatch.begin, Seating.PAIR, _RULES.deck, ai=ai_action)
