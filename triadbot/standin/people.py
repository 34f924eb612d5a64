"""What a person can do in Discord's client. Each action takes effect at once and returns what it made."""

from dataclasses import replace

from triadbot.standin.accounts import User
from triadbot.standin.commands import OptionValue, command_data
from triadbot.standin.gateway import Event, Intent
from triadbot.standin.interaction import Interaction, InteractionType, Modal
from triadbot.standin.message import BUTTON, Message
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Channel
from triadbot.standin.wire import Json, timestamp
from triadbot.standin.world import World


class Person(User):
    def __init__(self, world: World, name: str, *, bot: bool = False) -> None:
        super().__init__(next(world.ids), name, bot)
        self._world = world

    @property
    def dm(self) -> Channel:
        """This person's direct messages with the bot."""
        return self._world.dm(self)

    def say(self, channel: Channel, content: str) -> Message:
        self._need(channel, Permission.MANAGE_THREADS if channel.locked else channel.permission_to_send)
        message = Message(next(self._world.ids), channel, self, content, mentions=self._world.mentioned_in(content))
        self._world.post(message)
        return message

    def edit(self, message: Message, content: str) -> Message:
        mentions, now = self._world.mentioned_in(content), timestamp(next(self._world.ids))
        edited = replace(_current(message), content=content, mentions=mentions, edited=now)
        self._world.revise(edited)
        return edited

    def delete(self, message: Message) -> None:
        if message.author is not self:
            self._need(message.channel, Permission.MANAGE_MESSAGES)
        self._world.delete_message(_current(message))

    def run(self, channel: Channel, command: str, /, **options: OptionValue) -> Interaction:
        """Run a slash command, as in `run(general, "setup room", channel=lounge, locked=True)`."""
        data = command_data(self._world.application.commands, self, channel, command, options)
        return self._interact(InteractionType.COMMAND, channel, data)

    def autocomplete(self, channel: Channel, command: str, /, **options: OptionValue) -> Interaction:
        """Begin a slash command, with the cursor in the last option given."""
        data = command_data(self._world.application.commands, self, channel, command, options, list(options)[-1])
        return self._interact(InteractionType.AUTOCOMPLETE, channel, data)

    def press(self, message: Message, label: str) -> Interaction:
        """Press a button on the message as it now stands."""
        message = _current(message)
        button = message.button(label)
        if button.disabled or button.custom_id is None:
            raise ValueError(f"the button {label!r} is disabled or a link")
        data = {"component_type": BUTTON, "custom_id": button.custom_id}
        return self._interact(InteractionType.COMPONENT, message.channel, data, message)

    def submit(self, modal: Modal, values: dict[str, str]) -> Interaction:
        """Fill in a form's boxes by label, and send it."""
        opener = modal.opened_by
        return self._interact(InteractionType.MODAL_SUBMIT, opener.channel, modal.filled(values), opener.message)

    def _interact(
        self, kind: InteractionType, channel: Channel, data: Json, message: Message | None = None
    ) -> Interaction:
        self._need(channel, Permission.VIEW_CHANNEL)
        world, server = self._world, channel.server
        if server and world.bot not in server.members:
            raise PermissionError(f"the bot is not in {server}")
        interaction = Interaction(next(world.ids), kind, self, channel, message)
        world.interactions.put(interaction.token, interaction)
        payload = channel.address() | {
            "id": str(interaction.id),
            "application_id": str(world.bot.id),
            "type": kind,
            "token": interaction.token,
            "version": 1,
            "data": data,
            "channel": channel.payload(),
            "context": 0 if server else 1,
            "app_permissions": str(channel.permissions_for(world.bot)),
            "attachment_size_limit": 10 << 20,
        }
        if server:
            payload["member"] = server.member_payload(self) | {"permissions": str(channel.permissions_for(self))}
        else:
            payload["user"] = self.payload()
        if message:
            payload["message"] = message.payload()
        world.gateway.dispatch(Event("INTERACTION_CREATE", payload, server, Intent.NONE))
        return interaction

    def _need(self, channel: Channel, permission: Permission) -> None:
        if channel.id not in self._world.channels:
            raise LookupError(f"{channel} has been deleted")
        if not channel.allows(self, permission):
            raise PermissionError(f"{self.name} lacks {permission.name} in {channel}")


def _current(message: Message) -> Message:
    if current := message.channel.messages.get(message.id):
        return current
    raise LookupError(f"{message} has been deleted, or is older than the history kept")
