"""The coach gives reviews, drills and `/stats`. It only reads stored games, so it needs no `BotFeature`."""
