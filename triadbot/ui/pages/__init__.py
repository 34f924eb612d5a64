"""Messages that are no game's board: help, rankings, statistics and settings. A page sends nothing."""
