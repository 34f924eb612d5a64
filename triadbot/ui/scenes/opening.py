"""The first post of a match, and the challenge that leads to it."""

from __future__ import annotations

from collections.abc import Sequence

from discord import ButtonStyle

from triadbot.game.cards import Deck
from triadbot.game.deathmatch import DeathNumbers
from triadbot.game.formats import Format
from triadbot.game.match import SEATS
from triadbot.game.turns import TurnNumbers
from triadbot.play.challenges import LAPSES_AFTER, Challenge
from triadbot.store.records import Player
from triadbot.ui.post import Button, Post, notifying, route
from triadbot.ui.scenes import deathmatch, turns
from triadbot.ui.scenes.examples import worked_example
from triadbot.ui.scenes.match import READY_BUTTON
from triadbot.ui.scenes.parts import seat_name
from triadbot.ui.words import lines, plain, span, stamp


def opening_scene(
    format_: Format, numbers: TurnNumbers | DeathNumbers, players: Sequence[Player], now: int, referee: str | None
) -> Post:
    first, second = (
        f"<@{players[seat].user_id}>" if players[seat].user_id else seat_name(numbers, players, seat) for seat in SEATS
    )
    if isinstance(numbers, DeathNumbers):
        rules = deathmatch.rules(numbers)
        ends = f"The preparation ends {stamp(now + numbers.preparation)}, or sooner if you are both ready. "
        start = f"{ends if numbers.preparation else ''}Round 1 is dealt once you have both said **Ready**."
        drawings = worked_example(Deck.DEATHMATCH, any(player.colourblind for player in players))
    else:
        rules, drawings = turns.rules(numbers), []
        start = f"Press **Ready** to start. The match lapses {stamp(now + numbers.ready)}."
    opened = f" · ⚖️ opened by {plain(referee)}" if referee else ""
    people = [player.user_id for player in players if player.user_id]
    return Post(
        lines(f"## {format_.label}", f"{first} against {second}{opened}", f"{rules}\n", start),
        drawings,
        [[READY_BUTTON]],
        notify=notifying(*people),
    )


def terms(challenge: Challenge) -> str:
    numbers = challenge.numbers
    if isinstance(numbers, DeathNumbers):
        details = f"first to {numbers.wins}, {span(numbers.preparation)} to prepare, {span(numbers.chance)} a list"
    else:
        details = f"{numbers.rounds} rounds, {span(numbers.turn)} a turn"
    return f"**{challenge.format.label}** ({details}{'' if challenge.rated else ', unrated'})"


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
