"""Logging in, registering slash commands, looking up people and servers, and giving and taking roles."""

from triadbot.standin.accounts import User
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Role, Server
from triadbot.standin.routes.call import Call, Handler
from triadbot.standin.validation import validate_commands
from triadbot.standin.wire import ApiError, Json, Problem
from triadbot.standin.world import Changed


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
    commands = call.world.application.commands
    return commands if call.flag("with_localizations") else [_untranslated(command) for command in commands]


def _untranslated(entry: Json) -> Json:
    return {
        key: [_untranslated(each) for each in value] if key in ("options", "choices") else value
        for key, value in entry.items()
        if not key.endswith("_localizations")
    }


def put_commands(call: Call) -> list[Json]:
    application = call.world.application
    validate_commands(application, call.json)
    ids = {command["name"]: command["id"] for command in application.commands}
    application.commands = [
        {"description": "", "application_id": str(application.user.id)}
        | command
        | {"integration_types": command.get("integration_types") or sorted(application.installs)}
        | {"id": ids.get(command["name"]) or str(next(call.world.ids))}
        for command in call.json
    ]
    application.syncs += 1
    call.world.changed(Changed.COMMANDS, application)
    return application.commands


def open_dm(call: Call) -> Json:
    return call.world.dm(call.user(call.json["recipient_id"])).payload()


def get_server(call: Call) -> Json:
    return call.server().summary()


def get_member(call: Call) -> Json:
    server = call.server()
    return server.member_payload(call.member(server))


def get_roles(call: Call) -> list[Json]:
    return [role.payload() for role in call.server().roles.values()]


def give_role(call: Call) -> None:
    call.world.give_role(*_assignment(call))


def take_role(call: Call) -> None:
    call.world.take_role(*_assignment(call))


def _assignment(call: Call) -> tuple[Server, User, Role]:
    server, bot = call.server(), call.world.bot
    role = server.roles.get(int(call.path["role"]))
    if role is None or role.id == server.id:
        raise ApiError(Problem.UNKNOWN_ROLE)
    user = call.member(server)
    call.need(server, Permission.MANAGE_ROLES)
    if role.managed or not any(own.position > role.position for own in server.members[bot]):
        raise ApiError(Problem.MISSING_PERMISSIONS)
    return server, user, role


ROUTES: dict[str, Handler] = {
    "GET /users/{user}": get_user,
    "POST /users/@me/channels": open_dm,
    "GET /oauth2/applications/@me": get_application,
    "GET /gateway/bot": get_gateway,
    "GET /applications/{application}/commands": get_commands,
    "PUT /applications/{application}/commands": put_commands,
    "GET /guilds/{server}": get_server,
    "GET /guilds/{server}/roles": get_roles,
    "GET /guilds/{server}/members/{user}": get_member,
    "PUT /guilds/{server}/members/{user}/roles/{role}": give_role,
    "DELETE /guilds/{server}/members/{user}/roles/{role}": take_role,
}
