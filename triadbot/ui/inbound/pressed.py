"""The message whose button was pressed."""

from __future__ import annotations

from dataclasses import dataclass

import discord

from triadbot.ui.outbound.post import buttons_of


@dataclass(frozen=True, slots=True)
class Pressed:
    id: int
    is_private: bool
    styles: dict[str, discord.ButtonStyle]
    """The style of each of its buttons, by route."""

    def routes(self, style: discord.ButtonStyle | None = None) -> list[str]:
        """Of its buttons, or of those in this style."""
        return [route for route, own in self.styles.items() if not style or own == style]


def pressed_in(raw: discord.Interaction) -> Pressed | None:
    """A form that a button opened also comes with a message, but it is no press."""
    if raw.type is not discord.InteractionType.component or not (message := raw.message):
        return None
    return Pressed(
        message.id, message.flags.ephemeral, {each.custom_id or "": each.style for each in buttons_of(message)}
    )
