"""`/referee start`: a host opens a match between two others, now or at a time, on any grids."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_referee, choices, from_a_referee
from triadbot.chat.lookups import check_can_join
from triadbot.chat.times import zone_choices
from triadbot.errors import PlayerError
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.house_rules import HouseRules
from triadbot.features.matches.matchmaker import Matchmaker
from triadbot.features.matches.options import MatchOptions, rules_choices
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.language import tr
from triadbot.play.settings import Calendars


@dataclass(eq=False)
class HostingCommands(commands.Cog):
    calendars: Calendars
    house_rules: HouseRules
    matchmaker: Matchmaker

    @app_commands.command(description="Open a match between two other people")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        first="One player",
        second="The other player",
        format_="Death Match unless you choose",
        prep="Minutes to prepare for a Death Match: 30 unless you choose",
        quick="Three rounds, under show rules or in the Finale",
        seconds="The length of a turn. Any but the standard one makes the match unrated",
        rules="House rules, such as tv",
        at="When to play, such as 21:00, tomorrow 9pm or in 2 hours",
        timezone="The zone of that time, if it is not your own",
        grace="Minutes that a player may be late before losing by walkover: 15 unless you choose",
        grids="Your own grids, as codes. They are dealt in order",
        file="Your own grids, as a text file with one card a line",
    )
    @app_commands.choices(format_=choices([DEATHMATCH, SHOW, FINALE]))
    @app_commands.autocomplete(rules=rules_choices, timezone=zone_choices)
    async def start(
        self,
        raw: discord.Interaction,
        first: discord.User,
        second: discord.User,
        format_: str | None = None,
        prep: app_commands.Range[int, 0, 1440] | None = None,
        quick: bool = False,
        seconds: app_commands.Range[int, 3, 600] | None = None,
        rules: str | None = None,
        at: str | None = None,
        timezone: str | None = None,
        grace: app_commands.Range[int, 1, 1440] | None = None,
        grids: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        interaction, people = from_a_referee(raw), [first, second]
        if interaction.user_id in (first.id, second.id):
            raise PlayerError(tr("You can't referee a match that you play in, or choose its grids. Use `/challenge`."))
        if first.id == second.id:
            raise PlayerError(tr("A match needs two different people."))
        for person in people:
            await check_can_join(interaction, person)
        options = MatchOptions(
            await self.house_rules.terms(
                interaction.place.guild_id, format_, rules=rules, quick=quick, seconds=seconds, usual=DEATHMATCH
            )
        )
        options.take_prep(prep)
        zone = await self.calendars.usual_zone(interaction.user_id, interaction.place.guild_id)
        options.take_time(at, timezone, zone, interaction.at, grace)
        await options.take_grids(grids, file)
        if options.starts_at:
            await self.matchmaker.appoint(interaction, options.terms, people, options.starts_at, options.note)
        else:
            await self.matchmaker.open(interaction, options.terms, people, options.note)


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_referee(
        bot,
        HostingCommands(
            parts.calendars, parts.feature(MatchesFeature).house_rules, parts.feature(MatchesFeature).matchmaker
        ),
    )
