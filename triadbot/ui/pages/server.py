"""A server's settings, and what the bot lacks to follow them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import discord

from triadbot.game.days import write_time
from triadbot.language import tr
from triadbot.store.schedules import Schedule
from triadbot.store.servers import MatchSettings
from triadbot.ui import permissions
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.rooms import channels_of
from triadbot.ui.permissions import bot_lacks, lacking
from triadbot.ui.words import fitted, lines, plain, stamp


def where_matches_go(settings: MatchSettings) -> str:
    if not settings.threads:
        return "in the channel where they are asked for"
    if settings.private:
        return "in private threads"
    return f"in posts in <#{settings.forum_id}>" if settings.forum_id else "in public threads"


def schedule_line(schedule: Schedule) -> str:
    role = f" · notifies <@&{schedule.role_id}>" if schedule.role_id else ""
    return (
        f"**{format_name(schedule.post)}** in <#{schedule.channel_id}> every day at {write_time(schedule.minute)} "
        f"{plain(schedule.zone)}{role}. Next post: {stamp(schedule.due_at, 'f')} ({stamp(schedule.due_at)})."
    )


def settings_scene(
    guild: discord.Guild,
    held_here: discord.Permissions,
    settings: MatchSettings,
    schedules: Sequence[Schedule],
    room_ids: list[int],
    still_locked: Collection[int],
    excluded: Collection[str],
    *,
    intent_withdrawn: bool,
) -> Post:
    no_intent = tr(
        "I can't read typed calls: Discord has withdrawn my Message Content Intent, which whoever runs me can switch "
        "on again. The keypad and slash commands still work."
    )
    problems = [
        *([no_intent] if intent_withdrawn else []),
        *_schedule_problems(guild, schedules),
        *_problems_here(held_here, settings),
        *_forum_problems(guild, settings),
        *(f"<#{room}> is still locked for a player: give me Manage Roles there." for room in still_locked),
        *filter(None, map(permissions.why_not_lockable, channels_of(guild, room_ids))),
    ]
    rooms = fitted([f"<#{room}>" for room in room_ids], 240, "and {} more").replace("\n", " ")
    names = fitted([plain(name) for name in excluded], 160, "and {} more").replace("\n", ", ")
    text = lines(
        "## Settings",
        f"Matches are played {where_matches_go(settings)}.",
        f"Member rooms: {rooms or 'none'}",
        f"Left out of the rankings: {names or 'nobody'}",
        *[schedule_line(each) for each in schedules] or ["No post is scheduled. Try `/setup schedule`."],
        fitted([f"⚠️ {each}" for each in problems], 780, "⚠️ And {} more.") or "✅ I have every permission that I need.",
    )
    return Post(text)


def _schedule_problems(guild: discord.Guild, schedules: Sequence[Schedule]) -> list[str]:
    problems = []
    for each in schedules:
        channel = guild.get_channel(each.channel_id)
        if not channel:
            problems.append(f"The {format_name(each.post)} post's channel has been deleted. Schedule it again.")
        elif names := bot_lacks(channel, permissions.TO_POST_DAILY):
            problems.append(f"The {format_name(each.post)} post can't be made: I need {names} in {channel.mention}.")
        elif each.problem:
            problems.append(f"The last {format_name(each.post)} post was not made: {each.problem}.")
    return problems


def _problems_here(held: discord.Permissions, settings: MatchSettings) -> list[str]:
    needs = {
        "run games": permissions.TO_PLAY,
        "remove typed Daily calls and spectators' answers": permissions.TO_REMOVE_POSTS,
    }
    if settings.threads and (settings.private or not settings.forum_id):
        needs["open match threads"] = (
            permissions.TO_OPEN_PRIVATE_THREADS if settings.private else permissions.TO_OPEN_THREADS
        )
    return [f"To {what} here, I need {names}." for what, needed in needs.items() if (names := lacking(held, needed))]


def _forum_problems(guild: discord.Guild, settings: MatchSettings) -> list[str]:
    if not settings.forum_id:
        return []
    if not (forum := guild.get_channel(settings.forum_id)):
        return ["The match forum has been deleted, so matches get threads."]
    names = bot_lacks(forum, permissions.TO_OPEN_POSTS)
    return [f"To open matches in {forum.mention}, I need {names}."] if names else []
