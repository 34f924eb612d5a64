"""This module is now `server.py`."""

from triadbot.demo.server import DAILY, GAMES, LOUNGE, MATCHES

__all__ = ["DAILY", "GAMES", "LOUNGE", "MATCHES"]
