"""Time zones as people ask for them: by name, abbreviation, offset, city or country."""

from triadbot.zones.finding import find_zone, same_clocks, suggest_zones

__all__ = ["find_zone", "same_clocks", "suggest_zones"]
