"""Every name for a zone, from the tz database, CLDR and GeoNames. Nothing is loaded until a name is looked up."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from triadbot.language import languages
from triadbot.resources import data_text

# Only the names that the data leaves ambiguous or lacks. The first zone is taken, and the others are offered.
_AMBIGUOUS = {
    "ET, EST, EDT, Eastern, US Eastern, East Coast, NYC, NY, DC, Washington DC": "America/New_York",
    "CT, CDT, Central, US Central": "America/Chicago",
    "CST": "America/Chicago Asia/Shanghai America/Mexico_City",
    "MT, MST, MDT, Mountain, US Mountain": "America/Denver America/Phoenix",
    "PT, PDT, Pacific, US Pacific, West Coast, LA, SF": "America/Los_Angeles",
    "PST": "America/Los_Angeles Asia/Manila",
    "AST, ADT, Atlantic": "America/Halifax America/Puerto_Rico Asia/Riyadh",
    "IST": "Asia/Kolkata Europe/Dublin Asia/Jerusalem",
    "HST, Hawaiian": "Pacific/Honolulu America/Adak",
    "UTC, Z": "UTC",
    "GMT, Greenwich Mean": "UTC Europe/London",
    "BST, British, UK, Britain, Great Britain, England, Scotland, Wales": "Europe/London",
    "WET, WEST, Western European": "Europe/Lisbon",
    "CET, CEST, Central European": "Europe/Berlin",
    "EET, EEST, Eastern European": "Europe/Athens",
    "Korea, 한국": "Asia/Seoul",
    "AET": "Australia/Sydney",
    "NZT, NZ": "Pacific/Auckland",
    "BRT": "America/Sao_Paulo",
    "ICT": "Asia/Bangkok",
    "PHT": "Asia/Manila",
    "HK": "Asia/Hong_Kong",
    "KL": "Asia/Kuala_Lumpur",
    "CDMX": "America/Mexico_City",
    "SGT": "Asia/Singapore",
    "GST, UAE": "Asia/Dubai",
    "Bangalore, Bombay, Madras": "Asia/Kolkata",
    "Cologne, Frankfurt": "Europe/Berlin",
}
_OTHER_COUNTRY_NAMES = {"US": ("US", "USA", "America"), "NL": ("Holland",), "CZ": ("Czech Republic",)}
_REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_SHARE_OF_A_COUNTRY = 0.9
_LONGEST = 100
_YEAR = 2026
# Words that tell no zone from another: "Pacific Standard Time", "Goyang-si".
_NEEDLESS = re.compile(r" (?:standard|daylight|summer|time|zone|timezone|si)\b| ?(?:표준시|시간)$|^the ")


@dataclass(frozen=True, slots=True)
class NamedZones:
    name: str
    zones: tuple[str, ...]
    """The likeliest first."""
    sure: bool = True
    """Whether the first may be taken without asking."""


def fold(name: str) -> str:
    """Without case, accents, punctuation and needless words, so that "São Paulo time" meets `Sao_Paulo`."""
    letters = "".join(
        each for each in unicodedata.normalize("NFKD", name[:_LONGEST]) if not unicodedata.combining(each)
    )
    words = unicodedata.normalize("NFC", letters).casefold().replace("&", "and")
    words = re.sub(r"_|-(?!\d)", " ", re.sub(r"(?<=\w)[.'’]", "", words))
    return "/".join(_NEEDLESS.sub("", " ".join(part.split())) for part in words.split("/"))


def clocks(zone: tzinfo) -> tuple[timedelta | None, ...]:
    """A zone's offsets through a year."""
    return tuple(datetime(_YEAR, month, day, tzinfo=zone).utcoffset() for month in range(1, 13) for day in (1, 15))


@cache
def listed_keys() -> dict[str, str]:
    """Every zone by its folded key. The two left out are not the same place, or any place, on every machine."""
    return {fold(key): key for key in sorted(available_timezones() - {"localtime", "Factory"})}


@cache
def named_zones() -> dict[str, NamedZones]:
    """By folded name. Where a name has two meanings, the earlier source here has it, and the other is offered."""
    from babel import Locale

    locales = [Locale.parse(language, sep="-") for language in languages()]
    keys = sorted(listed_keys().values(), key=lambda key: -_people()[key])
    regional = [key for key in keys if key.partition("/")[0] in _REGIONS]
    sources = (
        (NamedZones(name, tuple(zones.split())) for names, zones in _AMBIGUOUS.items() for name in names.split(", ")),
        _grouped([*_own_cities(regional, locales), *((name, key) for name, key, *_ in _rows("cities.tsv"))]),
        _countries(locales),
        _grouped((name, key) for _, key, _, *others in _rows("cities.tsv") for name in others),
        _states(),
        _grouped(_spoken_names(regional, locales)),
        # `Etc/GMT+5` is five hours behind GMT, the opposite of what people mean by it, so it is never offered.
        (NamedZones("", (key,)) for key in keys if not key.startswith("Etc/")),
    )
    known, found = set(keys), dict[str, NamedZones]()
    for named in (named for source in sources for named in source):
        # The machine's tz database may be older than CLDR and GeoNames.
        if zones := tuple(key for key in named.zones if key in known):
            name = fold(named.name or zones[0])
            first = found.get(name) or replace(named, zones=zones)
            found[name] = replace(first, zones=tuple(dict.fromkeys(first.zones + zones)))
    return found


def _rows(file: str) -> Iterator[list[str]]:
    return (line.split("\t") for line in data_text(file).splitlines() if not line.startswith("#"))


@cache
def _people() -> Counter[str]:
    people = Counter[str]()
    for _, key, thousands, *_ in _rows("cities.tsv"):
        people[key] += int(thousands)
    return people


def _grouped(pairs: Iterable[tuple[str, str]]) -> Iterator[NamedZones]:
    """Each name with its zones, in the order given."""
    groups = defaultdict[str, list[tuple[str, str]]](list)
    for name, key in pairs:
        groups[fold(name)].append((name, key))
    return (NamedZones(group[0][0], tuple(dict.fromkeys(key for _, key in group))) for group in groups.values())


def _own_cities(keys: list[str], locales: list[Any]) -> Iterator[tuple[str, str]]:
    for key in keys:
        if (city := key.rpartition("/")[2]) not in ("North", "South", "West"):
            yield city.replace("_", " "), key
        yield from ((name, key) for locale in locales if (name := locale.time_zones.get(key, {}).get("city")))


def _countries(locales: list[Any]) -> Iterator[NamedZones]:
    """A country stands for its biggest zone when nearly everyone there keeps that zone's time."""
    from babel.core import get_global

    known = set(listed_keys().values())
    for code, keys in get_global("territory_zones").items():
        zones = sorted(known.intersection(keys), key=lambda key: (-_people()[key], key))
        if not zones or not code.isalpha():
            continue
        weights = {key: _people()[key] + 1 for key in zones}
        agreeing = sum(weight for key, weight in weights.items() if clocks(ZoneInfo(key)) == clocks(ZoneInfo(zones[0])))
        sure = agreeing >= _SHARE_OF_A_COUNTRY * sum(weights.values())
        for name in (*(locale.territories.get(code, code) for locale in locales), *_OTHER_COUNTRY_NAMES.get(code, ())):
            yield NamedZones(name.partition(" (")[0], tuple(zones), sure)


def _states() -> Iterator[NamedZones]:
    """A state or a province stands for its biggest zone when all its zones keep the same time."""
    known = set(listed_keys().values())
    for name, *keys in _rows("regions.tsv"):
        yield NamedZones(name, tuple(keys), len({clocks(ZoneInfo(key)) for key in known.intersection(keys)}) == 1)


def _spoken_names(keys: list[str], locales: list[Any]) -> Iterator[tuple[str, str]]:
    """Such as "KST" and "Korean Standard Time"."""
    from babel.core import get_global

    for key in keys:
        for month in (1, 7):
            if (short := datetime(_YEAR, month, 1, tzinfo=ZoneInfo(key)).tzname() or "").isalpha():
                yield short, key
        for locale in locales:
            names = locale.meta_zones.get(get_global("meta_zones").get(key), {}).get("long", {})
            yield from ((name, key) for name in names.values())
