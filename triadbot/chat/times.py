"""Reads command options that hold a zone, a time of day, or a date and time, and explains any that are unclear."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timezone, tzinfo

import discord
from discord import app_commands

from triadbot.chat.ids import time_of
from triadbot.chat.words import plain, stamp
from triadbot.errors import PlayerError
from triadbot.game import moments, times
from triadbot.game.days import zone_of
from triadbot.game.times import END_OF_DAY, TimeFlaw, UnclearTimeError
from triadbot.language import tr
from triadbot.zones.finding import find_zone, same_clocks, suggest_zones


@dataclass(frozen=True, slots=True)
class TimeOfDay:
    minute: int
    zone: tzinfo
    is_local: bool = False
    """This is true if no zone was named, so that "9am" means nine on the clock in whichever zone applies."""


@dataclass(frozen=True, slots=True)
class Moment:
    at: int
    zone: tzinfo | None
    """This is the zone that the text was read in, or None if it needed none, as with "in 2 hours"."""
    has_needless_zone: bool = False

    @property
    def understood(self) -> str:
        """Returns the time as text for a reply, in each reader's own zone and in the zone that it was typed for."""
        when = f"{stamp(self.at, 'F')} ({stamp(self.at)})"
        if self.zone:
            clock = clock_time(self.at, self.zone)
            return tr("{when}, which is {time} in {zone}", when=when, time=clock, zone=self.zone)
        return tr("{when}, in any zone, so `timezone` does not apply", when=when) if self.has_needless_zone else when


def read_zone(typed: str) -> tzinfo:
    """Returns the zone that was typed, or raises PlayerError. Store it as `str(zone)`, which `days.zone_of` reads."""
    if zone := find_zone(typed):
        return zone
    if offered := ", ".join(f"`{key}`" for key, _ in suggest_zones(typed)[:4] if typed.strip()):
        raise PlayerError(
            tr(
                "I can't tell which time zone “{typed}” is. Try one of these: {zones}",
                typed=_quoted(typed),
                zones=offered,
            )
        )
    raise PlayerError(
        tr(
            "I don't know that time zone: “{typed}”. Give a big city, a country, or an offset such as UTC+2.",
            typed=_quoted(typed),
        )
    )


def read_time_of_day(typed: str, zone_option: str | None, usual: tzinfo) -> TimeOfDay:
    """Reads a time of day, in the zone named by its text or the `timezone` option, or else in `usual`."""
    if (at := times.read_timestamp(typed)) is not None:
        zone = _zone_for("", zone_option, usual)
        local = datetime.fromtimestamp(at // 1000, zone)
        return TimeOfDay(local.hour * 60 + local.minute, zone)
    with _explained():
        time = times.read_time(typed)
    return TimeOfDay(time.minute % END_OF_DAY, _zone_for(time.zone, zone_option, usual), not (time.zone or zone_option))


def zone_named(typed: str, zone_option: str | None) -> bool:
    """Returns whether a time of day came with a zone, in its text or in the `timezone` option."""
    with _explained():
        return bool(zone_option or (times.read_timestamp(typed) is None and times.read_time(typed).zone))


def clock_time(at: int, zone: tzinfo) -> str:
    return f"{datetime.fromtimestamp(at // 1000, zone):%H:%M}"


def read_at(typed: str, zone_option: str | None, usual: tzinfo, now: int) -> Moment:
    """Reads a date and time up to a year ahead.

    Its zone is the one named in the text or in the `timezone` option, or else `usual`.
    """
    used: list[tzinfo] = []

    def zone_for(in_text: str) -> tzinfo:
        used.append(_zone_for(in_text, zone_option, usual))
        return used[0]

    with _explained():
        at = moments.read_moment(typed, now, zone_for)
    if used:
        return Moment(at, used[0])
    if zone_option:
        read_zone(zone_option)
    return Moment(at, None, has_needless_zone=bool(zone_option))


def zone_understood(zone: tzinfo, now: int) -> str:
    """Returns a zone's name and its present time for a reply, so that the person notices a wrong zone at once."""
    if isinstance(zone, timezone):
        return tr("{zone} (no summer time), where it is now {time}", zone=zone, time=clock_time(now, zone))
    return tr("{zone}, where it is now {time}", zone=zone, time=clock_time(now, zone))


async def zone_choices(raw: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Suggests zones as someone types in a `timezone` option, each with its present time."""
    choices = []
    # This runs in a thread because the first look-up loads the names.
    for key, name in await asyncio.to_thread(suggest_zones, typed):
        clock = clock_time(time_of(raw.id), zone_of(key))
        other_name = "" if name.replace(" ", "_") in key else name
        choices.append(app_commands.Choice(name=" · ".join(filter(None, (other_name, key, clock))), value=key))
    return choices


def _zone_for(in_text: str, option: str | None, usual: tzinfo) -> tzinfo:
    named = [read_zone(each) for each in (option, in_text) if each]
    if len(named) == 2 and not same_clocks(*named):
        raise PlayerError(
            tr(
                "The time and `timezone` name two zones: {first} and {second}. Give one.",
                first=named[1],
                second=named[0],
            )
        )
    return named[0] if named else usual


def _quoted(typed: str) -> str:
    return plain(typed[:40])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UnclearTimeError as error:
        raise PlayerError(_explain(error.cause)) from error


def _explain(cause: TimeFlaw) -> str:
    return {
        TimeFlaw.NOT_A_TIME: tr("I can't read that as a time of day. Write it like `9`, `21:30` or `9:30pm EST`."),
        TimeFlaw.NO_SUCH_TIME: tr("There is no such time of day: hours run from 0 to 23, and minutes from 00 to 59."),
        TimeFlaw.WRONG_HALF: tr("That hour does not go with its am or pm. Write it like `9:30pm` or `21:30`."),
        TimeFlaw.NOT_A_MOMENT: tr(
            "I can't read that as a time. Write it like `21:00`, `tomorrow 9pm`, `Sat 21:00`, `2027-01-09 21:00` "
            "or `in 2 hours`."
        ),
        TimeFlaw.NO_TIME: tr("That names a day but no time. Add one, like `Sat 21:00`."),
        TimeFlaw.NO_SUCH_DATE: tr("The calendar has no such date. Write it like `2027-01-09 21:00`."),
        TimeFlaw.DAY_OR_MONTH: tr(
            "I can't tell the day from the month. Write the year first, like `2027-01-09 21:00`."
        ),
        TimeFlaw.WRONG_WEEKDAY: tr("That date is not on that day of the week. Give one or the other."),
        TimeFlaw.PAST: tr("That time has already passed."),
        TimeFlaw.TOO_FAR: tr("That time is more than a year away."),
    }[cause]
