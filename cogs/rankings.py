"""Handles `/leaderboard`, and the commands with which admins deal with a suspected cheat."""

from __future__ import annotations

from dataclasses import dataclass, replace

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, from_an_admin, on_route
from triadbot.chat.ids import player_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.words import plain
from triadbot.errors import PlayerError
from triadbot.features.decks import DecksFeature, deck_choices
from triadbot.features.decks.decks import Decks
from triadbot.features.rankings import RankingsFeature
from triadbot.features.rankings.checks import Checks
from triadbot.features.rankings.inspection_page import inspection_page, strike_line
from triadbot.features.rankings.leaderboard_page import PERIODS, RANKINGS, ranking_page
from triadbot.features.rankings.leaderboards import BY_DECK, BY_PERIOD, FURTHEST_BACK, Leaderboards, Viewing
from triadbot.game.cards import USUAL_CARDS, Deck
from triadbot.game.daily import Period
from triadbot.game.formats.races import RUSH
from triadbot.game.formats.solo import PRACTICE
from triadbot.language import tr
from triadbot.play.settings import Languages


@dataclass(eq=False)
class RankingCommands(commands.Cog):
    decks: Decks
    bot: TriadBot
    languages: Languages
    leaderboards: Leaderboards

    @app_commands.command(description="This server's rankings")
    @app_commands.guild_only()
    @app_commands.rename(ranking="board")
    @app_commands.describe(
        ranking="Which game's ranking: the Daily unless you choose",
        period="The span of time to rank",
        deck="Which set of cards, for a ranking of solo runs",
        back="For the Daily and the rush: 1 is the day, week or month before this one",
    )
    @app_commands.choices(
        ranking=[app_commands.Choice(name=label, value=value) for value, label in RANKINGS.items()],
        period=[app_commands.Choice(name=label, value=period.value) for period, label in PERIODS.items()],
    )
    @app_commands.autocomplete(deck=deck_choices)
    async def leaderboard(
        self,
        raw: discord.Interaction,
        ranking: str = "daily",
        period: str | None = None,
        deck: str | None = None,
        back: app_commands.Range[int, 0, FURTHEST_BACK] = 0,
    ) -> None:
        interaction = Interaction.of(raw)
        if back and (ranking not in BY_PERIOD or period == Period.ALL):
            raise PlayerError(
                tr("`back` is only for a day, week or month of the Daily or the rush. Other rankings are of all time.")
            )
        ranked_deck = (await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS).deck
        variant = ranked_deck if ranking == PRACTICE.key else period or Period.TODAY
        viewing, guild_id = Viewing(ranking, variant, 1, interaction.user_id, back), interaction.place.guild_id
        viewing = replace(viewing, deck=ranked_deck) if ranking == RUSH.key else viewing
        await self.bot.store_name(guild_id, interaction.player)
        shown = await self.leaderboards.look_up(guild_id, viewing)
        with self.languages.in_channel(guild_id):
            unused = [
                tr("`period` applies only to the Daily and the rush.") if period and ranking not in BY_PERIOD else None,
                tr("`deck` applies only to practice and the rush.") if deck and ranking not in BY_DECK else None,
            ]
            post = ranking_page(shown, " ".join(filter(None, unused)), public=True)
        await interaction.say(post, public=True)

    @on_route("board")
    async def turn(
        self,
        interaction: Interaction,
        ranking: str,
        variant: str,
        page: str,
        user_id: str,
        _name: str,
        back: str = "0",
        deck: str = "classic",
    ) -> None:
        viewing = Viewing(ranking, variant, int(page), int(user_id), int(back), Deck(deck))
        guild_id = interaction.place.guild_id
        shown = await self.leaderboards.look_up(guild_id, replace(viewing, user_id=interaction.user_id))
        if viewing.user_id != interaction.user_id:
            await interaction.say(ranking_page(shown))
        elif interaction.pressed and interaction.pressed.is_private:
            await interaction.update(ranking_page(shown))
        else:
            with self.languages.in_channel(guild_id):
                post = ranking_page(shown, public=True)
            await interaction.update(post)


@dataclass(eq=False)
class InspectionCommands(commands.Cog):
    checks: Checks

    @app_commands.command(description="Privately, what stands out in someone's last ranked runs here")
    @app_commands.describe(player="Who")
    async def inspect(self, raw: discord.Interaction, player: discord.User) -> None:
        interaction = from_an_admin(raw)
        runs, series, earlier = await self.checks.inspect(interaction.place.guild_id, interaction.user_id, player.id)
        await interaction.say(inspection_page(player.display_name, runs, series, earlier))

    @app_commands.command(
        description="Remove one run's time from this server's rankings, as for cheating, or put it back"
    )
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
    rankings = bot.parts.feature(RankingsFeature)
    await bot.add_cogs(
        RankingCommands(bot.parts.feature(DecksFeature).decks, bot, bot.parts.languages, rankings.leaderboards)
    )
    add_to_setup(bot, InspectionCommands(rankings.checks))
