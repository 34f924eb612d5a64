"""The pages of a Swiss or a league: this round's matches, and the table."""

from __future__ import annotations

from functools import partial
from math import ceil

from triadbot.art import Picture
from triadbot.art.standings import NAME_STYLE, NAME_WIDTH, TableRow, standings_picture
from triadbot.game.tournaments.standings import Standing, champion, standings
from triadbot.game.tournaments.state import System, Tournament
from triadbot.language import tr
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.tournaments.wording import Names, pairing_line, points, round_name
from triadbot.ui.words import lines

_ROWS_A_PAGE = 16


def page_count(state: Tournament) -> int:
    return ceil(len(state.entrants) / _ROWS_A_PAGE)


def page_for(state: Tournament, seed: int | None) -> int:
    place = next((place for place, row in enumerate(standings(state)) if row.seed == seed), 0) if seed else 0
    return 1 + place // _ROWS_A_PAGE


def page(record: TournamentRecord, number: int, names: Names) -> Post:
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
        *(pairing_line(record, each, names) for each in (*matches, *reopened)),
        f"**{tr('Standings')}**",
        *(_line(state, rank, row, names) for rank, row in rows),
        f"-# {columns}",
    )
    alt = tr("The standings of {name}. The message lists the same places.", name=record.name)
    return Post(text, [partial(_picture, state, rows, alt)])


def _record(row: Standing) -> str:
    return f"{row.wins}-{row.draws}-{row.losses}"


def _line(state: Tournament, rank: int, row: Standing, names: Names) -> str:
    name = names[row.seed]
    if row.dropped:
        name = tr("{name} (dropped)", name=name)
    elif not state.entrant(row.seed).is_in:
        name = tr("{name} (withdrawn)", name=name)
    return f"{rank}. {name} · **{points(row.points)}** · {_record(row)} · {' / '.join(map(points, row.tie_breaks))}"


def _picture(state: Tournament, rows: list[tuple[int, Standing]], alt: str) -> Picture:
    names, winner = Names(state).drawn([row.seed for _, row in rows], NAME_WIDTH, NAME_STYLE), champion(state)
    drawn = [
        TableRow(
            rank,
            names[row.seed],
            _record(row),
            points(row.points),
            left=not state.entrant(row.seed).is_in,
            champion=row.seed == winner,
        )
        for rank, row in rows
    ]
    return standings_picture(drawn, alt)
