"""Lists the games that a referee may choose from."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, select

from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import SEATS, MatchRules
from triadbot.game.formats.registry import FORMATS, MATCHES
from triadbot.game.formats.state import Rules
from triadbot.store.encoding import read_rules
from triadbot.store.records import Place
from triadbot.store.tables import games, is_member, members, seats


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game in the list that a referee chooses from. `names` and `scores` are empty unless it is a match."""

    id: int
    format: AnyFormat
    names: tuple[str, ...]
    scores: tuple[int | None, ...]
    ended_at: int | None
    house_rules: str | None
    channel_id: int


def in_channel(
    db: Connection, place: Place, user_id: int | None, most: int, formats: Sequence[AnyFormat] = MATCHES
) -> list[ListedGame]:
    """Lists up to `most` of a channel's games in these formats, newest first. With `user_id`, only that player's."""
    here = [games.c.guild_id == place.guild_id, games.c.channel_id == place.channel_id]
    here += [exists().where(seats.c.game_id == games.c.id, seats.c.user_id == user_id)] if user_id else []
    return _listed(db, here, most, formats)


def newest_in(db: Connection, place: Place, format_: AnyFormat) -> int | None:
    """Returns the id of a channel's newest game of this format, whether it is open or has ended."""
    here = select(games.c.id).filter_by(guild_id=place.guild_id, channel_id=place.channel_id, format=format_.key)
    game_id: int | None = db.scalar(here.order_by(games.c.id.desc()).limit(1))
    return game_id


def in_server(db: Connection, guild_id: int, since: int, most: int, formats: Sequence[AnyFormat]) -> list[ListedGame]:
    return _listed(db, [games.c.guild_id == guild_id, games.c.started_at >= since], most, formats)


def rules_in(game: Row[Any]) -> Rules | None:
    """Reads the rules in a game's row, without loading its log. Returns None if the row is damaged."""
    # A damaged row may raise any kind of error.
    with suppress(Exception):
        return read_rules(FORMATS[game.format], game.numbers)
    return None


def _listed(
    db: Connection, which: list[ColumnElement[bool]], most: int, formats: Sequence[AnyFormat]
) -> list[ListedGame]:
    wanted = games.c.format.in_([each.key for each in formats]) & games.c.set_aside.is_(None)
    found = db.execute(select(games).where(*which, wanted).order_by(games.c.id.desc()).limit(most)).all()
    named = is_member(games.c.guild_id, seats.c.user_id)
    players = db.execute(
        select(seats.c.game_id, members.c.name, seats.c.score)
        .join_from(seats, games)
        .outerjoin(members, named)
        .where(seats.c.game_id.in_([row.id for row in found if FORMATS[row.format] in MATCHES]))
        .order_by(seats.c.seat)
    ).all()
    listed = []
    for row in found:
        rules, own = rules_in(row), [each for each in players if each.game_id == row.id]
        if not rules or (isinstance(rules, MatchRules) and len(own) != len(SEATS)):
            # The game is damaged, so it can't be ruled on.
            continue
        names, scores = tuple(each.name or "" for each in own), tuple(each.score for each in own)
        house = rules.house if isinstance(rules, MatchRules) else None
        listed.append(ListedGame(row.id, FORMATS[row.format], names, scores, row.ended_at, house, row.channel_id))
    return listed
