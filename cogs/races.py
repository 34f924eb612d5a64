"""Handles `/rush`, `/race` and `/referee race`."""

from __future__ import annotations

from dataclasses import dataclass, replace

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.causes import hosts_grids
from triadbot.chat.cog import add_to_referee, any_chat, from_a_referee, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import check_can_play
from triadbot.chat.times import read_at, zone_choices
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.decks import DecksFeature, deck_option
from triadbot.features.decks.decks import Decks
from triadbot.features.races import RacesFeature
from triadbot.features.races.options import grids_for, named_players
from triadbot.features.races.organiser import Races
from triadbot.game.actions import HOUR, SECOND, Ending
from triadbot.game.cards import USUAL_CARDS
from triadbot.game.formats.races import MOST_GRIDS, RACE
from triadbot.language import tr
from triadbot.play.lobby import Lobby
from triadbot.play.settings import Calendars

MOST_HOURS = 720
MOST_PENALTY_SECONDS = 300


@dataclass(eq=False)
class RaceCommands(commands.Cog):
    decks: Decks
    lobby: Lobby
    races: Races

    @app_commands.command(description="Score as many points as you can in three minutes, on a board that only you see")
    @any_chat
    @deck_option
    async def rush(self, raw: discord.Interaction, deck: str | None = None) -> None:
        interaction = Interaction.of(raw)
        await self.races.rush(interaction, await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS)

    @app_commands.command(description="Post a race: everyone plays the same grids, each in their own time")
    @any_chat
    @app_commands.describe(
        count="How many grids: 3 unless you choose",
        hours="How many hours it stays open. It is 15 minutes unless you choose",
        players="Mention people to keep the race to them and you",
    )
    @deck_option
    async def race(
        self,
        raw: discord.Interaction,
        count: app_commands.Range[int, 1, MOST_GRIDS] | None = None,
        deck: str | None = None,
        hours: app_commands.Range[int, 1, MOST_HOURS] | None = None,
        players: str | None = None,
    ) -> None:
        interaction = Interaction.of(raw)
        check_can_play(raw)
        others = [each for each in named_players(raw, players) if each.user_id != interaction.user_id]
        if others and interaction.place.is_dm:
            raise PlayerError(tr("Nobody else can see this chat. Post the race where your `players` are."))
        await self.races.check_invitations(others)
        named = [interaction.player, *others] if players or interaction.place.is_dm else []
        choice = await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS
        rules = replace(RACE.usual, open_for=hours * HOUR if hours else RACE.usual.open_for, own_deck=choice.own)
        game = await self.races.post(
            interaction, rules, grids_for([], count, choice, self.lobby.rng), named, interaction
        )
        await game.told()
        if interaction.forced_private:
            await interaction.say(tr("Discord shows my replies here only to you, so nobody else can join this race."))

    @on_route("rush")
    async def start_rush(self, interaction: Interaction, deck: str) -> None:
        await self.races.rush(interaction, await self.decks.on_button(deck))

    @on_route("race")
    async def press_start(self, interaction: Interaction, race_id: str) -> None:
        await self.races.press_start(interaction, int(race_id))


@dataclass(eq=False)
class RaceHostingCommands(commands.Cog):
    decks: Decks
    calendars: Calendars
    lobby: Lobby
    races: Races

    @app_commands.command(description="Post a race with your own grids, entrants and times")
    @app_commands.describe(
        count="How many grids: 3, or as many as you give",
        grids="1 to 10 grids of your own, as codes. You can't race them yourself",
        file="Your own grids, as a text file with one card a line",
        hours="How many hours it stays open. It is 15 minutes unless you choose",
        players="Mention people to keep the race to them",
        role="Keep the race to holders of this role, and any players that you mention",
        title="Its heading, such as Week 3",
        at="When it opens, such as 21:00, tomorrow 9pm or in 2 hours",
        timezone="The zone of that time, if it is not your own",
        wrong="Seconds added for a wrong Hap: 10 unless you choose",
        early="Seconds added for a Gyul while a Hap is left: 30 unless you choose",
        sealed="True hides everyone's times until the close",
    )
    @deck_option
    @app_commands.autocomplete(timezone=zone_choices)
    async def race(
        self,
        raw: discord.Interaction,
        count: app_commands.Range[int, 1, MOST_GRIDS] | None = None,
        deck: str | None = None,
        grids: str | None = None,
        file: discord.Attachment | None = None,
        hours: app_commands.Range[int, 1, MOST_HOURS] | None = None,
        players: str | None = None,
        role: discord.Role | None = None,
        title: app_commands.Range[str, 1, 80] | None = None,
        at: str | None = None,
        timezone: str | None = None,
        wrong: app_commands.Range[int, 0, MOST_PENALTY_SECONDS] | None = None,
        early: app_commands.Range[int, 0, MOST_PENALTY_SECONDS] | None = None,
        sealed: bool = False,
    ) -> None:
        interaction, usual = from_a_referee(raw), RACE.usual
        check_can_play(raw)
        if timezone and not at:
            raise PlayerError(tr("`timezone` is the zone of `at`, so give `at` too, or leave both out."))
        choice = await self.decks.chosen(interaction.place.guild_id, deck)
        own = choice.own if choice else None
        named, given = named_players(raw, players), await hosts_grids(grids, file, await self.decks.design_of(own))
        if given and any(each.user_id == interaction.user_id for each in named):
            raise PlayerError(tr("You have seen this race's grids, so you can't enter it."))
        zone = await self.calendars.usual_zone(interaction.user_id, interaction.place.guild_id)
        opens = read_at(at, timezone, zone, interaction.at) if at else None
        rules = replace(
            usual,
            open_for=hours * HOUR if hours else usual.open_for,
            opens_at=opens.at if opens else None,
            wrong=usual.wrong if wrong is None else wrong * SECOND,
            early=usual.early if early is None else early * SECOND,
            title=" ".join((title or "").split()),
            role_id=role.id if role and not role.is_default() else None,
            sealed=sealed,
            own_deck=own,
        )
        dealt = grids_for(given, count, choice, self.lobby.rng)
        # The race is not this command's response, since anyone could then read the options, with the grids.
        game = await self.races.post(interaction, rules, dealt, named, None, supplied=bool(given))
        await interaction.say(
            lines(
                tr("Your race is game {number}.", number=game.id),
                tr("It opens {when}.", when=opens.understood) if opens else None,
                tr("-# `/referee entries` shows who has started, `close` ends it now, and `void` cancels it."),
            )
        )
        await game.told()
        if game.state.ending is Ending.ABANDONED:
            await interaction.say(tr("Discord refused the post, so the race is off. `/setup show` says what I lack."))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    races = parts.feature(RacesFeature).races
    await bot.add_cogs(RaceCommands(parts.feature(DecksFeature).decks, parts.lobby, races))
    add_to_referee(bot, RaceHostingCommands(parts.feature(DecksFeature).decks, parts.calendars, parts.lobby, races))
