"""The pages inside a tournament's message: who has joined, a knockout's bracket, or the standings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import ceil

from triadbot.art.bracket import BRACKET_NAME_STYLE, BRACKET_NAME_WIDTH, Contender, MatchBox, bracket_picture
from triadbot.art.picture import Picture, shorten
from triadbot.art.standings import (
    CHAMPION_STYLE,
    CHAMPION_WIDTH,
    NAME_STYLE,
    NAME_WIDTH,
    TableRow,
    champion_picture,
    standings_picture,
)
from triadbot.art.text import Style, drawn_names
from triadbot.chat.post import Post
from triadbot.chat.words import figure, lines, plain
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.tournaments import systems
from triadbot.game.tournaments.standings import Standing, champion, standings
from triadbot.game.tournaments.state import Pairing, PairingResult, Stage, Status, System, Tournament
from triadbot.game.tournaments.systems import SYSTEMS, goes_on
from triadbot.language import tr, tr_count, tr_later

SYSTEM_NAMES = {
    System.KNOCKOUT: tr_later("Knockout"),
    System.SWISS: tr_later("Swiss"),
    System.LEAGUE: tr_later("League"),
}
LONGEST_NAME = 32

_RESULTS = {
    PairingResult.PLAYING: tr_later("{first} vs {second}"),
    PairingResult.PLAYED: tr_later("**{first}** beat {second}"),
    PairingResult.WALKOVER: tr_later("**{first}** beat {second} by walkover"),
    PairingResult.AWARDED: tr_later("**{first}** beat {second} by a ruling"),
    PairingResult.BYE: tr_later("{first} has a bye"),
    PairingResult.DRAW: tr_later("{first} and {second} drew"),
    PairingResult.NEVER_TOGETHER: tr_later("{first} and {second} were never ready together"),
    PairingResult.NOBODY_CAME: tr_later("Neither {first} nor {second} came"),
    PairingResult.ABANDONED: tr_later("{first} vs {second} was abandoned"),
    PairingResult.VOID: tr_later("{first} vs {second} is void"),
}

_NAMES_A_PAGE = 32
_ROUNDS_A_PAGE = 4
_FIRST_MATCHES_A_PAGE = 8
_ROWS_A_PAGE = 16


@dataclass(frozen=True)
class Names:
    """Looks up an entrant's name by seed, cut to `longest` characters. A shared name is replaced by the username."""

    state: Tournament
    longest: int = LONGEST_NAME

    def __getitem__(self, seed: int | None) -> str:
        return plain(self.bare(seed)) if seed else ""

    def with_seed(self, seed: int | None) -> str:
        return f"{self[seed]} ({seed})"

    @cached_property
    def _holders(self) -> Counter[str]:
        return Counter(each.name for each in self.state.entrants)

    def bare(self, seed: int) -> str:
        entrant = self.state.entrant(seed)
        if not entrant.user_id:
            return tr("A former player")
        shared = self._holders[entrant.name] > 1
        return shorten(entrant.username if shared and entrant.username else entrant.name, self.longest)

    def drawn(self, seeds: list[int], width: int, style: Style) -> dict[int, str]:
        entrants = map(self.state.entrant, seeds)
        named = [(each.name, each.username) if each.user_id else ("?", "?") for each in entrants]
        return dict(zip(seeds, drawn_names(named, width=width, style=style), strict=True))


@dataclass(frozen=True, slots=True)
class LiveScore:
    scores: tuple[int, ...]
    round: int


@dataclass(frozen=True, slots=True)
class StoredMatch:
    started_at: int
    scores: tuple[int, ...]
    """The final scores by seat. It is empty until the match has ended."""


@dataclass(frozen=True, slots=True)
class MatchFacts:
    """The deadlines and scores of a tournament's matches. These come from the games, not the stored tournament."""

    closes: Mapping[Pairing, int] = field(default_factory=dict)
    """The time by which the players must be ready, for each match that is waiting for them."""
    live: Mapping[Pairing, LiveScore] = field(default_factory=dict)
    stored: Mapping[int, StoredMatch] = field(default_factory=dict)
    """The start time and final scores of each match, by game id."""


def round_name(state: Tournament, round_: int) -> str:
    to_go = (state.rounds or 0) - round_
    if state.system is System.KNOCKOUT and to_go < 3:
        return (tr("Final"), tr("Semi-finals"), tr("Quarter-finals"))[to_go]
    return tr("Round {number} of {rounds}", number=round_, rounds=state.rounds)


def score_text(scores: tuple[int, ...]) -> str:
    return f"**{' : '.join(map(figure, scores))}**"


def pairing_line(record: TournamentRecord, pairing: Pairing, names: Names, facts: MatchFacts) -> str:
    first = pairing.winner or pairing.first
    named = names.with_seed if record.state.system is System.KNOCKOUT else names.__getitem__
    parts = [tr(_RESULTS[pairing.result], first=named(first), second=named(pairing.opponent_of(first)))]
    if pairing.pending:
        if live := facts.live.get(pairing):
            parts.append(tr("{score} in round {number}", score=score_text(live.scores), number=live.round))
        parts += [f"<#{record.pairings[pairing.key].channel_id}>"] if pairing.game_id else []
    elif record.state.system is System.KNOCKOUT and pairing.second:
        going_on = systems.named_to_go_on(record.state, pairing)
        parts += [tr("**{name}** goes on", name=names[going_on])] if going_on not in (None, pairing.winner) else []
    return f"- {' · '.join(parts)}"


def points(amount: float) -> str:
    return f"{amount:g}"


def count_sign_up_pages(state: Tournament) -> int:
    return max(1, ceil(len(state.still_in) / _NAMES_A_PAGE))


def sign_up_page_of(state: Tournament, seed: int | None) -> int:
    return 1 + state.still_in.index(seed) // _NAMES_A_PAGE if seed and seed in state.still_in else 1


def sign_up_page(record: TournamentRecord, number: int, names: Names, _facts: MatchFacts) -> Post:
    state = record.state
    if not state.still_in:
        return Post(tr("Nobody has joined yet.") if state.stage is Stage.SIGN_UP else "")
    most = SYSTEMS[state.system].most_entrants
    count = tr_count("**{count} entrant** of {most}", "**{count} entrants** of {most}", len(state.still_in), most=most)
    shown = state.still_in[(number - 1) * _NAMES_A_PAGE : number * _NAMES_A_PAGE]
    marked = (f"{'✅ ' if state.entrant(seed).status is Status.CONFIRMED else ''}{names[seed]}" for seed in shown)
    return Post(lines(count, ", ".join(marked)))


def count_bracket_pages(state: Tournament) -> int:
    early = _early_rounds(state)
    return 1 + (1 << early if early else 0)


def bracket_page_of(state: Tournament, seed: int | None) -> int:
    """Returns the number of the bracket page that shows this entrant's match in the current round."""
    if state.round > _early_rounds(state):
        return count_bracket_pages(state)
    return 1 + next((each.number for each in state.in_round(1) if seed in each.seeds), 0) // _FIRST_MATCHES_A_PAGE


def bracket_page(record: TournamentRecord, number: int, names: Names, facts: MatchFacts) -> Post:
    state = record.state
    places = _matches_on_page(state, number)
    text = []
    for round_, numbers in reversed(places.items()):
        if shown := [each for each in state.in_round(round_) if each.number in numbers]:
            text += [f"**{round_name(state, round_)}**", *(pairing_line(record, each, names, facts) for each in shown)]
    alt = tr("The bracket of {name}. The message lists the same matches.", name=record.name)
    return Post(lines(*text), [partial(_bracket_picture, state, places, alt)])


def _early_rounds(state: Tournament) -> int:
    """Returns how many rounds a knockout has before the round of 16, at which the bracket's last page starts."""
    return max(0, (state.rounds or 0) - _ROUNDS_A_PAGE)


def _matches_on_page(state: Tournament, number: int) -> dict[int, range]:
    """Returns which matches a page of the bracket shows, as a range of match numbers for each round."""
    skipped, part = (_early_rounds(state), 0) if number == count_bracket_pages(state) else (0, number - 1)
    depth = min(state.rounds or 0, _ROUNDS_A_PAGE)
    sizes = {skipped + step: 2 ** (depth - step) for step in range(1, depth + 1)}
    return {round_: range(part * size, (part + 1) * size) for round_, size in sizes.items()}


def _bracket_picture(state: Tournament, places: dict[int, range], alt: str) -> Picture:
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


def count_table_pages(state: Tournament) -> int:
    return ceil(len(state.entrants) / _ROWS_A_PAGE)


def table_page_of(state: Tournament, seed: int | None) -> int:
    place = next((place for place, row in enumerate(standings(state)) if row.seed == seed), 0) if seed else 0
    return 1 + place // _ROWS_A_PAGE


def table_page(record: TournamentRecord, number: int, names: Names, facts: MatchFacts) -> Post:
    state, start = record.state, (number - 1) * _ROWS_A_PAGE
    rows = list(enumerate(standings(state), 1))[start : start + _ROWS_A_PAGE]
    matches = state.in_round(state.round)[start // 2 : (start + _ROWS_A_PAGE) // 2]
    reopened = [each for each in state.pending if each.round < state.round and number == 1]
    if state.system is System.SWISS:
        columns = tr("Points · won-drawn-lost · Buchholz / Sonneborn-Berger")
    else:
        columns = tr("Points · won-drawn-lost · head-to-head / Sonneborn-Berger")
    text = lines(
        f"**{round_name(state, state.round)}**" if matches else None,
        *(pairing_line(record, each, names, facts) for each in (*matches, *reopened)),
        f"**{tr('Standings')}**",
        *(_line(state, rank, row, names) for rank, row in rows),
        f"-# {columns}",
    )
    alt = tr("The standings of {name}. The message lists the same places.", name=record.name)
    return Post(text, [partial(_table_picture, state, rows, alt)])


def _won_drawn_lost(row: Standing) -> str:
    return f"{row.wins}-{row.draws}-{row.losses}"


def _line(state: Tournament, rank: int, row: Standing, names: Names) -> str:
    name = names[row.seed]
    if row.dropped:
        name = tr("{name} (dropped)", name=name)
    elif not state.entrant(row.seed).is_in:
        name = tr("{name} (withdrawn)", name=name)
    tie_breaks = " / ".join(map(points, row.tie_breaks))
    return f"{rank}. {name} · **{points(row.points)}** · {_won_drawn_lost(row)} · {tie_breaks}"


def _table_picture(state: Tournament, rows: list[tuple[int, Standing]], alt: str) -> Picture:
    return standings_picture(_table_rows(state, rows), alt)


def picture_of_champion(record: TournamentRecord) -> Picture:
    """Draws the champion above the second and third places. A knockout has no third place."""
    state = record.state
    best = [row for row in standings(state)[: 2 if state.system is System.KNOCKOUT else 3] if not row.dropped]
    first, *others = _table_rows(state, list(enumerate(best, 1)))
    names = Names(state)
    name = names.drawn([row.seed for row in best], CHAMPION_WIDTH, CHAMPION_STYLE)[best[0].seed]
    places = "; ".join(f"{rank}. {names.bare(row.seed)}, {_won_drawn_lost(row)}" for rank, row in enumerate(best, 1))
    alt = tr("The champion of {name}, under a crown. Won-drawn-lost: {places}", name=record.name, places=places)
    return champion_picture(record.name, replace(first, name=name), others, alt)


def _table_rows(state: Tournament, rows: list[tuple[int, Standing]]) -> list[TableRow]:
    names, winner = Names(state).drawn([row.seed for _, row in rows], NAME_WIDTH, NAME_STYLE), champion(state)
    return [
        TableRow(
            rank,
            names[row.seed],
            _won_drawn_lost(row),
            points(row.points),
            left=not state.entrant(row.seed).is_in,
            champion=row.seed == winner,
        )
        for rank, row in rows
    ]


@dataclass(frozen=True, slots=True)
class Pages:
    """The functions that count and write one kind of page: the entrants, the bracket or the standings.

    Pages are numbered from 1.
    """

    count: Callable[[Tournament], int]
    page_for: Callable[[Tournament, int | None], int]
    """Returns the number of the page that shows the entrant with this seed, or the default page if it is None."""
    page: Callable[[TournamentRecord, int, Names, MatchFacts], Post]


SIGN_UP_PAGES = Pages(count_sign_up_pages, sign_up_page_of, sign_up_page)
BRACKET_PAGES = Pages(count_bracket_pages, bracket_page_of, bracket_page)
TABLE_PAGES = Pages(count_table_pages, table_page_of, table_page)
