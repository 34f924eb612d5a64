"""Converts a PostgreSQL URL that is written for libpq into arguments for asyncpg, which lacks some options."""

from __future__ import annotations

import os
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
# libpq's safeguards that asyncpg lacks, each with its environment variable and the values that demand nothing.
_SAFEGUARDS = {
    "channel_binding": ("PGCHANNELBINDING", ("disable", "prefer")),
    "gssencmode": ("PGGSSENCMODE", ("disable", "prefer")),
    "require_auth": ("PGREQUIREAUTH", ()),
    "requirepeer": ("PGREQUIREPEER", ()),
    "sslcertmode": ("PGSSLCERTMODE", ("disable", "allow")),
    "sslcrldir": ("PGSSLCRLDIR", ()),
}
# These keep the password and the data from a false server, as verifying its certificate does.
_MET_BY_VERIFYING = ("channel_binding", "gssencmode", "require_auth")
_FOR_SQLALCHEMY = ("host", "port", "prepared_statement_cache_size")
_PASSWORD = re.compile(r"^(\w+://[^:/@]*:)([^@]*(?:@[^@/?]*)*)@")
_HOW_TO_WRITE = "Write the database's URL as postgresql://user:password@host:port/name."


def read_url(address: str) -> tuple[URL, dict[str, Any]]:
    """Splits a PostgreSQL address into a URL for SQLAlchemy and the options that go straight to asyncpg."""
    url = _parsed(address)
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    arguments: dict[str, Any] = {
        name: _seconds(option, options.pop(option, "0"))
        for name, option in (("timeout", "connect_timeout"), ("command_timeout", "command_timeout"))
    }
    if "ssl" in options:
        options.setdefault("sslmode", options.pop("ssl"))
    if demands := demanded_safeguards(address):
        _check_verifying_will_do(demands, options, url.host)
        options["sslmode"] = "verify-full"
    roots = _option(options, "sslrootcert")
    if roots == "system" or (demands and not roots and not _has_own_roots()):
        arguments["ssl"] = _trusting_the_system(options)
    passed_on = {name: value for name, value in options.items() if name not in (*_LEFT_OUT, *_FOR_SQLALCHEMY)}
    arguments["dsn"] = f"postgresql://?{urlencode(passed_on)}"
    kept = {name: url.query[name] for name in _FOR_SQLALCHEMY if name in url.query}
    return url.set(drivername="postgresql+asyncpg", query=kept), arguments


def demanded_safeguards(address: str) -> list[str]:
    """Returns the names of the security options, in the URL or the environment, that asyncpg can't honour."""
    options = {name: values[-1] for name, values in _parsed(address).normalized_query.items()}
    return [
        name
        for name, (variable, harmless) in _SAFEGUARDS.items()
        if options.get(name, os.environ.get(variable, "")) not in ("", *harmless)
    ]


def _check_verifying_will_do(demands: list[str], options: dict[str, str], host: str | None) -> None:
    hosts = (_option(options, "host") if "host" in options or not host else host).split(",")
    has_tls = _option(options, "sslmode") != "disable" and all(each and each[0] != "/" for each in hosts)
    for name in demands:
        if name not in _MET_BY_VERIFYING or not has_tls:
            raise SetupError(
                f"The database's {name} is a safeguard that the driver lacks. Remove it, and if the server is on "
                "another machine, use sslmode=verify-full."
            )


def _option(options: dict[str, str], name: str) -> str:
    """Returns an option from the URL, or else from libpq's environment variable for it."""
    return options.get(name) or os.environ.get(f"PG{name.upper().replace('_', '')}", "")


def _has_own_roots() -> bool:
    """Says whether the user has the file in which libpq and asyncpg look for trusted certificates."""
    return os.path.isfile(os.path.expanduser("~/.postgresql/root.crt"))  # noqa: PTH111, PTH113


def _trusting_the_system(options: dict[str, str]) -> ssl.SSLContext:
    """Returns a TLS context that trusts the system's root certificates.

    The other TLS options are set on it too, since asyncpg ignores them when it is given a context.
    """
    context = ssl.create_default_context()
    try:
        if certificate := _option(options, "sslcert"):
            context.load_cert_chain(certificate, _option(options, "sslkey") or None, options.get("sslpassword", ""))
        if revoked := _option(options, "sslcrl"):
            context.load_verify_locations(revoked)
            context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
        if version := _option(options, "ssl_min_protocol_version"):
            context.minimum_version = ssl.TLSVersion[version.replace(".", "_")]
    except (OSError, KeyError) as error:
        raise SetupError(f"The database's sslcert, sslkey, sslcrl or TLS version can't be used ({error}).") from None
    return context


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
