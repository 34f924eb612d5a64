"""Time zones as people ask for them: by name, abbreviation, offset, city or country."""

from triadbot.zones.finding import find_zone, listed_zone, mistaken_for, same_clocks, suggest_zones

__all__ = ["find_zone", "listed_zone", "mistaken_for", "same_clocks", "suggest_zones"]
