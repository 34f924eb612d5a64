"""The message whose button was pressed. Little of it is needed, so discord.py is spared parsing it for every press."""

from __future__ import annotations

from dataclasses import dataclass

import discord

from triadbot.ui.internals import Json

_KEY = "pressed_message"


@dataclass(frozen=True, slots=True)
class Pressed:
    id: int
    is_private: bool
    styles: dict[str, int]
    """Of its buttons, by route. A board keeps its last press, so no more is kept than this."""

    def routes(self, style: discord.ButtonStyle | None = None) -> list[str]:
        """Of its buttons, or of those in this style."""
        return [route for route, own in self.styles.items() if not style or own == style.value]


def set_message_aside(event: Json) -> bool:
    """A filter for the gateway's interactions, which lets them all through."""
    if event["type"] == discord.InteractionType.component.value:
        message = event.pop("message")
        is_private = bool(message.get("flags", 0) & discord.MessageFlags.ephemeral.flag)
        rows = message.get("components", ())
        styles = {each.get("custom_id", ""): each.get("style") for row in rows for each in row.get("components", ())}
        event["data"][_KEY] = Pressed(int(message["id"]), is_private, styles)
    return True


def pressed_in(raw: discord.Interaction) -> Pressed | None:
    pressed = raw.data.get(_KEY) if raw.data else None
    return pressed if isinstance(pressed, Pressed) else None
