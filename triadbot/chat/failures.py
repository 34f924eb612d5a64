"""Sorts failed requests to Discord into those that are worth another try and those that are not."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import aiohttp
import discord

from triadbot.play.display import Gone, GoneError, UndeliveredError

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
ALREADY_ACKNOWLEDGED = 40060
BLOCKED_BY_CLOUDFLARE = 40333
TOKEN_LAPSED = 50027
INVALID_FORM_BODY = 50035
TWO_FACTOR_REQUIRED = 60003

_WORTH_RETRYING = (401, 408, 429)


@contextmanager
def reaching_discord() -> Iterator[None]:
    """Raises UndeliveredError or GoneError in place of discord.py's and the network's errors."""
    try:
        yield
    except discord.HTTPException as error:
        if _will_pass(error):
            raise UndeliveredError(f"Discord answered {error.status}") from error
        if error.code == UNKNOWN_CHANNEL:
            raise GoneError(Gone.CHANNEL) from error
        raise GoneError(f"{Gone.REFUSED} ({error.text or error.status})") from error
    except (discord.RateLimited, aiohttp.ClientError, OSError) as error:
        raise UndeliveredError(type(error).__name__) from error
    except RuntimeError as error:
        # aiohttp has no error of its own for this.
        if str(error) != "Session is closed":
            raise
        raise UndeliveredError("the bot is stopping") from error


def _will_pass(error: discord.HTTPException) -> bool:
    if isinstance(error, discord.Forbidden):
        # A lost permission comes with Discord's code for it. Cloudflare's page of HTML has no code.
        return error.code in (0, BLOCKED_BY_CLOUDFLARE)
    return error.status >= 500 or (error.status in _WORTH_RETRYING and error.code != TOKEN_LAPSED)


def code_of(error: GoneError) -> int | None:
    """Returns the error code with which Discord refused the request, or None if Discord did not cause the error."""
    return error.__cause__.code if isinstance(error.__cause__, discord.HTTPException) else None


@contextmanager
def if_possible() -> Iterator[None]:
    """Ignores a failure to reach Discord in this block. Use it for a request that nothing depends on."""
    with suppress(GoneError, UndeliveredError), reaching_discord():
        yield
