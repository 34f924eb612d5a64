"""Users, and the application that the bot logs in as."""

from dataclasses import dataclass, field
from enum import IntEnum

from triadbot.standin.wire import Json

ENTRY_POINT = 4
"""Discord gives this type to the command that launches an Activity."""
MESSAGE_CONTENT_LIMITED = 1 << 19
"""This flag is the portal's switch for the message content intent, in an app that is too small for review."""
LIMITED_INTENTS = 1 << 13 | 1 << 15 | MESSAGE_CONTENT_LIMITED


class Install(IntEnum):
    SERVER = 0
    USER = 1


@dataclass(eq=False)
class User:
    id: int
    name: str
    bot: bool = False
    display_name: str | None = None
    locale: str = "en-US"
    installed: bool = False
    """If set, the app is installed on this account."""
    accepts_dms: bool = True

    @property
    def mention(self) -> str:
        return f"<@{self.id}>"

    def payload(self) -> Json:
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": self.display_name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }


@dataclass
class Application:
    """The bot's settings and commands, as the developer portal holds them."""

    user: User
    message_content: bool
    shard_count: int
    token: str = "stand-in.token.that-opens-nothing"
    commands: list[Json] = field(default_factory=list)
    syncs: int = 0
    installs: set[Install] = field(default_factory=lambda: set(Install))
    """The portal allows these kinds of install. A new app allows both."""
    install_settings: dict[Install, Json] = field(default_factory=dict)
    """The Add App button asks for these scopes and permissions."""
    other_intents: int = 0
    """These flags are the developer portal's switches for the presence intent and the members intent."""
    description: str = ""
    icon: str | None = None
    requires_code_grant: bool = False
    interactions_endpoint_url: str | None = None
    owner_has_two_factor: bool = False
    public: bool = True

    def add_launch_command(self) -> None:
        """Adds the Launch command, as switching Activities on in the portal does."""
        launch = {"id": "4", "application_id": str(self.user.id), "type": ENTRY_POINT, "name": "launch", "handler": 2}
        self.commands.append(launch | {"description": "Launch", "integration_types": [0, 1], "contexts": [0, 1, 2]})

    def payload(self) -> Json:
        return {
            "id": str(self.user.id),
            "name": self.user.name,
            "description": self.description,
            "icon": self.icon,
            "bot_public": self.public,
            "bot_require_code_grant": self.requires_code_grant,
            "interactions_endpoint_url": self.interactions_endpoint_url,
            "owner": User(1, "owner").payload(),
            "verify_key": "",
            "integration_types_config": {str(kind): self.install_settings.get(kind, {}) for kind in self.installs},
            "flags": self.other_intents | (MESSAGE_CONTENT_LIMITED if self.message_content else 0),
        }
