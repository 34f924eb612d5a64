"""Runs live games: judges and saves actions, keeps deadlines, sends news and recovers. It knows nothing of Discord."""
