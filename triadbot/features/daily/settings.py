"""How a server runs its Daily."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import tzinfo
from enum import StrEnum

from sqlalchemy import Connection, bindparam, select

from triadbot.features.daily import attempts
from triadbot.features.daily.tables import daily_settings
from triadbot.game.daily import day_at
from triadbot.game.days import zone_of
from triadbot.store import settings
from triadbot.store.tables import upsert

_OF_SERVER = select(daily_settings).where(daily_settings.c.guild_id == bindparam("guild"))


class ResultsShown(StrEnum):
    SCOREBOARD = "board"
    EACH = "each"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class DailySettings:
    zone: str | None = None
    results: ResultsShown = ResultsShown.SCOREBOARD
    channel_id: int | None = None
    role_id: int | None = None
    """The champion's role."""


def of_server(db: Connection, guild_id: int) -> DailySettings:
    row = db.execute(_OF_SERVER, {"guild": guild_id}).first()
    zone = settings.zone_of_server(db, guild_id)
    return DailySettings(zone, ResultsShown(row.results), row.channel_id, row.role_id) if row else DailySettings(zone)


def change(db: Connection, guild_id: int, /, **changes: str | int | None) -> None:
    if zone := changes.pop("zone", None):
        settings.set_zone_of_server(db, guild_id, str(zone))
    if changes:
        upsert(db, daily_settings, {"guild_id": guild_id, "results": ResultsShown.SCOREBOARD, **changes}, changes)


def change_at(db: Connection, guild_id: int, now: int, usual_zone: tzinfo, /, **changes: str | int | None) -> None:
    """A zone further east may be a day or two ahead. The Dailies that a change to it passes over break no streak."""

    def today() -> int:
        zone = of_server(db, guild_id).zone
        return day_at(now, zone_of(zone) if zone else usual_zone)

    before = today()
    change(db, guild_id, **changes)
    attempts.skip(db, guild_id, range(before, today()))
