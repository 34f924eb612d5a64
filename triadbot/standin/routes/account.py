"""Logging in, slash command registration, and looking people up."""

from triadbot.standin.changes import Changed
from triadbot.standin.registration import validate_commands
from triadbot.standin.routes.call import Call, Handler
from triadbot.standin.wire import Json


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


ROUTES: dict[str, Handler] = {
    "GET /users/{user}": get_user,
    "POST /users/@me/channels": open_dm,
    "GET /oauth2/applications/@me": get_application,
    "GET /gateway/bot": get_gateway,
    "GET /applications/{application}/commands": get_commands,
    "PUT /applications/{application}/commands": put_commands,
}
