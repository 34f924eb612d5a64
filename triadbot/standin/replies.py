"""HTTP responses in the exact form that discord.py reads."""

import json

from aiohttp import web


def json_reply(body: object, status: int = 200) -> web.Response:
    # discord.py compares the whole header, so a charset would make it take the body for text.
    return web.Response(status=status, body=json.dumps(body).encode(), content_type="application/json")


def error_reply(status: int, code: int, message: str) -> web.Response:
    return json_reply({"message": message, "code": code}, status)


def rate_limited_reply(retry_after: float, scope: str, code: int = 0) -> web.Response:
    body = {"message": "You are being rate limited.", "retry_after": retry_after, "global": scope == "global"}
    reply = json_reply(body | {"code": code}, 429)
    # Without Via, discord.py takes a 429 for a Cloudflare ban and does not retry.
    reply.headers["Via"] = "1.1 google"
    reply.headers["X-RateLimit-Scope"] = scope
    return reply
