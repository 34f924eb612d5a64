"""Works out whom a new message notifies, from its text, its `allowed_mentions` and its author's permissions."""

import re
from dataclasses import replace

from triadbot.standin.accounts import User
from triadbot.standin.permissions import Permission
from triadbot.standin.places import SOME_ROLES_NOT_MENTIONED, Message, Role
from triadbot.standin.wire import Json

USER = re.compile(r"<@!?(\d+)>")
ROLE = re.compile(r"<@&(\d+)>")
EVERYONE = re.compile(r"@(?:everyone|here)")

# These rules apply when a message has no `allowed_mentions`.
BY_DEFAULT: Json = {"parse": ["users", "roles", "everyone"], "replied_user": True}
IN_AN_ANSWER: Json = {"parse": ["users"]}

LARGEST_ROLE_IN_A_THREAD = 100


def notified(message: Message, allowed: Json | None = None) -> tuple[User | Role, ...]:
    if message.silent:
        return ()
    rules = allowed if allowed is not None else IN_AN_ANSWER if message.interaction_metadata else BY_DEFAULT
    channel, parsed = message.channel, rules.get("parse", ())

    def permitted(kind: str, target: int) -> bool:
        return kind in parsed or target in map(int, rules.get(kind, ()))

    users = [user for user in message.mentions if permitted("users", user.id)]
    if rules.get("replied_user") and (earlier := channel.messages.get(message.reply_to or 0)):
        users.append(earlier.author)
    found: list[User | Role] = [user for user in users if user is not message.author and message.visible_to(user)]
    if (server := channel.server) and "@" in message.content and not message.ephemeral:
        anyone = channel.allows(message.author, Permission.MENTION_EVERYONE)
        roles = filter(None, (server.roles.get(int(each)) for each in ROLE.findall(message.content)))
        found += [role for role in roles if permitted("roles", role.id) and (role.mentionable or anyone)]
        if anyone and "everyone" in parsed and EVERYONE.search(message.content):
            found.append(server.roles[server.id])
    return tuple(dict.fromkeys(found))


def without_large_roles(message: Message) -> Message:
    """In a thread, stops a message from notifying any role with too many members, and flags it as Discord does."""
    if not (message.channel.parent and (server := message.channel.server)):
        return message
    roles = (each for each in message.notifies if isinstance(each, Role))
    large = [each for each in roles if sum(each in held for held in server.members.values()) > LARGEST_ROLE_IN_A_THREAD]
    if not large:
        return message
    notifies = tuple(each for each in message.notifies if each not in large)
    return replace(message, notifies=notifies, flags=message.flags | SOME_ROLES_NOT_MENTIONED)
