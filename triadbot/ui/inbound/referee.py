"""What all of `/referee` shares: who may use it, and the option `game`."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.formats.format import AnyFormat
from triadbot.language import tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.ids import time_of
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.lookups import seen_by, was_deleted
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.pages.rulings import choice_name
from triadbot.ui.permissions import lacking

if TYPE_CHECKING:
    from triadbot.ui.bot import TriadBot

    Autocomplete = Callable[[discord.Interaction[TriadBot], str], Coroutine[Any, Any, list[app_commands.Choice[int]]]]

TO_REFEREE = discord.Permissions(manage_threads=True)
_FETCHES_A_KEYSTROKE = 4
"""Discord waits only three seconds for suggestions."""


def game_choices(also: AnyFormat | None = None) -> Autocomplete:
    """`@app_commands.autocomplete(game=game_choices())` offers matches, and the games of `also`."""

    async def choices(raw: discord.Interaction[TriadBot], typed: str) -> list[app_commands.Choice[int]]:
        if lacking(raw.permissions, TO_REFEREE) and not raw.permissions.administrator:
            return []
        place = Place(raw.guild_id or NO_SERVER, raw.channel_id or 0)
        offered = await raw.client.parts.refereeing.offered(place, time_of(raw.id), also)
        fitting = [each for each in offered if str(typed).strip().casefold() in choice_name(each).casefold()]
        seen = {place.channel_id}
        with suppress(UndeliveredError):
            seen |= await seen_by(raw.user, (each.channel_id for each in fitting), _FETCHES_A_KEYSTROKE)
        shown = [each for each in fitting if each.channel_id in seen][:25]
        return [app_commands.Choice(name=choice_name(each)[:100], value=each.id) for each in shown]

    return choices


def no_such_game() -> PlayerError:
    return PlayerError(tr("This server has no match with that `game` number in a channel that you can see."))


async def check_reach(interaction: Interaction, game: LiveGame, *, to_read: bool) -> None:
    """A game in a channel that they can't see is refused as if there were none.

    One whose channel was deleted can still be ruled on, since a ruling's reply tells nothing of it.
    """
    raw, channel_id = interaction.raw, game.record.place.channel_id
    is_seen = channel_id == interaction.place.channel_id or await seen_by(raw.user, [channel_id])
    if not is_seen and (to_read or not raw.guild or not await was_deleted(raw.guild, channel_id)):
        raise no_such_game()
    if names := await lacking_in(interaction, channel_id, TO_REFEREE):
        raise PlayerError(tr("You need the {permissions} permission where that game was played.", permissions=names))


async def lacking_in(interaction: Interaction, channel_id: int, needed: discord.Permissions) -> str | None:
    """A number or a name can reach into any channel, and someone may be a referee in only some of them."""
    raw = interaction.raw
    if channel_id == interaction.place.channel_id or not isinstance(raw.user, discord.Member):
        return None
    held = raw.user.guild_permissions
    with suppress(GoneError, discord.ClientException), reaching_discord():
        channel = raw.client.get_channel(channel_id) or await raw.client.fetch_channel(channel_id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            held = channel.permissions_for(raw.user)
    return lacking(held, needed)
