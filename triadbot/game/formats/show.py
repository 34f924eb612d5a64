"""Show rules: a right Hap keeps the turn."""

from triadbot.game.ai import ai_action
from triadbot.game.cards import Deck
from triadbot.game.formats.format import Format, Seating
from triadbot.game.formats.turns import TurnMatch, TurnRules

_RULES = TurnRules(deck=Deck.CLASSIC, rounds=5, hap_keeps_turn=True, passes=5)

SHOW = Format("show", _RULES, TurnMatch.begin, Seating.PAIR, _RULES.deck, ai=ai_action)
