"""Handles `/rules`, which saves, lists and deletes a server's own scoring and timing for matches."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import choices, from_a_referee
from triadbot.chat.interaction import Interaction
from triadbot.chat.words import lines, plain
from triadbot.features.decks import DecksFeature, deck_choices
from triadbot.features.decks.decks import Decks
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.house_rules import HouseRules, all_sets, one_set
from triadbot.features.matches.options import rules_choices
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.house import BUILT_IN, After, House, Tie
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.language import tr

_BASES = [*choices([SHOW, FINALE, DEATHMATCH]), *(app_commands.Choice(name=name, value=name) for name in BUILT_IN)]
_AFTER = [
    app_commands.Choice(name="The caller keeps the turn", value=After.KEEP.value),
    app_commands.Choice(name="The turn passes", value=After.PASS.value),
    app_commands.Choice(name="The caller may still call Gyul", value=After.GYUL.value),
]
_TIES = [
    app_commands.Choice(name="One more round, and then a draw", value=Tie.EXTRA.value),
    app_commands.Choice(name="More rounds, until one leads", value=Tie.SUDDEN.value),
    app_commands.Choice(name="A draw at once", value=Tie.DRAW.value),
]


@dataclass(eq=False)
class HouseRulesCommands(commands.Cog):
    decks: Decks
    house_rules: HouseRules

    # Anyone may use `show`, and Discord can restrict only a whole group.
    rules = app_commands.Group(name="rules", description="This server's house rules", guild_only=True)

    @rules.command(description="Save this server's own scoring and timing for matches, under a name")
    @app_commands.describe(
        name="What to call it",
        base="The rules to start from: show rules unless you choose",
        deck="The cards to play with",
        rounds="Rounds, or in a Death Match the wins needed: 1 to 30",
        seconds="Seconds for a turn, or in a Death Match to list every Hap: 3 to 86400",
        naming="Seconds to give the three cards after saying hap or pressing a first number: 0 (off) to 60",
        hap="Points for a right Hap: 0 to 10",
        gyul="Points for a right Gyul: 0 to 10",
        wrong="Points lost for a wrong call: 0 to 10",
        after="Whose turn it is after a right Hap",
        passes="Passes in a row that end a round: 2 to 20",
        tie="What happens if the scores are equal after the last round",
    )
    @app_commands.choices(base=_BASES, after=_AFTER, tie=_TIES)
    @app_commands.autocomplete(deck=deck_choices)
    async def save(
        self,
        raw: discord.Interaction,
        name: str,
        base: str = "show",
        deck: str | None = None,
        rounds: int | None = None,
        seconds: int | None = None,
        naming: int | None = None,
        hap: int | None = None,
        gyul: int | None = None,
        wrong: int | None = None,
        after: str | None = None,
        passes: int | None = None,
        tie: str | None = None,
    ) -> None:
        interaction = from_a_referee(raw)
        house = House(
            base=base,
            deck=await self.decks.chosen(interaction.place.guild_id, deck),
            rounds=rounds,
            seconds=seconds,
            naming=naming,
            hap=hap,
            gyul=gyul,
            wrong=wrong,
            after=After(after) if after else None,
            passes=passes,
            tie=Tie(tie) if tie else None,
        )
        terms = await self.house_rules.save(interaction.place.guild_id, name, house)
        await interaction.say(lines(tr("Saved."), one_set(terms)))

    @rules.command(description="List the house rules, or show one set")
    @app_commands.describe(name="The set to show")
    @app_commands.autocomplete(name=rules_choices)
    async def show(self, raw: discord.Interaction, name: str | None = None) -> None:
        interaction, house_rules = Interaction.of(raw), self.house_rules
        if name is not None:
            await interaction.say(one_set(await house_rules.named(interaction.place.guild_id, name)))
            return
        for page in all_sets((await house_rules.of_server(interaction.place.guild_id)).values()):
            await interaction.say(page)

    @rules.command(description="Delete a set of house rules")
    @app_commands.describe(name="The set to delete")
    @app_commands.autocomplete(name=rules_choices)
    async def delete(self, raw: discord.Interaction, name: str) -> None:
        interaction = from_a_referee(raw)
        terms = await self.house_rules.delete(interaction.place.guild_id, name)
        deleted = plain(terms.rules.house or name)
        await interaction.say(tr("Deleted “{name}”. Matches that were made with it keep their rules.", name=deleted))


async def setup(bot: TriadBot) -> None:
    await bot.add_cogs(
        HouseRulesCommands(bot.parts.feature(DecksFeature).decks, bot.parts.feature(MatchesFeature).house_rules)
    )
