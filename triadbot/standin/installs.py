"""Where the app may be used, and what an interaction tells it about that place."""

from enum import IntEnum

from triadbot.standin.accounts import Install, User
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Channel
from triadbot.standin.wire import Json

# All that the app is granted in a DM, or in a server that it is not in.
AS_A_GUEST = Permission.ATTACH_FILES | Permission.EMBED_LINKS | Permission.MENTION_EVERYONE


class Context(IntEnum):
    SERVER = 0
    BOT_DM = 1
    OTHER_DM = 2


def context_of(channel: Channel) -> Context:
    return Context.SERVER if channel.server else Context.BOT_DM if channel.is_bot_dm else Context.OTHER_DM


def owners(channel: Channel, user: User, bot: User, *, shares_a_server: bool) -> dict[str, str]:
    """`authorizing_integration_owners`: each install through which this person reaches the app here."""
    found = {}
    if channel.server and bot in channel.server.members:
        found[str(Install.SERVER)] = str(channel.server.id)
    elif channel.is_bot_dm and shares_a_server:
        found[str(Install.SERVER)] = "0"
    if user.installed:
        found[str(Install.USER)] = str(user.id)
    return found


def of_a_user(installs: dict[str, str]) -> dict[str, str]:
    return {kind: owner for kind, owner in installs.items() if kind == str(Install.USER)}


def offered(command: Json, channel: Channel, installs: dict[str, str]) -> bool:
    """Whether Discord's client lists a registered command here."""
    unset = [Context.SERVER, Context.BOT_DM] if command.get("dm_permission", True) else [Context.SERVER]
    installed = any(str(kind) in installs for kind in command["integration_types"])
    return installed and context_of(channel) in (command.get("contexts") or unset)


def app_permissions(channel: Channel, bot: User) -> int:
    return channel.permissions_for(bot) if channel.server and bot in channel.server.members else int(AS_A_GUEST)


def forces_private(channel: Channel, user: User, bot: User) -> bool:
    """Whether Discord makes every answer to this person ephemeral."""
    if channel.server is None or bot in channel.server.members:
        return False
    return not channel.allows(user, Permission.USE_EXTERNAL_APPS | channel.permission_to_send)
