"""The fork server imports this, and so does once what each forked bot would otherwise do for itself."""

import gc
from importlib import import_module

from triadbot import resources
from triadbot.art.grids import grid_picture
from triadbot.game.cards import Deck
from triadbot.game.grid import Grid
from triadbot.language import languages, speaking, tr

for module in ("aiosqlite", "uvloop", "sqlalchemy.dialects.sqlite", *resources.extensions()):
    import_module(module)
for language in languages():
    with speaking(language):
        tr("Ready")
for deck in Deck:
    grid_picture(Grid(deck.cards))
gc.freeze()
