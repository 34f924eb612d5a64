"""Exports a tournament's results: as spreadsheets for hosts, and as part of an entrant's `/mydata export`."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection

from triadbot.chat.post import Attachment, Post
from triadbot.chat.words import plain
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.tournaments.standings import champion, standings
from triadbot.game.tournaments.state import Pairing, PairingResult, Stage, System, Tournament
from triadbot.game.tournaments.systems import SYSTEMS, named_to_go_on
from triadbot.language import tr
from triadbot.spreadsheets import Cell, id_cell, spreadsheet

_STANDINGS = ("rank", "user_id", "name", "seed", "points", "wins", "draws", "losses")
_MATCHES = ("round", "game", "first_id", "second_id", "winner_id", "result", "first", "second", "goes_on_id", "detail")
_UNPLAYED = (PairingResult.NOBODY_CAME, PairingResult.ABANDONED, PairingResult.VOID)


def export_post(record: TournamentRecord) -> Post:
    files = [
        Attachment("standings.csv", standings_csv(record.state)),
        Attachment("matches.csv", matches_csv(record.state)),
    ]
    return Post(tr("The standings and the matches of **{name}**.", name=plain(record.name)), attachments=files)


def standings_csv(state: Tournament) -> bytes:
    rows: list[list[Cell]] = []
    for rank, row in enumerate(standings(state), 1):
        entrant = state.entrant(row.seed)
        if state.round or entrant.is_in:
            who = [id_cell(entrant.user_id), entrant.name, row.seed]
            scores = [row.points, row.wins, row.draws, row.losses, *row.tie_breaks, row.byes]
            rows.append([rank if state.round else len(rows) + 1, *who, *scores, "no" if entrant.is_in else "yes"])
    return spreadsheet((*_STANDINGS, *SYSTEMS[state.system].tie_break_names, "byes", "withdrawn"), rows)


def matches_csv(state: Tournament) -> bytes:
    return spreadsheet(_MATCHES, [_match_row(state, pairing) for pairing in state.pairings])


def _match_row(state: Tournament, pairing: Pairing) -> list[Cell]:
    through = named_to_go_on(state, pairing) if state.system is System.KNOCKOUT else None
    first, second, winner, going_on = (
        id_cell(state.entrant(seed).user_id) if seed else None
        for seed in (pairing.first, pairing.second, pairing.winner, through)
    )
    result = "draw" if pairing.result is PairingResult.NEVER_TOGETHER else pairing.result.value
    if pairing.result in _UNPLAYED or (pairing.pending and state.stage is Stage.CANCELLED):
        result = "unplayed"
    names = [state.entrant(seed).name if seed else None for seed in (pairing.first, pairing.second)]
    detail = None if pairing.pending or pairing.result == result else pairing.result.value
    return [pairing.round, pairing.game_id, first, second, winner, result, *names, going_on, detail]


def entered_by(db: Connection, user_id: int) -> list[dict[str, Any]]:
    """Returns a person's seed, rank, points and matches in each tournament they entered, for `/mydata export`."""
    found = []
    for tournament_id in queries.entered_by(db, user_id):
        record = records.load(db, tournament_id)
        if record and (seed := record.state.seed_of(user_id)):
            about = {"id": record.id, "name": record.name, "server_id": str(record.place.guild_id)}
            found.append(about | _part_in(record.state, seed))
    return found


def _part_in(state: Tournament, seed: int) -> dict[str, Any]:
    rank, row = next((rank, row) for rank, row in enumerate(standings(state), 1) if row.seed == seed)
    return {
        "system": state.system.value,
        "stage": state.stage.value,
        "status": state.entrant(seed).status.value,
        "seed": seed if state.round else None,
        "rank": rank if state.round else None,
        "points": row.points,
        "champion": champion(state) == seed,
        "pairings": [
            {"round": each.round, "game": each.game_id, "result": each.result.value, "won": each.winner == seed}
            for each in state.pairings
            if seed in each.seeds
        ],
    }
