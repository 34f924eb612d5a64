"""Builds the JSON that Discord sends for a slash command, and refuses input that Discord's client would refuse."""

from triadbot.standin.accounts import User
from triadbot.standin.places import Attachment, Channel, Role
from triadbot.standin.wire import Json

OptionValue = str | bool | int | float | User | Channel | Role | Attachment

SUBCOMMAND, GROUP, INTEGER, NUMBER = 1, 2, 4, 10
# bool comes before int, of which it is a subclass.
OPTION_TYPES: dict[type, int] = {
    str: 3,
    bool: 5,
    int: INTEGER,
    User: 6,
    Channel: 7,
    Role: 8,
    float: NUMBER,
    Attachment: 11,
}


def command_data(
    registered: list[Json],
    user: User,
    channel: Channel,
    command: str,
    values: dict[str, OptionValue],
    focused: str | None = None,
) -> Json:
    path = command.removeprefix("/").split()
    options = [_option(name, value) | ({"focused": True} if name == focused else {}) for name, value in values.items()]
    # A bot skips registering its commands if its database says they are up to date. Nothing can be checked then.
    if registered:
        defined = _definition(registered, path)
        _check(defined, options, complete=focused is None)
        for name, value in values.items():
            if isinstance(value, Channel) and value.type not in (defined[name].get("channel_types") or [value.type]):
                raise ValueError(f"{name}={value!r} is the wrong kind of channel")
    for name, kind in zip(reversed(path[1:]), (SUBCOMMAND, GROUP), strict=False):
        options = [{"name": name, "type": kind, "options": options}]
    command_id = next((entry["id"] for entry in registered if entry["name"] == path[0]), "1")
    resolved = _resolved(user, channel, values)
    return {"id": command_id, "type": 1, "name": path[0], "options": options, "resolved": resolved}


def _option(name: str, value: OptionValue) -> Json:
    kind = next(code for cls, code in OPTION_TYPES.items() if isinstance(value, cls))
    return {"name": name, "type": kind, "value": value if isinstance(value, str | int | float) else str(value.id)}


def _definition(entries: list[Json], path: list[str]) -> dict[str, Json]:
    """Returns the options, by name, of the command or subcommand that `path` names."""
    by_name = {entry["name"]: entry for entry in entries}
    if not path:
        return by_name
    if path[0] not in by_name:
        raise LookupError(f"no command {path[0]!r} among {sorted(by_name)}")
    return _definition(by_name[path[0]].get("options", []), path[1:])


def _check(defined: dict[str, Json], options: list[Json], *, complete: bool) -> None:
    required = {name for name, definition in defined.items() if definition.get("required")}
    if complete and (missing := required - {option["name"] for option in options}):
        raise ValueError(f"missing options: {sorted(missing)}")
    for option in options:
        name, value = option["name"], option["value"]
        if (definition := defined.get(name)) is None:
            raise LookupError(f"no option {name!r} among {sorted(defined)}")
        if option["type"] == INTEGER and definition["type"] == NUMBER:
            option["type"] = NUMBER
        if option["type"] != definition["type"]:
            raise ValueError(f"{name}={value!r} is of the wrong type")
        choices = [choice["value"] for choice in definition.get("choices", ())]
        if choices and value not in choices:
            raise ValueError(f"{name}={value!r} is not one of {choices}")
        if not definition.get("min_value", value) <= value <= definition.get("max_value", value):
            raise ValueError(f"{name}={value!r} is out of range")
        if complete and not definition.get("min_length", 0) <= len(str(value)) <= definition.get("max_length", 6000):
            raise ValueError(f"{name} is too short or too long")


def _resolved(user: User, channel: Channel, values: dict[str, OptionValue]) -> Json:
    resolved: Json = {"users": {}, "members": {}, "channels": {}, "roles": {}, "attachments": {}}
    for value in values.values():
        match value:
            case User():
                resolved["users"][str(value.id)] = value.payload()
                if channel.server and value in channel.server.members:
                    permissions = {"permissions": str(channel.permissions_for(value))}
                    resolved["members"][str(value.id)] = channel.server.member_payload(value) | permissions
            case Channel():
                permissions = {"permissions": str(value.permissions_for(user))}
                resolved["channels"][str(value.id)] = value.payload() | permissions
            case Role():
                resolved["roles"][str(value.id)] = value.payload()
            case Attachment():
                resolved["attachments"][str(value.id)] = value.payload()
    return resolved
