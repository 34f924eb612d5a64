"""The first post of a match. It states the rules from the match's own numbers."""

from __future__ import annotations

from discord import ButtonStyle

from triadbot.game.actions import SECOND
from triadbot.game.cards import Look
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.terms import Terms
from triadbot.language import tr
from triadbot.play.matches import Fixture
from triadbot.ui.formats.names import format_name, seat_name
from triadbot.ui.formats.terms import exactly, rules_text, title, unrated_line
from triadbot.ui.outbound.post import Button, Post, notifying, route
from triadbot.ui.pages.examples import Example, full_example
from triadbot.ui.words import lines, plain, stamp


def ready_button() -> Button:
    """It names no game, so that it can go on a forum post, which is made before its match."""
    return Button(tr("Ready"), route("ready"), ButtonStyle.success)


def thread_name(fixture: Fixture) -> str:
    terms = fixture.terms
    first, second = (seat_name(terms.rules, fixture.players, seat) for seat in (0, 1))
    match = terms.tournament or terms.rules.house or format_name(terms.format)
    return tr("{match}: {first} vs {second}", match=match, first=first, second=second)


def opening_post(fixture: Fixture, now: int) -> Post:
    """Before an appointment's time it gives the time, and nobody can be ready yet."""
    terms, players = fixture.terms, fixture.players
    first, second = (
        f"<@{player.user_id}>" if player.user_id else plain(seat_name(terms.rules, players, seat))
        for seat, player in enumerate(players)
    )
    who = tr("{first} against {second}", first=first, second=second)
    referee = (
        tr("⚖️ opened by {name}", name=plain(fixture.referee.name)) if fixture.referee and fixture.referee.name else None
    )
    look = Look(marks=any(player.colourblind for player in players))
    example = Example("", []) if terms.has_turns else full_example(terms.deck, look)
    text = lines(
        f"## {' · '.join(map(plain, filter(None, [terms.tournament, title(terms)])))}",
        " · ".join(filter(None, [who, referee])),
        f"{rules_text(terms)}\n",
        _when(terms, fixture.starts_at) if fixture.starts_at else _how_to_start(terms, now),
        f"-# {unrated_line(terms.unrated)}" if terms.unrated and not terms.level else None,
        example.text,
    )
    buttons = [] if fixture.starts_at else [[ready_button()]]
    return Post(text, example.drawings, buttons, notify=notifying(*(each.user_id for each in players if each.user_id)))


def slowmode_warning(seconds: int, terms: Terms) -> str:
    # Any slowmode is in the way: a Hap can be followed at once by another, and a Gyul by its list.
    time = exactly(seconds * SECOND)
    if terms.has_turns:
        return tr("⚠️ Slowmode here ({time}) can hold up a typed call. Use the keypad, or turn it off.", time=time)
    return tr(
        "⚠️ Slowmode here ({time}) can hold up a typed call. Use the Gyul and Answer buttons, or turn it off.", time=time
    )


def _when(terms: Terms, starts_at: int) -> str:
    when, grace = {"time": stamp(starts_at, "F"), "soon": stamp(starts_at)}, exactly(terms.rules.grace or 0)
    if isinstance(terms.rules, DeathMatchRules) and terms.rules.preparation:
        return tr(
            "📅 The preparation starts {time} ({soon}). Be **Ready** within {grace} of its end, or lose by walkover.",
            grace=grace,
            **when,
        )
    return tr(
        "📅 It starts {time} ({soon}). Be **Ready** within {grace} of then, or lose by walkover.", grace=grace, **when
    )


def _how_to_start(terms: Terms, now: int) -> str:
    rules, preparation = terms.rules, None
    if isinstance(rules, DeathMatchRules) and rules.preparation:
        now += rules.preparation
        preparation = tr("The preparation ends {soon}, or sooner if you are both ready.", soon=stamp(now))
    if rules.grace:
        ends = {"time": stamp(now + rules.grace, "f"), "soon": stamp(now + rules.grace)}
        start = tr("Press **Ready** by {time} ({soon}), or lose by walkover.", **ends)
        if rules.any_time:
            start = tr(
                "Agree on a time before {time} ({soon}). The match begins when you both press **Ready** within "
                "{lasts} of each other. Someone who is never ready loses by walkover.",
                lasts=exactly(rules.ready_lasts or 0),
                **ends,
            )
    elif isinstance(rules, DeathMatchRules):
        start = tr("Round 1 is dealt once you have both said **Ready**.")
    else:
        start = tr("Press **Ready** to start. The match lapses {soon}.", soon=stamp(now + rules.ready))
    return lines(preparation, start)
