"""`/setup inspect`, `/setup strike` and `/setup exclude`: keeping a server's rankings honest."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, from_an_admin
from triadbot.chat.ids import player_of
from triadbot.chat.words import plain
from triadbot.features.rankings import RankingsFeature
from triadbot.features.rankings.checks import Checks
from triadbot.features.rankings.inspection_page import inspection_page, strike_line
from triadbot.language import tr


@dataclass(eq=False)
class CheckCommands(commands.Cog):
    checks: Checks

    @app_commands.command(description="Privately, what stands out in someone's last ranked runs here")
    @app_commands.describe(player="Who")
    async def inspect(self, raw: discord.Interaction, player: discord.User) -> None:
        interaction = from_an_admin(raw)
        runs, earlier = await self.checks.inspect(interaction.place.guild_id, interaction.user_id, player.id)
        await interaction.say(inspection_page(player.display_name, runs, earlier))

    @app_commands.command(description="Take one result out of this server's rankings, or put it back")
    @app_commands.describe(game="Its number, as /setup inspect lists it", struck="False puts it back")
    async def strike(self, raw: discord.Interaction, game: app_commands.Range[int, 1], struck: bool = True) -> None:
        interaction = from_an_admin(raw)
        run, changed = await self.checks.strike(interaction.place.guild_id, raw.user.id, game, struck=struck)
        await interaction.say(strike_line(run, struck=struck, changed=changed))

    @app_commands.command(description="Take someone out of this server's rankings, or put them back")
    @app_commands.describe(player="Who", excluded="False puts them back")
    async def exclude(self, raw: discord.Interaction, player: discord.User, excluded: bool = True) -> None:
        interaction, name = from_an_admin(raw), plain(player.display_name)
        await self.checks.exclude(interaction.place.guild_id, player_of(player), excluded=excluded)
        if excluded:
            await interaction.say(tr("**{name}** is out of this server's rankings.", name=name))
        else:
            await interaction.say(tr("**{name}** is in this server's rankings.", name=name))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_setup(bot, CheckCommands(parts.feature(RankingsFeature).checks))
