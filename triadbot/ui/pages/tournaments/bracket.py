"""A knockout's pages, of up to four rounds. A large field has one for each 16 entrants, and one for the last 16."""

from __future__ import annotations

from functools import partial

from triadbot.art import Picture
from triadbot.art.bracket import BRACKET_NAME_STYLE, BRACKET_NAME_WIDTH, Contender, MatchBox, bracket_picture
from triadbot.game.tournaments.standings import champion
from triadbot.game.tournaments.state import Tournament
from triadbot.game.tournaments.systems import goes_on
from triadbot.language import tr
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.tournaments.wording import Names, pairing_line, round_name
from triadbot.ui.words import lines

_ROUNDS_A_PAGE = 4
_FIRST_MATCHES_A_PAGE = 8


def page_count(state: Tournament) -> int:
    early = _early_rounds(state)
    return 1 + (1 << early if early else 0)


def page_for(state: Tournament, seed: int | None) -> int:
    """Where the round in play is, and this seed's part of it."""
    if state.round > _early_rounds(state):
        return page_count(state)
    return 1 + next((each.number for each in state.in_round(1) if seed in each.seeds), 0) // _FIRST_MATCHES_A_PAGE


def page(record: TournamentRecord, number: int, names: Names) -> Post:
    state = record.state
    places = _places(state, number)
    text = []
    for round_, numbers in reversed(places.items()):
        if shown := [pairing_line(record, each, names) for each in state.in_round(round_) if each.number in numbers]:
            text += [f"**{round_name(state, round_)}**", *shown]
    alt = tr("The bracket of {name}. The message lists the same matches.", name=record.name)
    return Post(lines(*text), [partial(_picture, state, places, alt)])


def _early_rounds(state: Tournament) -> int:
    """Those before the last 16, who have the last page."""
    return max(0, (state.rounds or 0) - _ROUNDS_A_PAGE)


def _places(state: Tournament, number: int) -> dict[int, range]:
    """The numbers of the page's matches, by round."""
    skipped, part = (_early_rounds(state), 0) if number == page_count(state) else (0, number - 1)
    depth = min(state.rounds or 0, _ROUNDS_A_PAGE)
    sizes = {skipped + step: 2 ** (depth - step) for step in range(1, depth + 1)}
    return {round_: range(part * size, (part + 1) * size) for round_, size in sizes.items()}


def _picture(state: Tournament, places: dict[int, range], alt: str) -> Picture:
    paired = {each.key: each for each in state.pairings}
    through = {key: goes_on(each) for key, each in paired.items()}

    def seeds(round_: int, number: int) -> tuple[int | None, int | None]:
        if pairing := paired.get((round_, number)):
            return pairing.first, pairing.second
        return through.get((round_ - 1, 2 * number)), through.get((round_ - 1, 2 * number + 1))

    shown = {seed for round_, numbers in places.items() for each in numbers for seed in seeds(round_, each) if seed}
    names, winner = Names(state).drawn(sorted(shown), BRACKET_NAME_WIDTH, BRACKET_NAME_STYLE), champion(state)

    def box(round_: int, number: int) -> MatchBox:
        on = through.get((round_, number))
        first, second = (
            Contender(seed, names[seed], seed == on if on else None, seed == winner) if seed else None
            for seed in seeds(round_, number)
        )
        return first, second

    return bracket_picture([[box(round_, each) for each in numbers] for round_, numbers in places.items()], alt)
