"""Loads modules, translations, time zones and card pictures in the fork server, so that forked bots start quickly."""

import gc
from importlib import import_module

from triadbot import resources
from triadbot.art.grids import grid_picture
from triadbot.game.cards import Deck
from triadbot.game.grid import Grid
from triadbot.language import languages, speaking, tr
from triadbot.zones.finding import find_zone

for module in ("aiosqlite", "uvloop", "sqlalchemy.dialects.sqlite", *resources.extensions()):
    import_module(module)
for language in languages():
    with speaking(language):
        tr("Ready")
for deck in Deck:
    grid_picture(Grid(deck.cards))
find_zone("Etc/GMT")
gc.freeze()
