"""Takes each REST request through Discord's checks, in order: the user agent, the token, the rate limits, the route."""

import json
from collections.abc import Awaitable, Callable

from aiohttp import web

from triadbot.standin.limits import RateLimits
from triadbot.standin.routes import account, application, channels, interactions, messages
from triadbot.standin.routes.call import Call, Handler
from triadbot.standin.waiting import sleep_if_positive
from triadbot.standin.wire import ApiError, Problem
from triadbot.standin.world import World

PREFIX = "/api/v10"


def _not_modelled(call: Call) -> None:
    raise NotImplementedError(f"the stand-in has no route for {call.line}")


ROUTES = account.ROUTES | application.ROUTES | channels.ROUTES | messages.ROUTES | interactions.ROUTES
ROUTES["* /{anything:.*}"] = _not_modelled


class Rest:
    def __init__(self, world: World, limits: RateLimits) -> None:
        self.crashes: list[Exception] = []
        self.delay = 0.0
        """The seconds that a request takes to arrive, and that its response takes to go back."""
        self._world = world
        self._limits = limits

    def mount(self, router: web.UrlDispatcher) -> None:
        for route, handler in ROUTES.items():
            method, path = route.split()
            router.add_route(method, PREFIX + path, self._endpoint(route, handler))

    def _endpoint(self, route: str, handler: Handler) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def endpoint(request: web.Request) -> web.Response:
            try:
                body = await request.read()
            except ConnectionError:  # The bot died in mid-request, so nothing happened.
                return web.Response(status=400)
            await sleep_if_positive(self.delay)
            reply = await self._answer(route, handler, request, body)
            await sleep_if_positive(self.delay)
            return reply

        return endpoint

    async def _answer(self, route: str, handler: Handler, request: web.Request, body: bytes) -> web.Response:
        if not request.headers.get("User-Agent", "").startswith("DiscordBot ("):
            return error_reply(*Problem.BLOCKED_BY_CLOUDFLARE.value, "internal network error")
        # An interaction's token is in the path. It replaces the bot's, and is outside the bot's rate limits.
        if "interaction" in request.match_info:
            return self._run(handler, request, body)
        if "token" in request.match_info:
            admission = self._limits.admit_webhook(request.match_info["token"])
        elif request.headers.get("Authorization") == f"Bot {self._world.application.token}":
            admission = self._limits.admit(route, request.match_info)
        else:
            return error_reply(*Problem.UNAUTHORIZED.value, "401: Unauthorized")
        if admission.retry_after is None:
            reply = self._run(handler, request, body)
        else:
            reply = rate_limited_reply(admission.retry_after, admission.scope, admission.code)
        reply.headers.update(admission.headers)
        return reply

    def _run(self, handler: Handler, request: web.Request, body: bytes) -> web.Response:
        try:
            result = handler(Call(self._world, request, body))
        except ApiError as error:
            return error_reply(error.status, error.code, str(error))
        except Exception as error:
            # The bot would retry a 500 and hide the bug, so it is raised again when the stand-in closes.
            self.crashes.append(error)
            return error_reply(500, 0, repr(error))
        return web.Response(status=204) if result is None else json_reply(result)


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
