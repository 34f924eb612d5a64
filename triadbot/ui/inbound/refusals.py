"""Why an action did not count, in words for whoever tried it."""

from __future__ import annotations

from triadbot.game.actions import Refusal

REFUSALS = {
    Refusal.OVER: "That game is over.",
    Refusal.NOT_IN_THIS_FORMAT: "That is not a move in this game.",
    Refusal.NO_ROUND: "No round is in play yet.",
    Refusal.OUT_OF_TURN: "It's not your turn. That cost you nothing.",
    Refusal.EARLY: "That was sent before your turn began. It cost you nothing.",
    Refusal.LATE: "That came after the time ran out. It cost you nothing.",
    Refusal.OLD_KEYPAD: "Those buttons are from an earlier round. Use the newest message.",
    Refusal.PAUSED: "The match is paused.",
    Refusal.NOT_PAUSED: "The match is not paused.",
    Refusal.ALREADY_READY: "You are ready already.",
    Refusal.GYUL_FIRST: "Call Gyul first, then give your list.",
    Refusal.LIST_DUE: "The chance is yours already: give your whole list in one message.",
    Refusal.NOTHING_TO_REPLAY: "There is no round to replay: none was dealt, or the match did not end on a round.",
    Refusal.TOO_OLD: "That match ended more than a day ago, so its result stands.",
}

NOT_RECORDED = "That was not recorded, as I can't reach my database just now. Try again in a moment."
NO_GAME = "You have no game here. Start one with `/practice`, `/daily` or `/play`."
