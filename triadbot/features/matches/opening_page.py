"""Puts a match's terms into words, and writes its opening post. Every number in the text comes from its rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from discord import ButtonStyle

from triadbot.card_words import feature_name
from triadbot.chat.examples import Example, full_example, what_a_hap_is
from triadbot.chat.post import Button, Post, notifying, route
from triadbot.chat.words import deck_line, format_name, lines, match_name, plain, seat_name, signed, stamp
from triadbot.game.actions import HOUR, MINUTE, SECOND
from triadbot.game.cards import Deck, DeckChoice, Look
from triadbot.game.designs import Design
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.terms import Terms, Unrated
from triadbot.game.formats.turns import TurnRules
from triadbot.language import tr, tr_count
from triadbot.store.records import Player


@dataclass(frozen=True, slots=True)
class Fixture:
    """A match that has not opened yet: who is to play it, and on what terms."""

    terms: Terms
    players: Sequence[Player]
    referee: Player | None = None
    starts_at: int | None = None
    """When an appointment starts. It is None for a match that opens now."""
    design: Design | None = None


def exactly(millis: int) -> str:
    """Writes a length of time in seconds, minutes or hours, choosing a unit that needs no rounding."""
    if millis <= MINUTE or millis % MINUTE:
        return tr("{seconds} s", seconds=millis // SECOND)
    return tr("{minutes} min", minutes=millis // MINUTE) if millis % HOUR else tr("{hours} h", hours=millis // HOUR)


def title(terms: Terms) -> str:
    """Returns the name of the match's house rules, or else of its format. The caller must escape its Markdown."""
    return match_name(terms.format, terms.rules.house)


def summary(terms: Terms) -> str:
    """Returns the terms in one line, such as "**Finale** (3 rounds, 10 s a turn)"."""
    rules = terms.rules
    if isinstance(rules, DeathMatchRules):
        preparation = tr("{time} to prepare", time=exactly(rules.preparation)) if rules.preparation else None
        details = [tr("first to {wins}", wins=rules.wins), preparation, tr("{time} a list", time=exactly(rules.chance))]
    else:
        details = [_rounds(rules), tr("{time} a turn", time=exactly(rules.turn))]
    details.append(_other_deck(terms))
    return f"**{plain(title(terms))}** ({', '.join(filter(None, [*details, None if rules.rated else tr('unrated')]))})"


def rules_text(terms: Terms) -> str:
    rules = terms.rules
    by_post = rules.most_time_outs and tr_count(
        "- Each turn notifies its player. {count} time-out abandons the match.",
        "- Each turn notifies its player. {count} time-outs in a row abandon the match.",
        rules.most_time_outs,
    )
    deck = deck_line(terms.deck_choice) if rules.house else _other_deck(terms)
    how = _death_match(rules, _other_deck(terms)) if isinstance(rules, DeathMatchRules) else _turns(rules, deck)
    return lines(*how, by_post or None)


def unrated_line(unrated: Unrated) -> str:
    return {
        Unrated.AI: tr("Unrated: matches against the AI are for practice."),
        Unrated.HOUSE_RULES: tr("Unrated: house rules."),
        Unrated.OTHER_DECK: tr("Unrated: this format is rated only with its usual number of cards."),
        Unrated.HOSTS_GRIDS: tr("Unrated: a host chose the grids."),
        Unrated.OTHER_CLOCK: tr("Unrated: not played on the standard clock."),
        Unrated.WITHOUT_BOT: tr("Unrated: only matches in a server that has the bot are rated."),
    }[unrated]


def _other_deck(terms: Terms) -> str | None:
    return None if terms.deck_choice == DeckChoice(terms.format.deck) else deck_line(terms.deck_choice)


def _rounds(rules: TurnRules) -> str:
    return tr_count("{count} round", "{count} rounds", rules.rounds)


def _turns(rules: TurnRules, deck: str | None) -> list[str | None]:
    turn = tr("{time} a turn", time=exactly(rules.turn))
    if rules.first_turn_extra:
        first = exactly(rules.turn + rules.first_turn_extra)
        turn = tr("{time} a turn ({first} to open a round)", time=exactly(rules.turn), first=first)
    naming = tr(
        "- Say **hap** or press a key in time, and you have {time} to name the cards. Silence is then a wrong call.",
        time=exactly(rules.naming),
    )
    return [
        " · ".join(filter(None, [_rounds(rules), turn, deck])),
        _after_a_hap(rules),
        naming if rules.naming else None,
        tr(
            "- Gyul, when no Hap is left: **{points}**, and the round ends. A grid may have no Haps.",
            points=signed(rules.gyul),
        ),
        tr("- A wrong or repeated call: **{points}**, and the turn passes.", points=signed(-rules.wrong))
        if rules.wrong
        else tr("- A wrong or repeated call costs nothing, but the turn passes."),
        tr_count("- {count} pass ends the round.", "- {count} passes in a row end the round.", rules.passes),
        _tie(rules.extra_rounds),
    ]


def _after_a_hap(rules: TurnRules) -> str:
    points = signed(rules.hap)
    if rules.hap_keeps_turn:
        return tr("- Hap **{points}**, and you keep the turn.", points=points)
    if rules.gyul_window:
        time = exactly(rules.gyul_window)
        return tr(
            "- Hap **{points}**. You then have {time} to call Gyul, and the turn passes.", points=points, time=time
        )
    return tr("- Hap **{points}**. Turns always alternate.", points=points)


def _tie(extra_rounds: int) -> str:
    if not extra_rounds:
        return tr("- A tie is a draw.")
    return tr_count(
        "- A tie brings {count} more round, and then it is a draw.",
        "- A tie brings up to {count} more rounds, until one of you leads.",
        extra_rounds,
    )


def _hap_rule(deck: Deck) -> str:
    if deck is Deck.DEATHMATCH:
        return tr(
            "Three cards are a **Hap** when quantity, colour, shading and shape are each all the same or all different."
        )
    first, second, third = (feature_name(each.name) for each in deck.features)
    return tr(
        "Three cards are a **Hap** when {first}, {second} and {third} are each all the same or all different.",
        first=first,
        second=second,
        third=third,
    )


def _death_match(rules: DeathMatchRules, deck: str | None) -> list[str | None]:
    drawn = rules.most_failed and tr_count(
        "- After {count} failed chance, the match is drawn.",
        "- After {count} failed chances in a row, the match is drawn.",
        rules.most_failed,
    )
    return [
        deck,
        _hap_rule(rules.deck),
        tr(
            "- The first to post **Gyul** has {time} to list **all** the grid's Haps, in one message.",
            time=exactly(rules.chance),
        ),
        tr("- A complete list wins the round. Otherwise the chance passes back and forth."),
        tr("- **Edit or delete a post of yours during a round, and you lose the round.**"),
        tr_count(
            "- The first to win {count} round wins the match.",
            "- The first to win {count} rounds wins the match.",
            rules.wins,
        ),
        drawn or None,
    ]


def ready_button() -> Button:
    """Returns the Ready button. It carries no game id, since a forum post is made before its match exists."""
    return Button(tr("Ready"), route("ready"), ButtonStyle.success)


def thread_name(fixture: Fixture) -> str:
    terms = fixture.terms
    first, second = (seat_name(terms.rules, fixture.players, seat) for seat in (0, 1))
    match = terms.rules.house or format_name(terms.format)
    return tr("{match}: {first} vs {second}", match=match, first=first, second=second)


def both_players(terms: Terms, players: Sequence[Player], *, mentions: bool) -> list[str]:
    """Returns the players' escaped names. With `mentions`, a person is mentioned instead."""
    return [
        f"<@{player.user_id}>" if mentions and player.user_id else plain(seat_name(terms.rules, players, seat))
        for seat, player in enumerate(players)
    ]


def opening_post(fixture: Fixture, now: int) -> Post:
    """Returns a match's opening post. Before an appointment's time, it gives that time and has no Ready button."""
    terms, players = fixture.terms, fixture.players
    first, second = both_players(terms, players, mentions=True)
    who = tr("{first} against {second}", first=first, second=second)
    referee = (
        tr("⚖️ opened by {name}", name=plain(fixture.referee.name)) if fixture.referee and fixture.referee.name else None
    )
    look = Look(marks=any(player.colourblind for player in players), design=fixture.design)
    example = Example(what_a_hap_is(), []) if terms.alternates_calls else full_example(terms.deck, look)
    text = lines(
        f"## {' · '.join(map(plain, filter(None, [terms.rules.title, title(terms)])))}",
        " · ".join(filter(None, [who, referee])),
        f"{rules_text(terms)}\n",
        _when(terms, fixture.starts_at) if fixture.starts_at else _how_to_start(terms, now),
        f"-# {unrated_line(terms.unrated)}" if terms.unrated and not terms.level else None,
        example.text,
    )
    buttons = [] if fixture.starts_at else [[ready_button()]]
    return Post(text, example.drawings, buttons, notify=notifying(*(each.user_id for each in players if each.user_id)))


def slowmode_warning(seconds: int, terms: Terms) -> str:
    # Even the shortest slowmode matters, since a player may have to send two calls in quick succession.
    time = exactly(seconds * SECOND)
    if terms.alternates_calls:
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
