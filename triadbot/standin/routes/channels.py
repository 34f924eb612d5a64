"""Channels, threads and permission overwrites."""

from dataclasses import replace

from triadbot.standin.permissions import Overwrite, Permission
from triadbot.standin.places import Channel, ChannelType
from triadbot.standin.routes.call import Call, Handler, stored
from triadbot.standin.validation import require
from triadbot.standin.wire import ApiError, Json, Problem

THREADS = (ChannelType.PUBLIC_THREAD, ChannelType.PRIVATE_THREAD)
PARENTS = (ChannelType.TEXT, ChannelType.FORUM)


def _channel_of_type(call: Call, types: tuple[ChannelType, ...]) -> Channel:
    channel = call.channel()
    if channel.type not in types:
        raise ApiError(Problem.WRONG_CHANNEL_TYPE)
    return channel


def get_channel(call: Call) -> Json:
    return call.channel().payload()


def create_thread(call: Call) -> Json:
    world, parent, name = call.world, _channel_of_type(call, PARENTS), call.json["name"]
    require(1 <= len(name) <= 100, "a thread's name is 1 to 100 characters")
    if parent.type is ChannelType.FORUM:
        return _create_post(call, parent, name)
    starter_id = stored(parent, call.path["message"]).id if "message" in call.path else None
    private = starter_id is None and call.json.get("type") != ChannelType.PUBLIC_THREAD
    call.need(parent, Permission.CREATE_PRIVATE_THREADS if private else Permission.CREATE_PUBLIC_THREADS)
    return world.add_thread(parent, name, private=private, owner=world.bot, starter_id=starter_id).payload()


def _create_post(call: Call, forum: Channel, name: str) -> Json:
    call.need(forum, Permission.SEND_MESSAGES)
    # Composed first, so that a refused message leaves no thread behind.
    draft = call.compose(forum, call.json["message"])
    thread = call.world.add_thread(forum, name, owner=call.world.bot, starter_id=draft.id)
    starter = replace(draft, channel=thread)
    call.world.post(starter)
    return thread.payload() | {"message": starter.payload()}


def edit_thread(call: Call) -> Json:
    thread, changes = _channel_of_type(call, THREADS), call.json
    if thread.locked or changes.get("locked") or thread.owner is not call.world.bot:
        call.need(thread, Permission.MANAGE_THREADS)
    if thread.archived and changes.get("archived", True):
        raise ApiError(Problem.THREAD_IS_ARCHIVED)
    thread.name = changes.get("name", thread.name)
    thread.archived = changes.get("archived", thread.archived)
    thread.locked = changes.get("locked", thread.locked)
    call.world.channel_changed(thread)
    return thread.payload()


def delete_thread(call: Call) -> Json:
    thread = _channel_of_type(call, THREADS)
    call.need(thread, Permission.MANAGE_THREADS)
    call.world.delete_channel(thread)
    return thread.payload()


def add_thread_member(call: Call) -> None:
    thread = _channel_of_type(call, THREADS)
    if thread.archived:
        raise ApiError(Problem.THREAD_IS_ARCHIVED)
    call.need(thread, Permission.SEND_MESSAGES_IN_THREADS)
    thread.members.add(call.user(call.path["user"]))


def put_overwrite(call: Call) -> None:
    _set_overwrite(call, Overwrite(int(call.json.get("allow", 0)), int(call.json.get("deny", 0))))


def delete_overwrite(call: Call) -> None:
    _set_overwrite(call, None)


def _set_overwrite(call: Call, overwrite: Overwrite | None) -> None:
    channel = _channel_of_type(call, PARENTS)
    call.need(channel, Permission.MANAGE_ROLES)
    call.world.set_overwrite(channel, int(call.path["target"]), overwrite)


ROUTES: dict[str, Handler] = {
    "GET /channels/{channel}": get_channel,
    "PATCH /channels/{channel}": edit_thread,
    "DELETE /channels/{channel}": delete_thread,
    "POST /channels/{channel}/threads": create_thread,
    "POST /channels/{channel}/messages/{message}/threads": create_thread,
    "PUT /channels/{channel}/thread-members/{user}": add_thread_member,
    "PUT /channels/{channel}/permissions/{target}": put_overwrite,
    "DELETE /channels/{channel}/permissions/{target}": delete_overwrite,
}
