"""A slash command, button press or form on its way to the bot, and the bot's answers to it.

Where the app is installed, on the server or on the person's account, decides what the bot may do in answer.
"""

import secrets
import time
from dataclasses import dataclass, field
from enum import IntEnum

from triadbot.standin.accounts import Install, User
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Attachment, Channel, Message
from triadbot.standin.waiting import PATIENCE, Inbox, Signal
from triadbot.standin.wire import Json, flatten

TEXT_INPUT = 4
LABEL = 18
# The app has only these permissions in a DM, or in a server that it is not in.
GUEST_PERMISSIONS = Permission.ATTACH_FILES | Permission.EMBED_LINKS | Permission.MENTION_EVERYONE


class InteractionType(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    MODAL_SUBMIT = 5


class Callback(IntEnum):
    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


@dataclass(eq=False)
class Interaction:
    id: int
    type: InteractionType
    user: User
    channel: Channel
    message: Message | None
    """If a button began the interaction, this is the message that holds the button."""
    token: str = field(default_factory=secrets.token_hex, repr=False)
    at: float = field(default_factory=time.perf_counter)
    callback: Callback | None = None
    callback_data: Json = field(default_factory=dict, repr=False)
    original_id: int | None = None
    owners: dict[str, str] = field(default_factory=dict)
    """Discord's `authorizing_integration_owners`: the id of the server or person that installed the bot, by kind."""
    files: tuple[Attachment, ...] = ()
    follow_ups: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.answers: Inbox[Message] = Inbox(f"an answer to {self.user.name} in {self.channel}")
        self._acknowledged = Signal()

    def acknowledge(self, callback: Callback, data: Json) -> None:
        self.callback, self.callback_data = callback, data
        self._acknowledged.notify()

    async def acknowledged(self, *, within: float = PATIENCE) -> Callback:
        """Waits for the bot's first response, and returns its kind."""
        return await self._acknowledged.until(lambda: self.callback, "the bot to acknowledge", within)

    async def answer(self, *, within: float = PATIENCE) -> Message:
        """Waits for the next message that the bot sends or edits in answer, and returns it.

        It skips Discord's "thinking" placeholder, and any message that is only "…".
        """
        message = await self.answers.take(lambda each: each.content != "…", within)
        # The message is marked as read in the channel too, so that `next_message` does not return it again.
        self.channel.posts.discard(message)
        self.channel.edits.discard(message)
        return message

    async def modal(self, *, within: float = PATIENCE) -> "Modal":
        """Waits for the form that the bot opens."""
        return Modal.of(self, await self._expect(Callback.MODAL, within))

    @property
    def form(self) -> "Modal | None":
        """Returns the form that the bot has opened, if it has opened one."""
        return Modal.of(self, self.callback_data) if self.callback is Callback.MODAL else None

    async def choices(self, *, within: float = PATIENCE) -> list[str | float]:
        """Waits for the values that autocomplete offers."""
        return [choice["value"] for choice in (await self._expect(Callback.CHOICES, within))["choices"]]

    async def _expect(self, expected: Callback, within: float) -> Json:
        if (callback := await self.acknowledged(within=within)) is not expected:
            raise AssertionError(f"the bot responded with {callback.name}, not {expected.name}: {self.callback_data}")
        return self.callback_data

    def metadata(self) -> Json:
        return {
            "id": str(self.id),
            "type": self.type,
            "user": self.user.payload(),
            "authorizing_integration_owners": self.owners,
        }


@dataclass(frozen=True)
class Modal:
    opened_by: Interaction
    title: str
    custom_id: str
    components: list[Json]

    @classmethod
    def of(cls, opened_by: Interaction, data: Json) -> "Modal":
        return cls(opened_by, data["title"], data["custom_id"], data["components"])

    @property
    def labels(self) -> list[str]:
        return [label for label, _, _ in self.boxes()]

    def filled(self, values: dict[str, str]) -> Json:
        """Returns the JSON of this form as submitted, with `values` typed into the boxes of those labels or ids.

        The other boxes keep the text that the bot put in them.
        """
        if unknown := values.keys() - self.labels - {box["custom_id"] for _, _, box in self.boxes()}:
            raise LookupError(f"no box {sorted(unknown)} among {self.labels}")
        components = []
        for label, holder, box in self.boxes():
            value = values.get(box["custom_id"], values.get(label, box.get("value") or ""))
            if len(value) > (box.get("max_length") or 4000):
                raise ValueError(f"the box {label!r} does not take {len(value)} characters")
            entry = {"type": TEXT_INPUT, "custom_id": box["custom_id"], "value": value}
            inside = {"component": entry} if holder["type"] == LABEL else {"components": [entry]}
            components.append({"type": holder["type"], **inside})
        return {"custom_id": self.custom_id, "components": components}

    def boxes(self) -> list[tuple[str, Json, Json]]:
        """Returns each text box's label, the component that holds it, and the box itself."""
        # A box either sits in a Label component or, in the older form, in a row with a label of its own.
        return [
            (holder.get("label") or box["label"], holder, box)
            for holder in self.components
            for box in flatten([holder])
            if box["type"] == TEXT_INPUT
        ]


class Context(IntEnum):
    SERVER = 0
    BOT_DM = 1
    OTHER_DM = 2


def context_of(channel: Channel) -> Context:
    return Context.SERVER if channel.server else Context.BOT_DM if channel.is_bot_dm else Context.OTHER_DM


def install_owners(channel: Channel, user: User, bot: User, *, shares_a_server: bool) -> dict[str, str]:
    """Returns who installed the bot so that this person can use it here: the server's id, the person's id, or both.

    The keys are the kinds of install. The result is empty if the person can't use the bot here.
    """
    found = {}
    if channel.server and bot in channel.server.members:
        found[str(Install.SERVER)] = str(channel.server.id)
    elif channel.is_bot_dm and shares_a_server:
        found[str(Install.SERVER)] = "0"
    if user.installed:
        found[str(Install.USER)] = str(user.id)
    return found


def user_install(installs: dict[str, str]) -> dict[str, str]:
    return {kind: owner for kind, owner in installs.items() if kind == str(Install.USER)}


def works_in(command: Json, channel: Channel) -> bool:
    """Says whether a registered command is meant for this kind of place: a server, the bot's DM or another DM."""
    unset = [Context.SERVER, Context.BOT_DM] if command.get("dm_permission", True) else [Context.SERVER]
    return context_of(channel) in (command.get("contexts") or unset)


def is_offered(command: Json, channel: Channel, installs: dict[str, str]) -> bool:
    """Says whether Discord's client lists a registered command here."""
    return any(str(kind) in installs for kind in command["integration_types"]) and works_in(command, channel)


def app_permissions(channel: Channel, bot: User) -> int:
    return channel.permissions_for(bot) if channel.server and bot in channel.server.members else int(GUEST_PERMISSIONS)


def forces_private(channel: Channel, user: User, bot: User) -> bool:
    """Says whether Discord shows the bot's answers in this channel only to this person, whatever the bot asks for.

    It does so in a server without the bot, if the person may not both post and use external apps there.
    """
    if channel.server is None or bot in channel.server.members:
        return False
    return not channel.allows(user, Permission.USE_EXTERNAL_APPS | channel.permission_to_send)
