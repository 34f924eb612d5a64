"""Triad Hunt: a Discord bot for the pattern game Gyul! Hap!"""

__version__ = "1.1.0"
