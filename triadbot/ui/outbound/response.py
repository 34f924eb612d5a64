"""Discord's response to a request, read whole. It has as much of aiohttp's own as discord.py looks at."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(slots=True)
class Response:
    status: int
    reason: str | None
    headers: Mapping[str, str]
    """In any case of letters."""
    body: bytes

    async def text(self, encoding: str) -> str:
        return self.body.decode(encoding, errors="replace")
