"""Stops a bot under test from looking up any host but loopback. Every `BotProcess` loads this at start-up.

discord.py falls back on Discord's real gateway in several places. If that happens, the test must fail.
"""

import socket
from typing import Any

_resolve = socket.getaddrinfo


def _loopback_only(host: bytes | str | None, *args: Any, **kwargs: Any) -> Any:
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        raise socket.gaierror(socket.EAI_NONAME, f"a bot under test may not look up {host!r}")
    return _resolve(host, *args, **kwargs)


socket.getaddrinfo = _loopback_only
