"""`/help` and the first lesson. They store nothing, so they need no `BotFeature`."""
