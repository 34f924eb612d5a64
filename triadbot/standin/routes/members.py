"""A server, its members, and giving and taking their roles."""

from triadbot.standin.accounts import User
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Role, Server
from triadbot.standin.routes.call import Call, Handler
from triadbot.standin.wire import ApiError, Json, Problem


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
    "GET /guilds/{server}": get_server,
    "GET /guilds/{server}/roles": get_roles,
    "GET /guilds/{server}/members/{user}": get_member,
    "PUT /guilds/{server}/members/{user}/roles/{role}": give_role,
    "DELETE /guilds/{server}/members/{user}/roles/{role}": take_role,
}
