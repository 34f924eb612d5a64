"""Channels, threads and permission overwrites."""

from collections.abc import Callable
from dataclasses import replace

from triadbot.standin.accounts import User
from triadbot.standin.mentions import without_large_roles
from triadbot.standin.permissions import EVERYTHING, Overwrite, Permission
from triadbot.standin.places import Channel, ChannelType
from triadbot.standin.routes.call import Call, Handler, stored
from triadbot.standin.validation import require
from triadbot.standin.wire import ApiError, Json, Problem, timestamp
from triadbot.standin.world import Changed

THREADS = (ChannelType.PUBLIC_THREAD, ChannelType.PRIVATE_THREAD)
PARENTS = (ChannelType.TEXT, ChannelType.FORUM)
WITH_OVERWRITES = (*PARENTS, ChannelType.VOICE, ChannelType.CATEGORY)
ARCHIVE_PERIODS = (None, 60, 1440, 4320, 10080)


def _channel_of_type(call: Call, types: tuple[ChannelType, ...]) -> Channel:
    channel = call.channel()
    if channel.type not in types:
        raise ApiError(Problem.WRONG_CHANNEL_TYPE)
    return channel


def get_channel(call: Call) -> Json:
    return call.channel().payload()


def get_channels(call: Call) -> list[Json]:
    return [channel.payload() for channel in call.server().channels.values() if not channel.parent]


def create_channel(call: Call) -> Json:
    """Makes a text channel. If the request has no permission overwrites, the channel copies its category's."""
    world, server, data = call.world, call.server(), call.json
    require(data.get("type") == ChannelType.TEXT, "the stand-in makes only text channels")
    category = server.channels.get(int(data.get("parent_id") or 0))
    call.need(category or server, Permission.MANAGE_CHANNELS)
    given = {
        int(each["id"]): Overwrite(int(each["allow"]), int(each["deny"]))
        for each in data.get("permission_overwrites") or ()
    }
    if any((allow | deny) & ~server.permissions_for(world.bot) for allow, deny in given.values()):
        raise ApiError(Problem.MISSING_PERMISSIONS)
    return world.add_channel(server, data["name"], category=category, overwrites=given).payload()


def create_thread(call: Call) -> Json:
    world, parent, name = call.world, _channel_of_type(call, PARENTS), call.json["name"]
    require(1 <= len(name) <= 100, "a thread's name is 1 to 100 characters")
    require(call.json.get("auto_archive_duration") in ARCHIVE_PERIODS, "no such archive period")
    if parent.server and len(parent.server.active_threads()) >= parent.server.thread_cap:
        raise ApiError(Problem.TOO_MANY_ACTIVE_THREADS)
    if parent.type is ChannelType.FORUM:
        return _create_post(call, parent, name)
    starter_id = stored(parent, call.path["message"]).id if "message" in call.path else None
    if starter_id in world.channels:
        raise ApiError(Problem.MESSAGE_ALREADY_HAS_A_THREAD)
    private = starter_id is None and call.json.get("type") != ChannelType.PUBLIC_THREAD
    call.need(parent, Permission.CREATE_PRIVATE_THREADS if private else Permission.CREATE_PUBLIC_THREADS)
    invitable = not private or call.json.get("invitable", True)
    return world.add_thread(
        parent, name, private=private, invitable=invitable, owner=world.bot, id=starter_id
    ).payload()


def _create_post(call: Call, forum: Channel, name: str) -> Json:
    call.need(forum, Permission.SEND_MESSAGES)
    call.need_to_show(forum, call.json["message"])
    if forum.required_tag and forum.required_tag not in map(int, call.json.get("applied_tags") or ()):
        raise ApiError(Problem.A_TAG_IS_REQUIRED)
    # The message is checked first, so that a refused message leaves no thread behind.
    draft = call.compose(forum, call.json["message"])
    thread = call.world.add_thread(forum, name, owner=call.world.bot, id=draft.id)
    starter = without_large_roles(replace(draft, channel=thread))
    call.world.post(starter)
    return thread.payload() | {"message": starter.payload()}


def edit_thread(call: Call) -> Json:
    thread, changes = _channel_of_type(call, THREADS), call.json
    only_reopens = changes == {"archived": False}
    if thread.locked or changes.get("locked") or not (only_reopens or thread.owner is call.world.bot):
        call.need(thread, Permission.MANAGE_THREADS)
    if thread.archived and changes.get("archived", True):
        raise ApiError(Problem.THREAD_IS_ARCHIVED)
    thread.name = changes.get("name", thread.name)
    thread.archived = changes.get("archived", thread.archived)
    thread.invitable = changes.get("invitable", thread.invitable)
    thread.locked = changes.get("locked", thread.locked)
    call.world.channel_changed(thread)
    return thread.payload()


def delete_channel(call: Call) -> Json:
    channel = _channel_of_type(call, (*THREADS, *PARENTS))
    call.need(channel, Permission.MANAGE_THREADS if channel.parent else Permission.MANAGE_CHANNELS)
    call.world.delete_channel(channel)
    return channel.payload()


def active_threads(call: Call) -> Json:
    threads = [each for each in call.server().active_threads() if each.visible_to(call.world.bot)]
    return {"threads": [each.payload() for each in threads], "members": []}


def public_archived_threads(call: Call) -> Json:
    """Returns a page of archived public threads. `before` is compared with when each was made, not archived."""
    before = call.query.get("before")
    return _archived(
        call,
        lambda thread: thread.type is ChannelType.PUBLIC_THREAD and (not before or timestamp(thread.id) < before),
    )


def joined_private_archived_threads(call: Call) -> Json:
    before = int(call.query.get("before", 1 << 64))
    return _archived(
        call,
        lambda thread: (
            thread.type is ChannelType.PRIVATE_THREAD and call.world.bot in thread.members and thread.id < before
        ),
    )


def _archived(call: Call, is_wanted: Callable[[Channel], bool]) -> Json:
    """Returns a page of a channel's archived threads, the newest first."""
    parent, limit = _channel_of_type(call, PARENTS), int(call.query.get("limit", 50))
    call.need(parent, Permission.READ_MESSAGE_HISTORY)
    found = [
        each for each in call.world.channels.values() if each.parent is parent and each.archived and is_wanted(each)
    ]
    page = sorted(found, key=lambda thread: -thread.id)[:limit]
    return {"threads": [each.payload() for each in page], "members": [], "has_more": len(found) > limit}


def get_thread_member(call: Call) -> Json:
    thread = _channel_of_type(call, THREADS)
    if (user := call.member(thread.server)) not in thread.members:
        raise ApiError(Problem.UNKNOWN_MEMBER)
    return {"id": str(thread.id), "user_id": str(user.id), "join_timestamp": "2020-01-01T00:00:00+00:00", "flags": 0}


def add_thread_member(call: Call) -> None:
    thread = _channel_of_type(call, THREADS)
    if thread.archived:
        raise ApiError(Problem.THREAD_IS_ARCHIVED)
    call.need(thread, Permission.SEND_MESSAGES_IN_THREADS)
    user = call.member(thread.server)
    # Discord's docs don't exempt a thread's creator from this rule, so the stand-in doesn't either.
    moderator = thread.allows(call.world.bot, Permission.MANAGE_THREADS)
    if not (thread.invitable or moderator) or not (thread.parent or thread).visible_to(user):
        raise ApiError(Problem.MISSING_ACCESS)
    thread.members.add(user)
    call.world.changed(Changed.CHANNEL, thread)


def put_overwrite(call: Call) -> None:
    _set_overwrite(call, Overwrite(int(call.json.get("allow", 0)), int(call.json.get("deny", 0))))


def delete_overwrite(call: Call) -> None:
    _set_overwrite(call, None)


def _settable(room: Channel, bot: User) -> int:
    """Returns the permissions that the bot may allow or deny in this channel.

    These are the bot's own permissions in the category or server. If an overwrite in the channel lets the bot
    manage roles, it may set every permission.
    """
    if room.server is None:
        return 0
    targets = [bot.id, *(role.id for role in room.server.members[bot])]
    if any(room.overwrites.get(target, Overwrite()).allow & Permission.MANAGE_ROLES for target in targets):
        return EVERYTHING
    return (room.category or room.server).permissions_for(bot)


def _set_overwrite(call: Call, overwrite: Overwrite | None) -> None:
    channel = _channel_of_type(call, WITH_OVERWRITES)
    call.need(channel, Permission.MANAGE_ROLES)
    if overwrite and (overwrite.allow | overwrite.deny) & ~_settable(channel, call.world.bot):
        raise ApiError(Problem.MISSING_PERMISSIONS)
    call.world.set_overwrite(channel, int(call.path["target"]), overwrite)


ROUTES: dict[str, Handler] = {
    "GET /guilds/{server}/channels": get_channels,
    "POST /guilds/{server}/channels": create_channel,
    "GET /guilds/{server}/threads/active": active_threads,
    "GET /channels/{channel}": get_channel,
    "PATCH /channels/{channel}": edit_thread,
    "DELETE /channels/{channel}": delete_channel,
    "POST /channels/{channel}/threads": create_thread,
    "POST /channels/{channel}/messages/{message}/threads": create_thread,
    "GET /channels/{channel}/threads/archived/public": public_archived_threads,
    "GET /channels/{channel}/users/@me/threads/archived/private": joined_private_archived_threads,
    "GET /channels/{channel}/thread-members/{user}": get_thread_member,
    "PUT /channels/{channel}/thread-members/{user}": add_thread_member,
    "PUT /channels/{channel}/permissions/{target}": put_overwrite,
    "DELETE /channels/{channel}/permissions/{target}": delete_overwrite,
}
