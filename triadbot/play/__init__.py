"""Live games: the order of their actions, saving, deadlines, telling and recovery. Nothing here knows Discord."""
