"""Finding tournaments: a server's, a game's and a person's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, select

from triadbot.features.matches.tables import ratings
from triadbot.game.ratings import Rating
from triadbot.game.tournaments.state import LIVE
from triadbot.store.tables.tournaments import entrants, pairings, tournaments

_IS_LIVE = tournaments.c.stage.in_(sorted(stage.value for stage in LIVE))
_LISTED = select(tournaments.c.id, tournaments.c.name, tournaments.c.channel_id, _IS_LIVE)


@dataclass(frozen=True, slots=True)
class ListedTournament:
    id: int
    name: str
    channel_id: int
    live: bool


def in_server(db: Connection, guild_id: int) -> list[ListedTournament]:
    """The live ones, and then the rest, newest first."""
    listed = _LISTED.where(tournaments.c.guild_id == guild_id).order_by(_IS_LIVE.desc(), tournaments.c.id.desc())
    return [ListedTournament(*row) for row in db.execute(listed)]


def of_game(db: Connection, game_id: int) -> int | None:
    is_its_game = (pairings.c.game_id == game_id) | (pairings.c.void_game_id == game_id)
    found: int | None = db.scalar(select(pairings.c.tournament_id).where(is_its_game))
    return found


def entered_by(db: Connection, user_id: int) -> list[int]:
    """Oldest first."""
    own = select(entrants.c.tournament_id).filter_by(user_id=user_id)
    return list(db.scalars(own.order_by(entrants.c.tournament_id)))


def titles(db: Connection, user_id: int, guild_id: int | None) -> list[str]:
    return [each.name for each in won_by(db, user_id, guild_id)]


def won_by(db: Connection, user_id: int, guild_id: int | None) -> list[ListedTournament]:
    """The tournaments that someone has won in one server, or in all, newest first."""
    won = _LISTED.join(entrants).where(entrants.c.seed == tournaments.c.champion, entrants.c.user_id == user_id)
    here = [] if guild_id is None else [tournaments.c.guild_id == guild_id]
    return [ListedTournament(*row) for row in db.execute(won.where(*here).order_by(tournaments.c.id.desc()))]


def ratings_in(db: Connection, guild_id: int, format_key: str) -> Mapping[int, float]:
    """By user id. Someone with no rating has a newcomer's."""
    rated = select(ratings.c.user_id, ratings.c.mu).filter_by(guild_id=guild_id, format=format_key)
    return defaultdict(lambda: Rating().mu, {row.user_id: row.mu for row in db.execute(rated)})
