"""Logs in to Discord, and explains a failed login or an application that is set up wrongly."""

from __future__ import annotations

import re
import ssl
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import discord

from triadbot.chat import internals
from triadbot.errors import SetupError
from triadbot.settings import Settings, missing_token

PORTAL = "https://discord.com/developers/applications"
_HOW_TO_GET_A_TOKEN = "Run `triadbot init` to set the bot up, or `triadbot demo` to try the game without a token."
NO_INTENT = (
    "Discord does not grant the Message Content Intent, so the bot goes on without typed calls. Switch it on with "
    "`triadbot init` or on the Bot page of Discord's developer portal, and restart the bot, or set "
    "TRIADBOT_MESSAGE_CONTENT=false."
)
SET_THE_CLOCK = "switch on automatic date and time in the system's settings"

_NEW_TOKEN = "reset the token on the Bot page of Discord's developer portal, and give the new one to `triadbot init`"
# Discord's developer portal offers each of these for copying, so people mistake them for the token.
_LOOKALIKES = {
    "the application's public key": r"[0-9a-f]{64}",
    "the application's ID": r"\d{17,20}",
    "the application's client secret": r"[\w-]{32}",
    "a link": r"https?://.*",
}
# These are OpenSSL's numbers for why a certificate could not be verified.
_NOT_VALID_AT_THIS_TIME = (9, 10)
_UNKNOWN_AUTHORITY = (2, 18, 19, 20, 21)


def required_token(settings: Settings) -> str:
    if not settings.token:
        raise SetupError(f"{missing_token()} {_HOW_TO_GET_A_TOKEN}")
    return settings.token.get_secret_value()


@asynccontextmanager
async def logged_in(
    token: str, api_url: str | None, trace: aiohttp.TraceConfig | None = None
) -> AsyncIterator[discord.Client]:
    """Yields a logged-in Discord client for REST requests. It opens no gateway, so a running bot is not disturbed."""
    async with discord.Client(
        intents=discord.Intents(guilds=True), http_trace=trace or aiohttp.TraceConfig()
    ) as client:
        internals.prepare(client, api_url)
        # The wrapper does nothing. It is installed only because that also sets the bot's short time-outs.
        internals.wrap_requests(client, lambda request: request)
        with explained(token):
            await client.login(token)
            yield client


def obstacles(application: discord.AppInfo | None) -> list[str]:
    """Returns a sentence for each setting in Discord's developer portal that keeps the bot from working."""
    found = []
    if application and application.interactions_endpoint_url:
        found.append(
            "The application has an Interactions Endpoint URL, so Discord sends every command and button there and "
            "none to the bot. Clear it on the General Information page of Discord's developer portal."
        )
    if application and application.bot_require_code_grant:
        found.append(
            "The application requires a code grant, so no invite link can add the bot to a server. "
            "Switch off Requires OAuth2 Code Grant on the Bot page of Discord's developer portal."
        )
    if application and application.user_integration_config and not application.guild_integration_config:
        found.append(
            "The application is for people's own accounts only, so it can't be added to a server. "
            "Tick Guild Install on the Installation page of Discord's developer portal."
        )
    return found


@contextmanager
def explained(token: str) -> Iterator[None]:
    """Turns a failure to connect into a SetupError that names the cause."""
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(_refused(token)) from None
    except discord.ConnectionClosed as error:
        if error.code in (4010, 4011):
            raise SetupError("Discord refused the shards, so mend or unset TRIADBOT_SHARD_COUNT.") from None
        closed = f"Discord closed the gateway ({error.code})."
        raise SetupError(_refused(token) if error.code == 4004 else closed) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise SetupError(_untrusted(error.certificate_error)) from None
    except (
        aiohttp.ClientError,
        discord.HTTPException,
        discord.RateLimited,
        discord.GatewayNotFound,
        TimeoutError,
    ) as error:
        raise SetupError(
            f"Discord can't be reached ({in_brief(error)}), so check the network and TRIADBOT_API_URL."
        ) from None


def in_brief(error: Exception) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__


def _refused(token: str) -> str:
    for name, form in _LOOKALIKES.items():
        if re.fullmatch(form, token):
            return f"Discord refused DISCORD_TOKEN, which looks like {name} and not the bot's token: {_NEW_TOKEN}."
    return f"Discord refused DISCORD_TOKEN: {_NEW_TOKEN}."


def _untrusted(error: Exception) -> str:
    code = error.verify_code if isinstance(error, ssl.SSLCertVerificationError) else None
    if code in _NOT_VALID_AT_THIS_TIME:
        return (
            f"By this computer's clock it is {discord.utils.utcnow():%Y-%m-%d %H:%M} UTC, when Discord's certificate "
            f"is not valid, so {SET_THE_CLOCK}."
        )
    if code in _UNKNOWN_AUTHORITY:
        install = {
            "darwin": "run Install Certificates.command, in Python's folder under Applications",
            "win32": "open https://discord.com once in Edge, which makes Windows fetch them",
        }.get(sys.platform, "install the system's ca-certificates package")
        return (
            f"Python lacks the root certificates that prove who Discord is, so {install}. "
            "If a proxy or a virus scanner inspects this computer's traffic, set SSL_CERT_FILE to its certificate."
        )
    return (
        f"The server that answered has a certificate that is not Discord's ({in_brief(error)}), "
        "so check for a proxy or a network's sign-in page, and check TRIADBOT_API_URL."
    )
