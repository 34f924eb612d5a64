"""Loaded at start-up by every `BotProcess`: no name but the loopback's resolves there.

discord.py falls back on Discord's real gateway in several places. A bot that lets it must fail, not connect.
"""

import socket
from typing import Any

_resolve = socket.getaddrinfo


def _loopback_only(host: bytes | str | None, *args: Any, **kwargs: Any) -> Any:
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        raise socket.gaierror(socket.EAI_NONAME, f"a bot under test may not look up {host!r}")
    return _resolve(host, *args, **kwargs)


socket.getaddrinfo = _loopback_only
