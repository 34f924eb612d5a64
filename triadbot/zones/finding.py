"""Finds the time zone that a text names, and suggests zones for a half-typed text."""

from __future__ import annotations

import re
from datetime import tzinfo
from difflib import get_close_matches
from zoneinfo import ZoneInfo

from triadbot.game.days import zone_of
from triadbot.game.times import tidy
from triadbot.zones.names import fold, listed_keys, named_zones, offsets_through_a_year

MAX_SUGGESTIONS = 25
"""Discord's autocomplete shows no more than this many."""

_OFFSET = re.compile(r"\(?(?:utc|gmt)? ?([+-]) ?(\d\d?)(?:[:.]?(00|30|45)|(\.5))?\)?")
_FURTHEST_HOURS = {"+": 14, "-": 12}
_POPULAR = (
    "UTC America/New_York America/Chicago America/Denver America/Los_Angeles America/Toronto America/Mexico_City "
    "America/Sao_Paulo Europe/London Europe/Paris Europe/Berlin Europe/Athens Europe/Moscow Africa/Lagos "
    "Africa/Johannesburg Asia/Dubai Asia/Kolkata Asia/Jakarta Asia/Singapore Asia/Shanghai Asia/Manila Asia/Seoul "
    "Asia/Tokyo Australia/Sydney Pacific/Auckland"
)


def find_zone(text: str) -> tzinfo | None:
    """Returns the zone that a text means, or None if the text names no zone, or a region with several zones."""
    text = _without_label(text)
    if key := _offset_key(text):
        return zone_of(key)
    for word in (text, *tidy(text).split()):
        if "/" in word and (key := listed_keys().get(fold(word))):
            return ZoneInfo(key)
    if (named := named_zones().get(fold(text))) and named.sure:
        return ZoneInfo(named.zones[0])
    # A city may come with its country, as in "Valencia, Spain".
    city, country = (named_zones().get(fold(part)) for part in text.partition(",")[::2])
    shared = [key for key in city.zones if key in country.zones] if city and country else []
    return ZoneInfo(shared[0]) if shared else None


def suggest_zones(text: str) -> list[tuple[str, str]]:
    """Returns the zones that a half-typed text may mean, likeliest first.

    Each is a pair: the zone's key, such as `Asia/Seoul`, and the name that matched the text, which may be empty.
    """
    text = _without_label(text)
    if not (wanted := fold(text.partition(",")[0])):
        return [(key, "") for key in _POPULAR.split()]
    if key := _offset_key(text):
        return [(key, "")]
    names = [name for name in named_zones() if wanted in name] or get_close_matches(wanted, named_zones(), cutoff=0.75)

    def unlikeliness(name: str) -> tuple[bool, bool, bool, bool]:
        popular = named_zones()[name].zones[0] in _POPULAR.split()
        return name != wanted, not name.startswith(wanted), f" {wanted}" not in f" {name}", not popular

    # If the whole text means a zone but is no known name, as in "Valencia, Spain", that zone comes first.
    found = {str(zone): ""} if fold(text) not in named_zones() and (zone := find_zone(text)) else {}
    for named in (named_zones()[name] for name in sorted(names, key=unlikeliness)):
        for key in named.zones:
            found.setdefault(key, named.name)
    return list(found.items())[:MAX_SUGGESTIONS]


def same_clocks(first: tzinfo, second: tzinfo) -> bool:
    """Whether two zones show the same time all through the year."""
    return offsets_through_a_year(first) == offsets_through_a_year(second)


def _without_label(text: str) -> str:
    """Returns the zone from the label of an autocomplete suggestion, or the text itself if it is not a label.

    When a person pastes a command, Discord sends the suggestion's label in place of its value.
    """
    parts = [part for part in text.split("·") if not re.fullmatch(r"[\d:\s]*", part)]
    return parts[-1].strip() if parts else text


def _offset_key(text: str) -> str | None:
    if not (offset := _OFFSET.fullmatch(tidy(text))):
        return None
    sign, hours, minutes = offset[1], int(offset[2]), 30 if offset[4] else int(offset[3] or 0)
    if hours * 60 + minutes > _FURTHEST_HOURS[sign] * 60:
        return None
    return f"UTC{sign}{hours:02}:{minutes:02}" if hours or minutes else "UTC"
