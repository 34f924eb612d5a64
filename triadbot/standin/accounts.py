"""Users, and the application that the bot logs in as."""

from dataclasses import dataclass, field

from triadbot.standin.wire import Json


@dataclass(eq=False)
class User:
    id: int
    name: str
    bot: bool = False

    @property
    def mention(self) -> str:
        return f"<@{self.id}>"

    def payload(self) -> Json:
        return {"id": str(self.id), "username": self.name, "discriminator": "0", "avatar": None, "bot": self.bot}


@dataclass
class Application:
    """What the developer portal knows about the bot."""

    user: User
    message_content: bool
    shard_count: int
    token: str = "stand-in.token.that-opens-nothing"
    commands: list[Json] = field(default_factory=list)
    syncs: int = 0

    def payload(self) -> Json:
        return {
            "id": str(self.user.id),
            "name": self.user.name,
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": User(1, "owner").payload(),
            "verify_key": "",
            # GATEWAY_MESSAGE_CONTENT_LIMITED: the portal's switch, for an app too small to need review.
            "flags": 1 << 19 if self.message_content else 0,
        }
