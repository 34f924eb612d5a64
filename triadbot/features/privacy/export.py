"""Exports all that is stored about a person, as JSON. People keep these files, so no key may change."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select

from triadbot.game.actions import CALLS, SECOND, Entry, Kind
from triadbot.game.grid import write_trio
from triadbot.store import games as stored
from triadbot.store.database import Database
from triadbot.store.records import Record
from triadbot.store.results import StorageHooks
from triadbot.store.tables import actions, seats, tables_with_column

_AT_ONCE = 100


def rows_about(db: Connection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """Returns every row that names a person, grouped by table, apart from the rows of their games."""
    found = {table.name: select(table).filter_by(user_id=user_id) for table in tables_with_column("user_id")}
    del found[seats.name]
    found["rulings"] = select(*actions.c["game_id", "kind", "at", "reason"]).filter_by(referee_id=user_id)
    return {name: [dict(row) for row in db.execute(rows).mappings()] for name, rows in found.items()}


async def as_json(db: Database, user_id: int, game_ids: Sequence[int], hooks: Sequence[StorageHooks]) -> bytes:
    games = await games_of(db, user_id, game_ids)
    tables = await db.read_long(rows_about, user_id)
    for each in hooks:
        tables |= await db.read_long(each.export, user_id)
    whole = {"user_id": str(user_id), "games": games, **_ids_as_text(tables)}
    return await asyncio.to_thread(lambda: json.dumps(whole, ensure_ascii=False, indent=1).encode())


async def games_of(db: Database, user_id: int, game_ids: Sequence[int]) -> list[dict[str, Any]]:
    """Returns these games of a person as the export lists them."""
    games: list[dict[str, Any]] = []
    # Games are read in batches, so that a person with many games does not hold up other exports or `/stats`.
    for start in range(0, len(game_ids), _AT_ONCE):
        some = game_ids[start : start + _AT_ONCE]
        records = {record.id: record for record in await db.read_long(stored.load_many, some)}
        damaged = {each: await db.read(stored.raw_rows_of, each, user_id) for each in some if each not in records}
        games += await asyncio.to_thread(_games, records.values(), damaged.values(), user_id)
    return games


def _games(records: Iterable[Record], damaged: Iterable[stored.Rows], user_id: int) -> list[dict[str, Any]]:
    # A game with no rows at all was deleted a moment ago.
    games = [_game(record, user_id) for record in records] + [_unreadable(*rows) for rows in damaged if rows[0]]
    return sorted(games, key=lambda game: game["id"])


def _unreadable(game: dict[str, Any], actions: list[dict[str, Any]]) -> dict[str, Any]:
    """Exports a game whose log is damaged, from its raw rows, with the same keys as any other game."""
    return {
        **{key: game[key] for key in ("id", "format", "deck", "outcome", "score")},
        **dict.fromkeys(("opponent_score", "rounds")),
        "server_id": str(game["guild_id"]) if game["guild_id"] else None,
        "channel_id": str(game["channel_id"]),
        "daily_number": game["day"],
        "started_at": _time(game["started_at"]),
        "ranked": bool(game["ranked"]),
        "seconds": game["millis"] and game["millis"] / SECOND,
        "calls": [],
        "other_actions": [],
        "adjustments": [],
        "ways_of_calling": [{"way": each["way"], "at": _time(each["at"])} for each in actions if each["way"]],
        "discord_ids": list(dict.fromkeys(str(each["source_id"]) for each in actions if each["source_id"])),
        "unreadable": [{key: each[key] for key in ("kind", "at", "trios", "verdict")} for each in actions],
    }


def _game(record: Record, user_id: int) -> dict[str, Any]:
    state, seat = record.replay(), record.seat_of(user_id) or 0
    results, opponent = record.results(state), record.format.audience.opponent_of(seat)
    own = [line for line in record.lines if line.entry.action.seat == seat and line.source and not line.referee_id]
    return {
        "id": record.id,
        "format": record.format.key,
        "deck": own_deck.name if (own_deck := record.rules.own_deck) else state.deck.value,
        "server_id": str(record.place.guild_id) if record.place.guild_id else None,
        "channel_id": str(record.place.channel_id),
        "daily_number": record.day,
        "started_at": _time(record.started_at),
        "outcome": results[seat].outcome.value,
        "ranked": results[seat].ranked,
        "seconds": None if (millis := results[seat].millis) is None else millis / SECOND,
        "score": results[seat].score,
        "opponent_score": None if opponent is None else results[opponent].score,
        "rounds": state.rounds_dealt,
        "calls": [_call(entry) for entry in state.calls_of(record.log, seat)],
        "other_actions": [
            {"action": line.entry.action.kind.value, "at": _time(line.entry.action.at)}
            for line in own
            if line.entry.action.kind not in CALLS | {Kind.ANSWER}
        ],
        "adjustments": [
            {"points": action.number, "reason": action.reason or None, "at": _time(action.at)}
            for action in (entry.action for entry in record.log)
            if action.kind is Kind.ADJUST and action.seat == seat
        ],
        "ways_of_calling": [{"way": line.way, "at": _time(line.entry.action.at)} for line in own if line.way],
        "discord_ids": list(dict.fromkeys(str(line.source[0]) for line in own if line.source)),
    }


def _call(entry: Entry) -> dict[str, Any]:
    action = entry.action
    call = {"call": action.kind.value, "cards": [write_trio(trio) for trio in action.trios], "at": _time(action.at)}
    return call | {"verdict": entry.verdict} | ({"grid": action.number} if action.number else {})


def _time(at: int) -> str:
    return datetime.fromtimestamp(at / SECOND, UTC).isoformat(timespec="milliseconds")


def _ids_as_text(tables: dict[str, list[dict[str, Any]]]) -> dict[str, list[dict[str, Any]]]:
    # Many JSON readers round a number as long as a Discord id.
    long = ("user_id", "opponent_id", "guild_id", "channel_id", "role_id", "message_id", "plan_id", "source_id")
    return {
        name: [row | {key: str(row[key]) for key in long if row.get(key) is not None} for row in rows]
        for name, rows in tables.items()
    }
