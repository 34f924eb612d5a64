"""The first post of a match, and the challenge that leads to it."""

from __future__ import annotations

from collections.abc import Sequence

from discord import ButtonStyle

from triadbot.game.cards import Deck
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import SEATS
from triadbot.game.formats.turns import TurnRules
from triadbot.play.challenges import LAPSES_AFTER, Challenge
from triadbot.store.records import Player
from triadbot.ui.formats import deathmatch, turns
from triadbot.ui.formats.common import seat_name
from triadbot.ui.formats.match import READY_BUTTON
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import Button, Post, notifying, route
from triadbot.ui.pages.examples import worked_example
from triadbot.ui.words import lines, plain, span, stamp


def opening_scene(
    format_: AnyFormat, rules: TurnRules | DeathMatchRules, players: Sequence[Player], now: int, referee: str | None
) -> Post:
    first, second = (
        f"<@{players[seat].user_id}>" if players[seat].user_id else seat_name(rules, players, seat) for seat in SEATS
    )
    if isinstance(rules, DeathMatchRules):
        how = deathmatch.rules_text(rules)
        ends = f"The preparation ends {stamp(now + rules.preparation)}, or sooner if you are both ready. "
        start = f"{ends if rules.preparation else ''}Round 1 is dealt once you have both said **Ready**."
        drawings = worked_example(Deck.DEATHMATCH, any(player.colourblind for player in players))
    else:
        how, drawings = turns.rules_text(rules), []
        start = f"Press **Ready** to start. The match lapses {stamp(now + rules.ready)}."
    opened = f" · ⚖️ opened by {plain(referee)}" if referee else ""
    people = [player.user_id for player in players if player.user_id]
    return Post(
        lines(f"## {format_name(format_)}", f"{first} against {second}{opened}", f"{how}\n", start),
        drawings,
        [[READY_BUTTON]],
        notify=notifying(*people),
    )


def terms(challenge: Challenge) -> str:
    rules = challenge.rules
    if isinstance(rules, DeathMatchRules):
        details = f"first to {rules.wins}, {span(rules.preparation)} to prepare, {span(rules.chance)} a list"
    else:
        details = f"{rules.rounds} rounds, {span(rules.turn)} a turn"
    return f"**{format_name(challenge.format)}** ({details}{'' if rules.rated else ', unrated'})"


def challenge_scene(challenge: Challenge, challenger_name: str, now: int) -> Post:
    text = lines(
        f"<@{challenge.opponent}>, **{plain(challenger_name)}** challenges you: {terms(challenge)}",
        f"-# The challenge lapses {stamp(now + LAPSES_AFTER)}.",
    )
    styles = {"Accept": ButtonStyle.success, "Decline": ButtonStyle.danger, "Withdraw": ButtonStyle.secondary}
    buttons = [Button(label, route(label.lower(), *challenge.words()), style) for label, style in styles.items()]
    return Post(text, buttons=[buttons], notify=notifying(challenge.opponent))


def challenge_over(challenge: Challenge, how: str) -> Post:
    return Post(f"<@{challenge.challenger}> challenged <@{challenge.opponent}>: {terms(challenge)}\n{how}")
