"""Triad Hunt: a Discord bot for the pattern game Gyul! Hap!"""
