"""Talks to Discord for every feature: typed text, the keypad, boards, rate limits and permissions."""
