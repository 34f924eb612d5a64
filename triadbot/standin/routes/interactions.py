"""Responses to interactions, and what their tokens allow afterwards. Channel permissions do not apply."""

import time

from triadbot.standin.accounts import Install
from triadbot.standin.interaction import Callback, Interaction, InteractionType, forces_private
from triadbot.standin.places import EPHEMERAL, LOADING, Message
from triadbot.standin.routes.call import Call, Handler, stored
from triadbot.standin.validation import require, validate_choices, validate_form
from triadbot.standin.wire import ApiError, Json, Problem
from triadbot.standin.world import Changed

UPDATES = (Callback.DEFERRED_UPDATE, Callback.UPDATE)
FOLLOW_UPS = 5
"""An interaction allows this many follow-ups when the app is installed only on the person's account."""


def respond(call: Call) -> Json | None:
    interaction = _unanswered(call)
    callback, data = Callback(call.json["type"]), call.json.get("data") or {}
    autocomplete = interaction.type is InteractionType.AUTOCOMPLETE
    require(autocomplete == (callback is Callback.CHOICES), "choices answer autocomplete, and nothing else does")
    require(callback not in UPDATES or interaction.message is not None, "there is no message to update")
    require((interaction.type, callback) != (InteractionType.MODAL_SUBMIT, Callback.MODAL), "a form cannot open a form")

    message = None
    if callback is Callback.MESSAGE:
        message = _send(call, interaction, data)
    elif callback is Callback.DEFERRED_MESSAGE:
        message = _send(call, interaction, {"flags": data.get("flags", 0) & EPHEMERAL | LOADING})
    elif callback is Callback.UPDATE and interaction.message:
        message = _edit(call, interaction, stored(interaction.channel, interaction.message.id), data)
    elif callback is Callback.MODAL:
        validate_form(data)
    elif callback is Callback.CHOICES:
        validate_choices(data["choices"])
    if original := interaction.message if callback in UPDATES else message:
        interaction.original_id = original.id
    interaction.acknowledge(callback, data)
    call.world.changed(Changed.ANSWERED, interaction)
    return _receipt(interaction, message) if call.flag("with_response") else None


def _unanswered(call: Call) -> Interaction:
    world, token = call.world, call.path["token"]
    if token not in world.interactions:
        raise ApiError(Problem.UNKNOWN_INTERACTION)
    interaction = world.interactions[token]
    if interaction.callback:
        raise ApiError(Problem.ALREADY_ACKNOWLEDGED)
    if time.perf_counter() - interaction.at > world.interaction_deadline:
        raise ApiError(Problem.UNKNOWN_INTERACTION)
    return interaction


def _receipt(interaction: Interaction, message: Message | None) -> Json:
    summary: Json = {"id": str(interaction.id), "type": interaction.type}
    resource: Json = {"type": interaction.callback}
    if message:
        summary["response_message_id"] = str(message.id)
        summary["response_message_loading"] = message.loading
        summary["response_message_ephemeral"] = message.ephemeral
        resource["message"] = message.payload()
    return {"interaction": summary, "resource": resource}


def _send(call: Call, interaction: Interaction, data: Json) -> Message:
    if interaction.channel.id not in call.world.channels:
        raise ApiError(Problem.UNKNOWN_CHANNEL)
    if forces_private(interaction.channel, interaction.user, call.world.bot):
        data = data | {"flags": (data.get("flags") or 0) | EPHEMERAL}
    message = call.compose(interaction.channel, data, interaction)
    call.world.post(message)
    if not message.loading:
        interaction.answers.put(message)
    return message


def _edit(call: Call, interaction: Interaction, message: Message, data: Json) -> Message:
    edited = call.edit(message, data)
    interaction.answers.put(edited)
    return edited


def _answered(call: Call) -> Interaction:
    if call.path["token"] not in call.world.interactions:
        raise ApiError(Problem.INVALID_WEBHOOK_TOKEN)
    interaction = call.world.interactions[call.path["token"]]
    if interaction.callback is None:
        raise ApiError(Problem.UNKNOWN_WEBHOOK)
    if interaction.channel.id not in call.world.channels:
        raise ApiError(Problem.UNKNOWN_CHANNEL)
    return interaction


def _target(call: Call) -> tuple[Interaction, Message]:
    interaction, name = _answered(call), call.path["message"]
    message = stored(interaction.channel, interaction.original_id if name == "@original" else name)
    if message.id != interaction.original_id and message.id not in interaction.follow_ups:
        raise ApiError(Problem.UNKNOWN_MESSAGE)
    return interaction, message


def follow_up(call: Call) -> Json:
    interaction = _answered(call)
    if str(Install.SERVER) not in interaction.owners and len(interaction.follow_ups) >= FOLLOW_UPS:
        raise ApiError(Problem.TOO_MANY_FOLLOW_UPS)
    original = interaction.channel.messages.get(interaction.original_id or 0)
    if original and original.loading:  # The first follow-up replaces "thinking", and inherits who can see it.
        call.world.deprecated.add('a follow-up replaced "thinking"')
        message = _edit(call, interaction, original, call.json)
    else:
        message = _send(call, interaction, call.json)
    interaction.follow_ups.append(message.id)
    return message.payload()


def get(call: Call) -> Json:
    return _target(call)[1].payload()


def edit(call: Call) -> Json:
    return _edit(call, *_target(call), call.json).payload()


def delete(call: Call) -> None:
    call.world.delete_message(_target(call)[1])


ROUTES: dict[str, Handler] = {
    "POST /interactions/{interaction}/{token}/callback": respond,
    "POST /webhooks/{application}/{token}": follow_up,
    "GET /webhooks/{application}/{token}/messages/{message}": get,
    "PATCH /webhooks/{application}/{token}/messages/{message}": edit,
    "DELETE /webhooks/{application}/{token}/messages/{message}": delete,
}
