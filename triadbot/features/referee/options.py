"""What all of `/referee` shares: who may use it, and the option `game`."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from triadbot.chat.ids import time_of
from triadbot.chat.lookups import seen_by
from triadbot.chat.permissions import TO_REFEREE, lacking
from triadbot.features.referee import RefereeFeature
from triadbot.features.referee.rulings import choice_name
from triadbot.game.formats.format import AnyFormat
from triadbot.play.display import UndeliveredError
from triadbot.store.records import NO_SERVER, Place

if TYPE_CHECKING:
    from triadbot.chat.bot import TriadBot

    Autocomplete = Callable[[discord.Interaction[TriadBot], str], Coroutine[Any, Any, list[app_commands.Choice[int]]]]

_FETCHES_A_KEYSTROKE = 4
"""Discord waits only three seconds for suggestions."""


def game_choices(also: AnyFormat | None = None) -> Autocomplete:
    """`@app_commands.autocomplete(game=game_choices())` offers matches, and the games of `also`."""

    async def choices(raw: discord.Interaction[TriadBot], typed: str) -> list[app_commands.Choice[int]]:
        if lacking(raw.permissions, TO_REFEREE) and not raw.permissions.administrator:
            return []
        place = Place(raw.guild_id or NO_SERVER, raw.channel_id or 0)
        offered = await raw.client.parts.feature(RefereeFeature).refereeing.offered(place, time_of(raw.id), also)
        fitting = [each for each in offered if str(typed).strip().casefold() in choice_name(each).casefold()]
        seen = {place.channel_id}
        with suppress(UndeliveredError):
            seen |= await seen_by(raw.user, (each.channel_id for each in fitting), _FETCHES_A_KEYSTROKE)
        shown = [each for each in fitting if each.channel_id in seen][:25]
        return [app_commands.Choice(name=choice_name(each)[:100], value=each.id) for each in shown]

    return choices
