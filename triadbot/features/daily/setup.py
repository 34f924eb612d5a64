"""What `/setup daily` changes and shows: the server's time zone, where results go, and the champion's role."""

from __future__ import annotations

from datetime import tzinfo

import discord
from sqlalchemy import Connection

from triadbot.chat.feature import Parts
from triadbot.chat.permissions import lacking
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import lines, plain, stamp
from triadbot.errors import PlayerError
from triadbot.features.daily import attempts, scoreboard_queries
from triadbot.features.daily.champions import why_not_givable
from triadbot.features.daily.tables import DailySettings, ResultsShown, daily_settings, settings_of
from triadbot.features.schedules.posting import Schedules
from triadbot.game.daily import begins, day_at, oldest_open
from triadbot.language import tr, tr_later
from triadbot.store.people import set_zone_of_server, zone_of_server
from triadbot.store.tables import upsert

_RESULTS = {
    (ResultsShown.SCOREBOARD, False): tr_later(
        "Results are on one scoreboard a day: the scheduled post, or else a message where the first player finishes "
        "in a channel that everyone can see."
    ),
    (ResultsShown.SCOREBOARD, True): tr_later(
        "Results are on one scoreboard a day: the scheduled post, or else a message in {channel}."
    ),
    (ResultsShown.EACH, False): tr_later("Each result is posted where it was played."),
    (ResultsShown.EACH, True): tr_later("Each result is posted in {channel}."),
}


class DailySetup:
    def __init__(self, parts: Parts, schedules: Schedules) -> None:
        self._db, self._clock, self._calendars = parts.db, parts.clock, parts.calendars
        self._destinations, self._schedules = parts.destinations, schedules

    async def change(self, guild_id: int, zone: tzinfo | None, changes: dict[str, str | int | None]) -> None:
        """Stores a server's new time zone, if `zone` is given, and the `changes` to fields of DailySettings.

        Today's scoreboard, the champion's role and the server's schedules are then updated to match.
        """
        now = self._clock.now()

        def store(db: Connection) -> None:
            if zone:
                # A zone further east may be a day or two ahead. The Dailies that are passed over break no streak.
                before = self._calendars.zone(zone_of_server(db, guild_id))
                attempts.skip(db, guild_id, range(day_at(now, before), day_at(now, zone)))
                set_zone_of_server(db, guild_id, str(zone))
            if changes:
                upsert(
                    db, daily_settings, {"guild_id": guild_id, "results": ResultsShown.SCOREBOARD, **changes}, changes
                )
            scoreboard_queries.outdate(db, guild_id, oldest_open(now))
            scoreboard_queries.outdate_champion(db, guild_id, now)

        if zone or changes:
            await self._db.write(store)
        if zone:
            await self._schedules.follow_server_zone(guild_id)

    async def set_zone_if_none(self, guild_id: int, zone: tzinfo) -> None:
        if not await self._db.read(zone_of_server, guild_id):
            await self.change(guild_id, zone, {})

    async def page(self, guild_id: int) -> Post:
        settings, zone = await self._db.read(settings_of, guild_id), await self._calendars.server_zone(guild_id)
        problem = champion_problem(self._destinations.guild(guild_id), settings)
        today = day_at(self._clock.now(), zone)
        text = lines(
            *daily_lines(settings, zone),
            problem and f"⚠️ {problem}",
            tr(
                "-# Today's is #{number}, and the next comes {when}.", number=today, when=stamp(begins(today + 1, zone))
            ),
        )
        unset = [
            *([Button(tr("Drop the channel"), route("dailyunset", "channel"))] if settings.channel_id else []),
            *([Button(tr("Drop the role"), route("dailyunset", "role"))] if settings.role_id else []),
        ]
        return Post(text, buttons=[unset] if unset else [])


def day_line(zone: tzinfo) -> str:
    return tr("A new Daily starts at midnight in {zone}.", zone=plain(str(zone)))


def daily_lines(settings: DailySettings, zone: tzinfo) -> list[str]:
    results = _RESULTS.get((settings.results, bool(settings.channel_id)), tr_later("Results are not posted."))
    champion = [tr("Each week's champion gets {role}.", role=f"<@&{settings.role_id}>")] if settings.role_id else []
    return [day_line(zone), tr(results, channel=f"<#{settings.channel_id}>"), *champion]


def champion_problem(guild: discord.Guild, settings: DailySettings) -> str | None:
    if not settings.role_id:
        return None
    role = guild.get_role(settings.role_id)
    return why_not_givable(role) if role else tr("The champion's role has been deleted. `/setup daily` takes another.")


def check_champion_role(role: discord.Role, held_by_admin: discord.Permissions) -> None:
    if role.is_default() or role.managed:
        raise PlayerError(tr("Discord lets nobody give that role. Make a plain one for the champion."))
    # Otherwise an admin could gain permissions by winning a week.
    if not held_by_admin.administrator and (
        names := lacking(held_by_admin, role.permissions & discord.Permissions.elevated())
    ):
        raise PlayerError(tr("That role grants {permissions}, which you do not have yourself.", permissions=names))
