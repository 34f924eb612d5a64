"""Keeps the bot's process small."""

from __future__ import annotations

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MEGABYTE = 1 << 20


def give_back_large_blocks() -> None:
    """A card is first drawn on a sheet of 8 MB. Left alone, glibc would keep two such for each drawing thread."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2 * _MEGABYTE)
        mallopt(_M_TRIM_THRESHOLD, 4 * _MEGABYTE)
        # Threads take turns at the interpreter, so a heap for each would gain nothing.
        mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """After start-up, whose imports leave holes that glibc would keep."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
