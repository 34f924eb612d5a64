"""Messages sent, changed and read with the bot's own token."""

from triadbot.standin.limits import DELETE, EDIT, SEND
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Channel, ChannelType, Message
from triadbot.standin.routes.call import Call, Handler, stored
from triadbot.standin.validation import require
from triadbot.standin.wire import ApiError, Json, Problem


def _message(call: Call) -> Message:
    message = stored(call.channel(), call.path["message"])
    if message.ephemeral:  # Only an interaction's token reaches it.
        raise ApiError(Problem.UNKNOWN_MESSAGE)
    return message


def _as_read(call: Call, message: Message) -> Json:
    return message.payload(blank=not (call.world.application.message_content or message.open_to(call.world.bot)))


def _check_send(call: Call, channel: Channel) -> None:
    world = call.world
    if channel.type in (ChannelType.FORUM, ChannelType.CATEGORY):
        raise ApiError(Problem.CANNOT_SEND_IN_A_FORUM)
    if channel.is_bot_dm:
        (person,) = channel.members
        if not person.accepts_dms:
            raise ApiError(Problem.CANNOT_SEND_TO_THIS_USER)
        if not (person.installed or world.shares_a_server(person)):
            raise ApiError(Problem.NO_MUTUAL_SERVERS)
    call.need(channel, channel.permission_to_send)
    call.need_to_show(channel, call.json)
    if channel.locked and not channel.allows(world.bot, Permission.MANAGE_THREADS):
        raise ApiError(Problem.THREAD_IS_LOCKED)
    if reference := call.json.get("message_reference"):
        if not channel.allows(world.bot, Permission.READ_MESSAGE_HISTORY):
            raise ApiError(Problem.CANNOT_REPLY_WITHOUT_HISTORY)
        known = int(reference["message_id"]) in channel.messages
        require(known or not reference.get("fail_if_not_exists", True), "the message to reply to is unknown")


def send(call: Call) -> Json:
    world, channel = call.world, call.channel()
    _check_send(call, channel)
    message = call.compose(channel, call.json)
    if message.nonce:
        # A nonce belongs to its author and not to a channel, so the earlier message may be elsewhere.
        if call.json.get("enforce_nonce") and message.nonce in world.nonces:
            if earlier := world.nonces[message.nonce]:
                return earlier.payload() | {"nonce": message.nonce}
            raise ApiError(Problem.UNKNOWN_MESSAGE)
        world.nonces.put(message.nonce, message)
    world.post(message)
    return message.payload() | {"nonce": message.nonce}


def get(call: Call) -> Json:
    if not call.channel().allows(call.world.bot, Permission.READ_MESSAGE_HISTORY):
        raise ApiError(Problem.MISSING_ACCESS)
    return _as_read(call, _message(call))


def edit(call: Call) -> Json:
    message = _message(call)
    if message.author is not call.world.bot:
        raise ApiError(Problem.CANNOT_EDIT_ANOTHER_USERS_MESSAGE)
    call.need_to_show(message.channel, call.json)
    return call.edit(message, call.json).payload()


def delete(call: Call) -> None:
    message = _message(call)
    if message.author is not call.world.bot:
        if message.channel.server is None:
            raise ApiError(Problem.CANNOT_DO_THAT_IN_A_DM)
        call.need(message.channel, Permission.MANAGE_MESSAGES)
    call.world.delete_message(message)


def history(call: Call) -> list[Json]:
    """Returns a page of a channel's messages, newest first: the latest ones, or those just after the id `after`."""
    channel = call.channel()
    if not channel.allows(call.world.bot, Permission.READ_MESSAGE_HISTORY):
        return []
    limit = int(call.query.get("limit", 50))
    after, before = int(call.query.get("after", 0)), int(call.query.get("before", 1 << 64))
    found = [message for message in channel.messages.values() if after < message.id < before and not message.ephemeral]
    page = found[:limit] if "after" in call.query else found[-limit:]
    return [_as_read(call, message) for message in reversed(page)]


ROUTES: dict[str, Handler] = {
    SEND: send,
    "GET /channels/{channel}/messages": history,
    "GET /channels/{channel}/messages/{message}": get,
    EDIT: edit,
    DELETE: delete,
}
