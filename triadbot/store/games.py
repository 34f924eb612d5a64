"""Saves and loads games, with their seats and their logs."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, func, insert, select, update

from triadbot.game.actions import Outcome
from triadbot.game.cards import Deck
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.state import State
from triadbot.store import decks, people, results
from triadbot.store.encoding import line_values, read_line, read_rules, write_rules
from triadbot.store.records import Line, Place, Player, Record, Shards
from triadbot.store.results import StorageHooks
from triadbot.store.tables import LeftOut, actions, games, seats

_ADD_ACTIONS = insert(actions)
_CHANGE_GAME = update(games).where(games.c.id == bindparam("game_id"))
_LOGS = select(actions).where(actions.c.game_id.in_(bindparam("ids"))).order_by(actions.c.game_id, actions.c.seq)
_LOADED_AT_ONCE = 500

Link = Callable[[Connection, int], object]
"""An extra write that needs a new game's id. It runs in the same transaction that creates the game."""

log = logging.getLogger(__name__)

Rows = tuple[dict[str, Any], list[dict[str, Any]]]


def create(db: Connection, record: Record, link: Link | None = None) -> Record:
    """Stores a new game, and returns it with its id."""
    values = {
        "format": record.format.key,
        "deck": record.replay().deck.value,
        "numbers": write_rules(record.rules),
        **asdict(record.place),
        "language": record.language,
        "told": 0,
        "day": record.day,
        "started_at": record.started_at,
    }
    game_id: int = db.execute(insert(games).returning(games.c.id), values).scalar_one()
    decks.keep(db, record.rules.own_deck)
    stored = replace(record, id=game_id, players=[], lines=[], design=decks.design_of(db, record.rules.own_deck))
    _append(db, stored, record.lines)
    players = _add_seats(db, stored, record.players)
    if link:
        link(db, game_id)
    return replace(stored, players=players, lines=list(record.lines))


def extend(
    db: Connection,
    record: Record,
    lines: Sequence[Line],
    joining: Sequence[Player],
    before: State,
    after: State,
    hooks: Sequence[StorageHooks],
) -> list[Player]:
    """Adds lines to a game's log, and stores its results if the game has now ended. Returns all its players.

    This fails if another process has added to the same log first.
    """
    _append(db, record, lines)
    joined = _add_seats(db, record, joining)
    if before.ending:
        results.retract(db, record, before.deck, before.results(), hooks)
    if after.ending:
        results.record(db, record, after, lines[-1].entry.action.at, hooks)
        if record.format.audience.seats_newcomers:
            # One of them may have deleted their data through another process, and must not be named in the result.
            return people.seated(db, [record.id])[record.id]
    return record.players + joined


def _append(db: Connection, record: Record, lines: Sequence[Line]) -> None:
    if rows := [line_values(record.id, seq, line) for seq, line in enumerate(lines, len(record.lines))]:
        db.execute(_ADD_ACTIONS, rows)


def _add_seats(db: Connection, record: Record, players: Sequence[Player]) -> list[Player]:
    for seat, player in enumerate(players, len(record.players)):
        db.execute(insert(seats), {"game_id": record.id, "seat": seat, "user_id": player.user_id})
        people.remember_name(db, record.place.guild_id, player)
    return people.seated(db, [record.id], len(record.players))[record.id] if players else []


def note_told(db: Connection, told: Mapping[int, int]) -> None:
    """Stores how many lines of each game's log have been shown on its board. The keys are the games' ids."""
    db.execute(_CHANGE_GAME, [{"game_id": game_id, "told": lines} for game_id, lines in told.items()])


def note_messages(db: Connection, game_id: int, board_ids: Collection[int], opening_id: int | None) -> None:
    """Stores the message ids of a game's boards and opening post, to edit or delete them after a restart."""
    values = {"board_ids": " ".join(map(str, board_ids)) or None, "opening_id": opening_id}
    db.execute(_CHANGE_GAME, {"game_id": game_id, **values})


def close(db: Connection, game_id: int, lines: int) -> None:
    """Marks an ended game as closed, so that a restart won't load it and handle its ending again.

    It does nothing if the game's log now has more than `lines` lines.
    """
    added = exists().where(actions.c.game_id == game_id, actions.c.seq >= lines)
    db.execute(update(games).where(games.c.id == game_id, ~added).values(closed_at=games.c.ended_at))


def load(db: Connection, game_id: int) -> Record | None:
    return next(iter(load_many(db, [game_id])), None)


def load_many(db: Connection, ids: Sequence[int]) -> list[Record]:
    """Returns the games among `ids` that exist and can be read, in that order."""
    return try_to_load(db, ids)[0]


def try_to_load(db: Connection, ids: Sequence[int]) -> tuple[list[Record], dict[int, str]]:
    """Loads games. Returns those that can be read, and by id the error text for each one whose rows are damaged."""
    found: dict[int, Record] = {}
    faults = {}
    for start in range(0, len(ids), _LOADED_AT_ONCE):
        some = ids[start : start + _LOADED_AT_ONCE]
        rows = db.execute(select(games).where(games.c.id.in_(some), games.c.set_aside.is_(None))).all()
        players, logs = people.seated(db, some), defaultdict(list)
        for line in db.execute(_LOGS, {"ids": some}):
            logs[line.game_id].append(line)
        for row in rows:
            try:
                found[row.id] = _record(row, players[row.id], logs[row.id])
            except Exception as error:
                faults[row.id] = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    design_of = cache(partial(decks.design_of, db))
    for record in found.values():
        record.design = design_of(record.rules.own_deck)
    return [found[game_id] for game_id in ids if game_id in found], faults


def _record(row: Row[Any], players: list[Player], log: Sequence[Row[Any]]) -> Record:
    """Builds a game from its rows. Damaged rows may raise any kind of error."""
    format_, place, deck = FORMATS[row.format], Place(row.guild_id, row.channel_id, row.without_bot), Deck(row.deck)
    rules, lines = read_rules(format_, row.numbers), [read_line(deck, line) for line in log]
    record = Record(format_, rules, place, players, lines, row.day, row.id, row.language, row.told)
    record.board_ids, record.opening_id = tuple(map(int, (row.board_ids or "").split())), row.opening_id
    if log[-1].seq != len(log) - 1:
        raise ValueError("a line of its log is missing")
    if len(record.replay().results()) > len(players):
        raise ValueError("one of its seats is missing")
    return record


def unclosed(db: Connection, shards: Shards) -> list[Record]:
    """Returns the games that a restart must load, oldest first: those in play, and those ended but not yet closed."""
    return load_many(db, unclosed_ids(db, shards))


def unclosed_ids(db: Connection, shards: Shards) -> list[int]:
    rows = db.execute(select(games.c.id, games.c.guild_id).where(games.c.closed_at.is_(None)).order_by(games.c.id))
    return [game_id for game_id, guild_id in rows.all() if shards.serves(guild_id)]


def ids_of(db: Connection, user_id: int) -> list[int]:
    """Returns the ids of every game in which a person has a seat, oldest first."""
    return list(db.scalars(select(seats.c.game_id).where(seats.c.user_id == user_id).order_by(seats.c.game_id)))


def move(db: Connection, game_id: int, place: Place) -> None:
    db.execute(update(games).where(games.c.id == game_id).values(asdict(place)))


def private_in_play(db: Connection, user_id: int) -> int | None:
    """Returns the id of a person's newest unfinished game among those that only they can see."""
    private = games.c.format.in_([key for key, each in FORMATS.items() if each.audience.follows_player])
    own = select(seats.c.game_id).join(games).where(seats.c.user_id == user_id, seats.c.outcome.is_(None), private)
    game_id: int | None = db.scalar(own.order_by(seats.c.game_id.desc()).limit(1))
    return game_id


def unreadable_in_play(db: Connection, shards: Shards, known: Collection[int] = ()) -> dict[int, str]:
    """Returns what is wrong with each game in play that can't be read, by id. The `known` games are skipped."""
    return try_to_load(db, [game_id for game_id in unclosed_ids(db, shards) if game_id not in known])[1]


def set_aside(db: Connection, shards: Shards, known: Collection[int], now: int, hooks: Sequence[StorageHooks]) -> None:
    """Ends, with no result, each unfinished game whose stored rules or log can't be replayed. The log is kept.

    `known` holds the ids of the games that did load, which are not tried again.
    """
    for game_id, why in unreadable_in_play(db, shards, known).items():
        log.warning("Game %d can't be read, and is set aside: %s", game_id, why)
        ended = {"ended_at": func.coalesce(games.c.ended_at, now), "closed_at": now, "set_aside": why}
        db.execute(update(games).filter_by(id=game_id).values(ended))
        undecided = update(seats).filter_by(game_id=game_id, outcome=None)
        db.execute(undecided.values(outcome=Outcome.ABANDONED.value, ranked=False))
        people.unseat(db, seats.c.game_id == game_id, seats.c.left_out == LeftOut.DELETED.value)
        for each in hooks:
            each.set_aside(db, game_id, now)


def already_aside(db: Connection) -> dict[int, str]:
    """Maps the id of each game that `set_aside` has ended to the error that made it unreadable."""
    rows = db.execute(select(games.c.id, games.c.set_aside).where(games.c.set_aside.is_not(None)).order_by(games.c.id))
    return {row.id: row.set_aside for row in rows}


def raw_rows_of(db: Connection, game_id: int, user_id: int) -> Rows:
    """Returns a person's rows of an unreadable game, for their export: the game with their seat, and their actions."""
    seated = select(games, seats).join_from(games, seats).where(games.c.id == game_id, seats.c.user_id == user_id)
    game = dict(db.execute(seated).mappings().first() or {})
    columns = select(
        actions.c.kind, actions.c.at, actions.c.trios, actions.c.verdict, actions.c.source_id, actions.c.way
    )
    own = columns.filter_by(game_id=game_id, seat=game.get("seat"), referee_id=None).order_by(actions.c.seq)
    return game, [dict(row) for row in db.execute(own).mappings()]
