"""What a player can read from a message, whether it is SimCord's or the stand-in's."""

from functools import lru_cache
from itertools import combinations

from triadbot.game.alt_text import grid_in_any_words
from triadbot.game.causes import UnreadableError
from triadbot.game.grid import write_trio
from triadbot.game.grid_text import read_grid


def is_in_play(message):
    return bool(message.attachments) and (message.attachments[0].description or "").startswith("1: ")


def grid_in(message, index=0):
    return _grid_described_as(message.attachments[index].description)


@lru_cache
def _grid_described_as(alt):
    try:
        return read_grid(alt.replace("; ", "\n"))
    except UnreadableError:
        if grid := grid_in_any_words(alt):
            return grid
        raise


def haps_in(message, index=0):
    return [write_trio(hap) for hap in grid_in(message, index).haps]


def wrongs_in(message, index=0):
    haps = grid_in(message, index).haps
    return [write_trio(trio) for trio in combinations(range(1, 10), 3) if trio not in haps]


def wrong_in(message, index=0):
    return wrongs_in(message, index)[0]
