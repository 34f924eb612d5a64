"""Keeps a person whom an admin has barred out of a server's games, by refusing their commands and buttons there.

Every command and button that is not listed here is refused, so a new game needs no check of its own.
"""

from __future__ import annotations

import discord

from triadbot.chat.interaction import Interaction
from triadbot.play.bars import Bars

# A barred person may still read, look after their data, leave what they are in, and do the work of a host or an admin.
OPEN_COMMANDS = {
    *("help", "leaderboard", "review", "stats"),
    *("mydata", "settings", "resign"),
    *("deck", "referee", "rules", "setup", "tournament"),
}
OPEN_ROUTES = {
    *("help", "lesson", "learn", "board", "review", "page", "solution", "tournament-page", "broadcast"),
    *("forget", "keep", "noremind", "decline", "withdraw", "calloff"),
    *("tournament-leave", "tournament-leave-now", "tournament-stay"),
    *("rule", "postnow", "dailyunset", "norole", "check"),
}
# Of the commands above, only these put someone else into a game, so the people whom they name are checked.
_SEATING_COMMANDS = {"referee start", "tournament add"}


def check_request(bars: Bars, interaction: Interaction, name: str) -> None:
    """Raises PlayerError if a command or button would put a barred person into a game, as its user or by naming them.

    `name` is the command's full name, or the name that starts the button's id.
    """
    raw, guild_id = interaction.raw, interaction.place.guild_id
    is_command = raw.type is discord.InteractionType.application_command
    is_open = name.split()[0] in (OPEN_COMMANDS if is_command else OPEN_ROUTES)
    if not is_open:
        bars.check(guild_id, interaction.user_id)
    if is_command and (not is_open or name in _SEATING_COMMANDS):
        for _, option in raw.namespace:
            if isinstance(option, discord.Member | discord.User):
                bars.check_player(guild_id, option.id)
