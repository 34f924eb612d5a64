"""Logging in, slash command registration, and looking people up."""

from triadbot.standin.routes.call import Call, Handler
from triadbot.standin.wire import ApiError, Json, Problem


def get_user(call: Call) -> Json:
    return call.user(call.path["user"]).payload()


def get_application(call: Call) -> Json:
    return call.world.application.payload()


def get_gateway(call: Call) -> Json:
    used = call.world.gateway.identifies.total()
    return {
        "url": call.world.gateway.url,
        "shards": call.world.application.shard_count,
        "session_start_limit": {"total": 1000, "remaining": 1000 - used, "reset_after": 0, "max_concurrency": 1},
    }


def get_commands(call: Call) -> list[Json]:
    return call.world.application.commands


def put_commands(call: Call) -> list[Json]:
    application = call.world.application
    ids = {command["name"]: command["id"] for command in application.commands}
    application.commands = [
        {"description": "", "application_id": str(application.user.id)}
        | command
        | {"id": ids.get(command["name"]) or str(next(call.world.ids))}
        for command in call.json
    ]
    application.syncs += 1
    return application.commands


def get_member(call: Call) -> Json:
    server = call.world.servers.get(int(call.path["server"]))
    if server is None or call.world.bot not in server.members:
        raise ApiError(Problem.UNKNOWN_GUILD)
    user = call.user(call.path["user"])
    if user not in server.members:
        raise ApiError(Problem.UNKNOWN_MEMBER)
    return server.member_payload(user)


def open_dm(call: Call) -> Json:
    return call.world.dm(call.user(call.json["recipient_id"])).payload()


ROUTES: dict[str, Handler] = {
    "GET /users/{user}": get_user,
    "POST /users/@me/channels": open_dm,
    "GET /oauth2/applications/@me": get_application,
    "GET /gateway/bot": get_gateway,
    "GET /applications/{application}/commands": get_commands,
    "PUT /applications/{application}/commands": put_commands,
    "GET /guilds/{server}/members/{user}": get_member,
}
