"""Every name for a zone, from the tz database, CLDR and GeoNames. Nothing is loaded until a name is looked up."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global

from triadbot.language import languages
from triadbot.resources import data_text

# These are the names that the data leaves ambiguous or lacks. The first zone is taken, and the others are offered.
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
# These words tell no zone from another, as in "Pacific Standard Time", "Goyang-si".
_NEEDLESS = re.compile(r" (?:standard|daylight|summer|time|zone|timezone|si)\b| ?(?:표준시|시간)$|^the ")


@dataclass(frozen=True, slots=True)
class NamedZones:
    name: str
    zones: tuple[str, ...]
    """The keys of the zones that the name may mean, likeliest first."""
    sure: bool = True
    """Whether the first zone may be taken without asking the person to choose."""


def fold(name: str) -> str:
    """Returns a name in the form used for matching: without case, accents, punctuation or words such as "time".

    For example, "São Paulo time" and `Sao_Paulo` both become "sao paulo".
    """
    letters = "".join(
        each for each in unicodedata.normalize("NFKD", name[:_LONGEST]) if not unicodedata.combining(each)
    )
    words = unicodedata.normalize("NFC", letters).casefold().replace("&", "and")
    words = re.sub(r"_|-(?!\d)", " ", re.sub(r"(?<=\w)[.'’]", "", words))
    return "/".join(_NEEDLESS.sub("", " ".join(part.split())) for part in words.split("/"))


def offsets_through_a_year(zone: tzinfo) -> tuple[timedelta | None, ...]:
    return tuple(datetime(_YEAR, month, day, tzinfo=zone).utcoffset() for month in range(1, 13) for day in (1, 15))


@cache
def listed_keys() -> dict[str, str]:
    """Maps each zone's key as `fold` simplifies it, such as "america/new york", to the real key.

    `localtime` and `Factory` are left out, as they name no one place.
    """
    return {fold(key): key for key in sorted(available_timezones() - {"localtime", "Factory"})}


@cache
def named_zones() -> dict[str, NamedZones]:
    """Maps every known name, as `fold` simplifies it, to the zones that the name may mean.

    If several sources have the same name, the zones from the earlier source come first.
    """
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
    """Returns how many thousand people live in each time zone's cities, as `cities.tsv` lists them."""
    people = Counter[str]()
    for _, key, thousands, *_ in _rows("cities.tsv"):
        people[key] += int(thousands)
    return people


def _grouped(pairs: Iterable[tuple[str, str]]) -> Iterator[NamedZones]:
    """Gathers (name, zone) pairs into one entry for each name, keeping the zones in the order given."""
    groups = defaultdict[str, list[tuple[str, str]]](list)
    for name, key in pairs:
        groups[fold(name)].append((name, key))
    return (NamedZones(group[0][0], tuple(dict.fromkeys(key for _, key in group))) for group in groups.values())


def _own_cities(keys: list[str], locales: list[Locale]) -> Iterator[tuple[str, str]]:
    for key in keys:
        if (city := key.rpartition("/")[2]) not in ("North", "South", "West"):
            yield city.replace("_", " "), key
        yield from ((name, key) for locale in locales if (name := locale.time_zones.get(key, {}).get("city")))


def _countries(locales: list[Locale]) -> Iterator[NamedZones]:
    """Yields each country's name with its zones, the most populous first.

    The first zone is taken without asking if nearly everyone in the country keeps that zone's time.
    """
    known = set(listed_keys().values())
    for code, keys in get_global("territory_zones").items():
        zones = sorted(known.intersection(keys), key=lambda key: (-_people()[key], key))
        if not zones or not code.isalpha():
            continue
        weights = {key: _people()[key] + 1 for key in zones}
        biggest = offsets_through_a_year(ZoneInfo(zones[0]))
        agreeing = sum(weight for key, weight in weights.items() if offsets_through_a_year(ZoneInfo(key)) == biggest)
        sure = agreeing >= _SHARE_OF_A_COUNTRY * sum(weights.values())
        for name in (*(locale.territories.get(code, code) for locale in locales), *_OTHER_COUNTRY_NAMES.get(code, ())):
            yield NamedZones(name.partition(" (")[0], tuple(zones), sure)


def _states() -> Iterator[NamedZones]:
    """Yields each state's or province's name with its zones.

    The first zone is taken without asking if all of them keep the same time.
    """
    known = set(listed_keys().values())
    for name, *keys in _rows("regions.tsv"):
        offsets = {offsets_through_a_year(ZoneInfo(key)) for key in known.intersection(keys)}
        yield NamedZones(name, tuple(keys), sure=len(offsets) == 1)


def _spoken_names(keys: list[str], locales: list[Locale]) -> Iterator[tuple[str, str]]:
    """Yields each zone's abbreviations and long names, such as "KST" and "Korean Standard Time", with its key."""
    for key in keys:
        for month in (1, 7):
            if (short := datetime(_YEAR, month, 1, tzinfo=ZoneInfo(key)).tzname() or "").isalpha():
                yield short, key
        for locale in locales:
            names = locale.meta_zones.get(get_global("meta_zones").get(key), {}).get("long", {})
            yield from ((name, key) for name in names.values())
