"""Hosts hand out URLs written for libpq. This reads one for asyncpg, which knows only some of libpq's options."""

from __future__ import annotations

import re
import ssl
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from triadbot.errors import SetupError

POSTGRES_SECONDS = 15

# asyncpg has nothing like these. It would send them on as settings, and the server would refuse the connection.
_LEFT_OUT = frozenset(
    {
        "channel_binding",
        "client_encoding",
        "fallback_application_name",
        "gssdelegation",
        "gssencmode",
        "keepalives",
        "keepalives_count",
        "keepalives_idle",
        "keepalives_interval",
        "load_balance_hosts",
        "pgbouncer",
        "require_auth",
        "requirepeer",
        "sslcertmode",
        "sslcompression",
        "sslcrldir",
        "sslsni",
        "tcp_user_timeout",
    }
)
_FOR_SQLALCHEMY = ("host", "port", "prepared_statement_cache_size")
_PASSWORD = re.compile(r"^(\w+://[^:/@]*:)([^@]*(?:@[^@/?]*)*)@")
_HOW_TO_WRITE = "Write the database's URL as postgresql://user:password@host:port/name."


def read_url(address: str) -> tuple[URL, dict[str, Any]]:
    """The URL for SQLAlchemy, and the further arguments for asyncpg."""
    url = _parsed(address)
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    arguments: dict[str, Any] = {
        name: _seconds(option, options.pop(option, "0"))
        for name, option in (("timeout", "connect_timeout"), ("command_timeout", "command_timeout"))
    }
    if "ssl" in options:
        options.setdefault("sslmode", options.pop("ssl"))
    if options.get("channel_binding") == "require" and options.get("sslmode") in (None, "allow", "prefer"):
        # Channel binding needs TLS, so that much of the demand can be met.
        options["sslmode"] = "require"
    if options.get("sslrootcert") == "system":
        del options["sslrootcert"]
        arguments["ssl"] = ssl.create_default_context()
    passed_on = {name: value for name, value in options.items() if name not in (*_LEFT_OUT, *_FOR_SQLALCHEMY)}
    arguments["dsn"] = f"postgresql://?{urlencode(passed_on)}"
    kept = {name: url.query[name] for name in _FOR_SQLALCHEMY if name in url.query}
    return url.set(drivername="postgresql+asyncpg", query=kept), arguments


def unmet_demands(address: str) -> list[str]:
    """The URL's safeguards that asyncpg cannot give, for the operator to be told of."""
    options = _parsed(address).query
    required = [name for name in ("channel_binding", "gssencmode", "sslcertmode") if options.get(name) == "require"]
    return required + [name for name in ("require_auth", "requirepeer", "sslcrldir") if name in options]


def _parsed(address: str) -> URL:
    try:
        # SQLAlchemy would end a password at its first @, and take the rest for the host.
        return make_url(_PASSWORD.sub(lambda found: f"{found[1]}{found[2].replace('@', '%40')}@", address))
    except (ArgumentError, ValueError):
        raise SetupError(_HOW_TO_WRITE) from None


def _seconds(option: str, text: str) -> int:
    if not text.isdecimal():
        raise SetupError(f"In the database's URL, write {option} as a whole number of seconds.")
    # To libpq, 0 means for ever, which no turn can wait.
    return int(text) or POSTGRES_SECONDS
