"""Handles the commands and buttons that start or follow a match, and a Death Match's form and edited messages."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_referee, any_chat, check_admin, choices, from_a_referee, on_route
from triadbot.chat.ids import player_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import check_can_join
from triadbot.chat.post import Post
from triadbot.chat.times import zone_choices
from triadbot.errors import PlayerError
from triadbot.features.decks import DecksFeature, deck_choices
from triadbot.features.decks.decks import Decks
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.broadcasts import Broadcasts
from triadbot.features.matches.deathmatch import Edits, ListForm
from triadbot.features.matches.house_rules import HouseRules
from triadbot.features.matches.invitations import ChallengeSettings
from triadbot.features.matches.matchmaker import Matchmaker
from triadbot.features.matches.options import MatchOptions, rules_choices
from triadbot.features.matches.plan_pages import role_line
from triadbot.features.matches.planning import Appointments
from triadbot.game.ai import Level
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.language import tr
from triadbot.play.routing import CallRouter
from triadbot.play.settings import Calendars

_LEVELS = [
    app_commands.Choice(name="Normal", value=Level.NORMAL.value),
    app_commands.Choice(name="Easy", value=Level.EASY.value),
    app_commands.Choice(name="Hard", value=Level.HARD.value),
]
# These describe the options that several commands share.
_RULES_AND_DECK = {
    "rules": "Other scoring and timing: a set that this server saved, or tv for the TV show's",
    "deck": "Which set of cards: the format's own unless you choose",
}
_TIMES = {
    "quick": "A shorter match, of three rounds. Not for a Death Match",
    "seconds": "Seconds for each turn. If you change it, the match won't affect ratings",
    "prep": "Death Match only: minutes to read the rules and get ready before round 1. Usually 30",
    "at": "When to play, such as 21:00, tomorrow 9pm or in 2 hours",
    "timezone": "The time zone of that time, if it is not your own",
}


@dataclass(eq=False)
class MatchCommands(commands.Cog):
    decks: Decks
    challenge_settings: ChallengeSettings
    calendars: Calendars
    router: CallRouter
    appointments: Appointments
    house_rules: HouseRules
    matchmaker: Matchmaker
    broadcasts: Broadcasts

    @any_chat
    @app_commands.command(description="Play a match against the AI, taking turns")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        level="How strong the AI is: normal unless you choose",
        format_="The kind of match: show rules unless you choose. /help explains each",
        quick="A shorter match, of three rounds",
        **_RULES_AND_DECK,
    )
    @app_commands.choices(level=_LEVELS, format_=choices([SHOW, FINALE]))
    @app_commands.autocomplete(deck=deck_choices, rules=rules_choices)
    async def play(
        self,
        raw: discord.Interaction,
        level: str = "normal",
        format_: str | None = None,
        quick: bool = False,
        rules: str | None = None,
        deck: str | None = None,
    ) -> None:
        await self._play(Interaction.of(raw), format_, level, quick, rules, deck)

    @any_chat
    @app_commands.command(description="Challenge someone, or anyone, to a match")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        opponent="Who to play. With nobody named, anyone may accept",
        format_="The kind of match: show rules unless you choose. /help explains each",
        **_RULES_AND_DECK,
        **_TIMES,
    )
    @app_commands.choices(format_=choices([SHOW, FINALE, DEATHMATCH]))
    @app_commands.autocomplete(deck=deck_choices, rules=rules_choices, timezone=zone_choices)
    async def challenge(
        self,
        raw: discord.Interaction,
        opponent: discord.User | None = None,
        format_: str | None = None,
        quick: bool = False,
        seconds: app_commands.Range[int, 3, 600] | None = None,
        prep: app_commands.Range[int, 0, 1440] | None = None,
        rules: str | None = None,
        at: str | None = None,
        timezone: str | None = None,
        deck: str | None = None,
    ) -> None:
        interaction = Interaction.of(raw)
        guild_id = interaction.place.guild_id
        if opponent and not interaction.place.is_dm:
            await check_can_join(interaction, opponent)
        choice = await self.decks.chosen(guild_id, deck)
        terms = await self.house_rules.terms(guild_id, format_, rules=rules, quick=quick, seconds=seconds, deck=choice)
        options = MatchOptions(terms)
        options.take_prep(prep)
        zone = await self.calendars.usual_zone(interaction.user_id, guild_id)
        options.take_time(at, timezone, zone, interaction.at)
        challenged = player_of(opponent) if opponent else None
        await self.matchmaker.challenge(interaction, options.terms, challenged, options.starts_at, options.note)

    @on_route("play")
    async def press_play(self, interaction: Interaction, format_: str, level: str, quick: str) -> None:
        await self._play(interaction, format_, level, quick == "1")

    @on_route("accept")
    async def accept(self, interaction: Interaction, plan_id: str) -> None:
        await self.matchmaker.accept(interaction, int(plan_id))

    @on_route("decline")
    async def decline(self, interaction: Interaction, plan_id: str) -> None:
        await self.matchmaker.decline(interaction, int(plan_id))

    @on_route("withdraw")
    async def withdraw(self, interaction: Interaction, plan_id: str) -> None:
        await self.matchmaker.withdraw(interaction, int(plan_id))

    @on_route("norole")
    async def notify_no_role(self, interaction: Interaction) -> None:
        check_admin(interaction.raw)
        await self.challenge_settings.notify_no_role(interaction.place.guild_id)
        await interaction.update(Post(role_line(interaction.place.guild_id, None)))

    @on_route("calloff")
    async def call_off(self, interaction: Interaction, plan_id: str) -> None:
        await self.appointments.call_off(interaction, int(plan_id))

    @on_route("rematch")
    async def rematch(self, interaction: Interaction, game_id: str) -> None:
        game = await self.router.watched(interaction.place, interaction.user_id, int(game_id))
        await self.matchmaker.rematch(interaction, game)

    @on_route("broadcast")
    async def show_round(self, interaction: Interaction, game_id: str, number: str) -> None:
        await self.broadcasts.show_round(interaction, int(game_id), int(number))

    async def _play(
        self,
        interaction: Interaction,
        format_: str | None,
        level: str,
        quick: bool,
        rules: str | None = None,
        deck: str | None = None,
    ) -> None:
        choice = await self.decks.chosen(interaction.place.guild_id, deck)
        terms = await self.house_rules.terms(interaction.place.guild_id, format_, rules=rules, quick=quick, deck=choice)
        await self.matchmaker.play_the_ai(interaction, terms, level)


@dataclass(eq=False)
class HostingCommands(commands.Cog):
    decks: Decks
    calendars: Calendars
    house_rules: HouseRules
    matchmaker: Matchmaker

    @app_commands.command(description="Open a match between two other people")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        first="One player",
        second="The other player",
        format_="The kind of match: Death Match unless you choose. /help explains each",
        grace="Minutes that a player may be late before they lose without playing. Usually 15",
        grids="Your own grids, as codes. They are dealt in order",
        file="Your own grids, as a text file with one card a line",
        **_RULES_AND_DECK,
        **_TIMES,
    )
    @app_commands.choices(format_=choices([DEATHMATCH, SHOW, FINALE]))
    @app_commands.autocomplete(deck=deck_choices, rules=rules_choices, timezone=zone_choices)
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
        deck: str | None = None,
    ) -> None:
        interaction, people = from_a_referee(raw), [first, second]
        if interaction.user_id in (first.id, second.id):
            raise PlayerError(tr("You can't referee a match that you play in, or choose its grids. Use `/challenge`."))
        if first.id == second.id:
            raise PlayerError(tr("A match needs two different people."))
        for person in people:
            await check_can_join(interaction, person)
        guild_id = interaction.place.guild_id
        choice = await self.decks.chosen(guild_id, deck)
        terms = await self.house_rules.terms(
            guild_id, format_, rules=rules, quick=quick, seconds=seconds, deck=choice, usual=DEATHMATCH
        )
        options = MatchOptions(terms)
        options.take_prep(prep)
        zone = await self.calendars.usual_zone(interaction.user_id, guild_id)
        options.take_time(at, timezone, zone, interaction.at, grace)
        await options.take_grids(grids, file, await self.decks.design_of(options.terms.rules.own_deck))
        if options.starts_at:
            await self.matchmaker.appoint(interaction, options.terms, people, options.starts_at, options.note)
        else:
            await self.matchmaker.open(interaction, options.terms, people, options.note)


@dataclass(eq=False)
class DeathMatchEvents(commands.Cog):
    bot: TriadBot
    router: CallRouter
    list_form: ListForm
    edits: Edits

    @on_route("list")
    async def open_form(self, interaction: Interaction, game_id: str, deal: str) -> None:
        game = await self.router.pressed(interaction.place, interaction.user_id, int(game_id))
        await self.list_form.open(interaction, game, int(deal))

    @on_route("listed")
    async def submit_form(self, interaction: Interaction, game_id: str, deal: str) -> None:
        game = await self.router.pressed(interaction.place, interaction.user_id, int(game_id))
        await self.list_form.submit(interaction, game, int(deal))

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        await self.edits.edited(event.message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.edits.deleted(self.bot.get_guild(event.guild_id or 0), event.channel_id, event.message_id)


async def setup(bot: TriadBot) -> None:
    calendars, router, matches = bot.parts.calendars, bot.parts.router, bot.parts.feature(MatchesFeature)
    decks = bot.parts.feature(DecksFeature).decks
    add_to_referee(bot, HostingCommands(decks, calendars, matches.house_rules, matches.matchmaker))
    await bot.add_cogs(
        MatchCommands(
            decks,
            matches.challenge_settings,
            calendars,
            router,
            matches.appointments,
            matches.house_rules,
            matches.matchmaker,
            matches.broadcasts,
        ),
        DeathMatchEvents(bot, router, matches.list_form, matches.edits),
    )
