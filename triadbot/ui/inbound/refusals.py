"""Why an action did not count, in words for whoever tried it."""

from __future__ import annotations

from triadbot.game.actions import Refusal
from triadbot.language import tr, tr_later

_REFUSALS = {
    Refusal.OVER: tr_later("That game is over."),
    Refusal.NOT_IN_THIS_FORMAT: tr_later("That is not a move in this game."),
    Refusal.NO_ROUND: tr_later("No round is in play yet."),
    Refusal.OUT_OF_TURN: tr_later("It's not your turn. That cost you nothing."),
    Refusal.EARLY: tr_later("That was sent before your turn began. It cost you nothing."),
    Refusal.LATE: tr_later("That came after the time ran out. It cost you nothing."),
    Refusal.OLD_KEYPAD: tr_later("Those buttons are from an earlier round. Use the newest message."),
    Refusal.PAUSED: tr_later("The match is paused."),
    Refusal.NOT_PAUSED: tr_later("The match is not paused."),
    Refusal.ALREADY_READY: tr_later("You are ready already."),
    Refusal.NOT_READY: tr_later("You are not ready, so there is nothing to take back."),
    Refusal.BEGUN: tr_later("The match has begun."),
    Refusal.CARDS_DUE: tr_later("You have called Hap, so name its three cards now."),
    Refusal.ONLY_GYUL: tr_later("After your Hap, only Gyul counts. That cost you nothing."),
    Refusal.GYUL_FIRST: tr_later("Call Gyul first, then give your list."),
    Refusal.LIST_DUE: tr_later("The chance is yours already: give your whole list in one message."),
    Refusal.NOTHING_TO_REPLAY: tr_later(
        "There is no round to replay: none was dealt, or the match did not end on a round."
    ),
    Refusal.OTHER_ROUND: tr_later("That is no longer the last round, so nothing was taken back."),
    Refusal.TOO_OLD: tr_later("That match ended more than a day ago, so its result stands."),
    Refusal.TOO_MANY_CALLS: tr_later("You have made as many calls as one game allows."),
}

NOT_RECORDED = tr_later("That was not recorded, as I can't reach my database just now. Try again in a moment.")


def why_refused(refusal: Refusal) -> str:
    return tr(_REFUSALS[refusal])
