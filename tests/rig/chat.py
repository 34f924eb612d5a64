"""Everyday chat in English and Korean, written by a model. None of it is meant for a game."""

from pathlib import Path

# One message a line, with `\n` for a line break inside it.
CHAT = [line.replace(r"\n", "\n") for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()]
