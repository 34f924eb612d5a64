"""What a person can do in Discord's client. Each action takes effect at once and returns what it made."""

from dataclasses import replace

from triadbot.standin.accounts import User
from triadbot.standin.commands import OptionValue, command_data
from triadbot.standin.gateway import Event, Intent
from triadbot.standin.interaction import (
    Interaction,
    InteractionType,
    Modal,
    app_permissions,
    context_of,
    install_owners,
    is_offered,
    user_install,
)
from triadbot.standin.mentions import notified
from triadbot.standin.permissions import Permission
from triadbot.standin.places import BUTTON, FILE_LIMIT, Attachment, Channel, ChannelType, Message, Upload
from triadbot.standin.wire import Json, timestamp
from triadbot.standin.world import World


class Person(User):
    def __init__(self, world: World, name: str, *, bot: bool = False, id: int | None = None) -> None:
        super().__init__(id or next(world.ids), name, bot)
        self._world = world

    @property
    def dm(self) -> Channel:
        """Returns this person's direct messages with the bot."""
        return self._world.dm(self)

    def say(self, channel: Channel, content: str, *, reply_to: Message | None = None) -> Message:
        if channel.type in (ChannelType.FORUM, ChannelType.CATEGORY):
            raise ValueError(f"{channel} takes no messages")
        self._need(channel, channel.permission_to_post)
        world, earlier_id = self._world, reply_to.id if reply_to else None
        message = Message(
            next(world.ids), channel, self, content, mentions=world.mentioned_in(content), reply_to=earlier_id
        )
        message = replace(message, notifies=notified(message))
        world.post(message)
        return message

    def edit(self, message: Message, content: str) -> Message:
        if message.author is not self:
            raise PermissionError(f"{message} is not {self.name}'s")
        _need_active(message.channel)
        mentions, now = self._world.mentioned_in(content), timestamp(next(self._world.ids))
        edited = replace(_current(message), content=content, mentions=mentions, notifies=(), edited=now)
        self._world.revise(edited)
        return edited

    def delete(self, message: Message) -> None:
        if message.author is not self:
            self._need(message.channel, Permission.MANAGE_MESSAGES)
        self._world.delete_message(_current(message))

    def run(self, channel: Channel, command: str, /, **options: OptionValue | Upload) -> Interaction:
        """Runs a slash command, as in `run(general, "setup room", channel=lounge, locked=True)`."""
        values = {
            name: self._world.attach(*value) if isinstance(value, Upload) else value for name, value in options.items()
        }
        interaction = self._command(InteractionType.COMMAND, channel, command, values)
        interaction.files = tuple(value for value in values.values() if isinstance(value, Attachment))
        return interaction

    def autocomplete(self, channel: Channel, command: str, /, **options: OptionValue) -> Interaction:
        """Asks the bot for autocomplete suggestions for the last option given, as if it were still being typed."""
        return self._command(InteractionType.AUTOCOMPLETE, channel, command, options, list(options)[-1])

    def press(self, message: Message, label: str) -> Interaction:
        """Presses the button with this label on the newest version of the message."""
        message = _current(message)
        button = message.button(label)
        if button.disabled or button.custom_id is None:
            raise ValueError(f"the button {label!r} is disabled or a link")
        return self.click(message, button.custom_id)

    def click(self, message: Message, custom_id: str) -> Interaction:
        """Presses a button by its id, even if an edit has removed it, as a client with a stale message can."""
        if message.viewer not in (None, self):
            raise PermissionError(f"{self.name} cannot see {message}")
        data = {"component_type": BUTTON, "custom_id": custom_id}
        current = message.channel.messages.get(message.id, message)
        return self._interact(InteractionType.COMPONENT, message.channel, data, current)

    def submit(self, modal: Modal, values: dict[str, str]) -> Interaction:
        """Fills in a form's boxes by label or id, and sends it."""
        opener = modal.opened_by
        return self._interact(InteractionType.MODAL_SUBMIT, opener.channel, modal.filled(values), opener.message)

    def _command(
        self,
        kind: InteractionType,
        channel: Channel,
        command: str,
        values: dict[str, OptionValue],
        focused: str | None = None,
    ) -> Interaction:
        self._need(channel, Permission.USE_APPLICATION_COMMANDS)
        registered, owners = self._world.application.commands, self._owners(channel)
        data = command_data(registered, self, channel, command, values, focused)
        definition = next((each for each in registered if each["id"] == data["id"]), None)
        if not owners or (definition and not is_offered(definition, channel, owners)):
            raise PermissionError(f"/{data['name']} is not offered to {self.name} in {channel}")
        return self._interact(kind, channel, data)

    def _owners(self, channel: Channel) -> dict[str, str]:
        shared = channel.is_bot_dm and self._world.shares_a_server(self)
        return install_owners(channel, self, self._world.bot, shares_a_server=shared)

    def _interact(
        self, kind: InteractionType, channel: Channel, data: Json, message: Message | None = None
    ) -> Interaction:
        self._need(channel, Permission.VIEW_CHANNEL)
        _need_active(channel)
        world, server, owners = self._world, channel.server, self._owners(channel)
        if message and message.interaction_metadata and not channel.includes(world.bot):
            # Anyone may press the buttons of a public answer, through the install of the person who asked for it.
            owners = user_install(message.interaction_metadata["authorizing_integration_owners"])
        if not owners and not channel.is_bot_dm:
            raise PermissionError(f"the app is not installed for {self.name} in {channel}")
        interaction = Interaction(next(world.ids), kind, self, channel, message, owners=owners)
        world.interactions.put(interaction.token, interaction)
        payload = channel.address() | {
            "id": str(interaction.id),
            "application_id": str(world.bot.id),
            "type": kind,
            "token": interaction.token,
            "version": 1,
            "data": data,
            "channel": channel.payload(),
            "context": context_of(channel),
            "authorizing_integration_owners": owners,
            "app_permissions": str(app_permissions(channel, world.bot)),
            "attachment_size_limit": FILE_LIMIT,
            "locale": self.locale,
        }
        if server:
            payload["member"] = server.member_payload(self) | {"permissions": str(channel.permissions_for(self))}
            payload["guild"] = {"id": str(server.id), "locale": server.locale, "features": []}
            payload["guild_locale"] = server.locale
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


def _need_active(channel: Channel) -> None:
    if channel.archived:
        raise PermissionError(f"{channel} is archived")


def _current(message: Message) -> Message:
    if current := message.channel.messages.get(message.id):
        return current
    raise LookupError(f"{message} has been deleted, or is older than the history kept")
