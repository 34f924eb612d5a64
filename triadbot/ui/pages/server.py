"""A server's settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

import discord

from triadbot.features.daily.settings import DailySettings, ResultsShown
from triadbot.features.schedules.queries import Schedule
from triadbot.game.daily import begins, day_at
from triadbot.game.days import write_time
from triadbot.language import tr, tr_later
from triadbot.play.languages import Languages
from triadbot.play.server_settings import Overview
from triadbot.store.servers import MatchSettings
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import MOST_CHARACTERS, Button, Post, route
from triadbot.ui.pages.settings import server_language_line
from triadbot.ui.words import fitted, lines, plain, stamp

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


def where_matches_go(settings: MatchSettings) -> str:
    if not settings.threads:
        return tr("Matches are played in the channel where they are asked for.")
    if settings.private:
        return tr("Matches are played in private threads.")
    if settings.forum_id:
        return tr("Matches are played in posts in {forum}.", forum=f"<#{settings.forum_id}>")
    return tr("Matches are played in public threads.")


def schedule_line(schedule: Schedule, server_zone: tzinfo) -> str:
    line = tr(
        "**{post}** in {channel} every day at {time} {zone}. Next post: {when} ({countdown}).",
        post=format_name(schedule.post),
        channel=f"<#{schedule.channel_id}>",
        time=write_time(schedule.minute),
        zone=plain(schedule.zone or str(server_zone)),
        when=stamp(schedule.due_at, "f"),
        countdown=stamp(schedule.due_at),
    )
    if not (role_id := schedule.role_to_notify):
        return line
    return f"{line} {tr('It notifies {role}.', role='@everyone' if role_id == schedule.guild_id else f'<@&{role_id}>')}"


def day_line(zone: tzinfo) -> str:
    return tr("The Daily turns at midnight in {zone}.", zone=plain(str(zone)))


def _daily_lines(settings: DailySettings, zone: tzinfo) -> list[str]:
    results = _RESULTS.get((settings.results, bool(settings.channel_id)), tr_later("Results are not posted."))
    champion = [tr("Each week's champion gets {role}.", role=f"<@&{settings.role_id}>")] if settings.role_id else []
    return [day_line(zone), tr(results, channel=f"<#{settings.channel_id}>"), *champion]


def daily_page(settings: DailySettings, zone: tzinfo, now: int, problem: str | None) -> Post:
    today = day_at(now, zone)
    text = lines(
        *_daily_lines(settings, zone),
        problem and f"⚠️ {problem}",
        tr("-# Today's is #{number}, and the next comes {when}.", number=today, when=stamp(begins(today + 1, zone))),
    )
    unset = [
        *([Button(tr("Drop the channel"), route("dailyunset", "channel"))] if settings.channel_id else []),
        *([Button(tr("Drop the role"), route("dailyunset", "role"))] if settings.role_id else []),
    ]
    return Post(text, buttons=[unset] if unset else [])


def settings_page(
    guild: discord.Guild,
    overview: Overview,
    zone: tzinfo,
    room_ids: Sequence[int],
    problems: Sequence[str],
    languages: Languages,
) -> Post:
    more = tr("and {count} more", count="{}")
    rooms = fitted([f"<#{room}>" for room in room_ids], 200, more).replace("\n", " ")
    names = fitted([plain(name) for name in overview.excluded], 160, more).replace("\n", ", ")
    daily = overview.daily if guild.get_role(overview.daily.role_id or 0) else replace(overview.daily, role_id=None)
    schedules = [replace(each, role_deleted=not guild.get_role(each.role_id or 0)) for each in overview.schedules]
    settings = (
        server_language_line(languages, guild.id),
        where_matches_go(overview.matches),
        tr("Member rooms: {rooms}", rooms=rooms) if rooms else tr("Member rooms: none"),
        tr("Left out of the rankings: {names}", names=names) if names else tr("Left out of the rankings: nobody"),
        *_daily_lines(daily, zone),
        *([schedule_line(each, zone) for each in schedules] or [tr("No post is scheduled. Try `/setup schedule`.")]),
    )
    text = lines(tr("## Settings"), *(f"- {each}" for each in settings))
    room = MOST_CHARACTERS - len(text) - 40
    warnings = fitted([f"⚠️ {each}" for each in problems], room, tr("⚠️ And {count} more.", count="{}"))
    return Post(lines(text, warnings or tr("✅ I have every permission that I need.")))
