"""What surrounds a Daily's run: its calendar, streaks, the squares that are shared, and evidence for admins."""
