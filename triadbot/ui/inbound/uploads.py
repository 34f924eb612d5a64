"""A host's own grids, from the options `grids` and `file`."""

from __future__ import annotations

import asyncio

import discord

from triadbot.errors import PlayerError
from triadbot.game.causes import UnreadableError
from triadbot.game.codes import read_codes
from triadbot.game.grid import Grid
from triadbot.game.grid_text import read_grids
from triadbot.textfiles import check_size, text_of
from triadbot.ui.causes import explain
from triadbot.ui.outbound.failures import reaching_discord


async def hosts_grids(codes: str | None, file: discord.Attachment | None) -> list[Grid]:
    """Those of the codes, and then those of the file. A file that is too large is refused before it is fetched."""
    try:
        grids = [] if codes is None else read_codes(codes)
        if file:
            check_size(file.size)
            with reaching_discord():
                data = await file.read()
            grids += await asyncio.to_thread(read_grids, text_of(data))
    except UnreadableError as error:
        raise PlayerError(explain(error.cause)) from error
    return grids
