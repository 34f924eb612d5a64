"""Users, and the application that the bot logs in as."""

from dataclasses import dataclass, field
from enum import IntEnum

from triadbot.standin.wire import Json

ENTRY_POINT = 4
"""Discord's number for the type of command that launches an Activity."""
MESSAGE_CONTENT_LIMITED = 1 << 19
"""The application flag that is set when an app too small to need Discord's review has the message content intent on."""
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
    """Whether this person has added the bot to their own account, so that they can use it where it is not a member."""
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
    """Where the developer portal lets the bot be installed: on servers, on accounts, or, by default, on both."""
    install_settings: dict[Install, Json] = field(default_factory=dict)
    """The scopes and permissions that Discord's Add App button asks for, for each kind of install."""
    other_intents: int = 0
    """The application flags that switch on the presence intent and the members intent."""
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
