"""Handles `/tournament`, the buttons on a tournament's message, and Discord's events that affect tournaments."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import Handler, choices, from_a_referee, on_route
from triadbot.chat.ids import player_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import check_can_join
from triadbot.chat.permissions import check_can_play, check_user
from triadbot.chat.post import Post
from triadbot.chat.times import read_at, zone_choices
from triadbot.chat.words import plain
from triadbot.errors import PlayerError
from triadbot.features.decks import DecksFeature, deck_choices
from triadbot.features.decks.decks import Decks
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.house_rules import HouseRules
from triadbot.features.matches.options import rules_choices
from triadbot.features.tournaments import TournamentsFeature, replies
from triadbot.features.tournaments.export import export_post
from triadbot.game.formats.registry import MATCHES
from triadbot.game.tournaments.state import Stage, System
from triadbot.game.tournaments.systems import MOST_SWISS_ROUNDS
from triadbot.language import tr
from triadbot.play.limits import Allowance
from triadbot.play.settings import Calendars

_MOST_HOURS = 30 * 24


async def _names(raw: discord.Interaction[TriadBot], typed: str) -> list[app_commands.Choice[str]]:
    """Suggests tournaments by name.

    Each choice's value is the same as its label, since Discord sends the label when a command is pasted.
    """
    labels = replies.labels(await raw.client.parts.feature(TournamentsFeature).visible_to(raw)).values()
    return [app_commands.Choice(name=each, value=each) for each in labels if typed.casefold() in each.casefold()][:25]


def _which(command: Handler) -> Handler:
    """Gives a command's `name` option its description and its suggestions of tournaments."""
    described = app_commands.describe(name="Which tournament, if the server has several")(command)
    return app_commands.autocomplete(name=_names)(described)


@dataclass(eq=False)
class TournamentCommands(commands.Cog):
    bot: TriadBot
    decks: Decks
    calendars: Calendars
    exports: Allowance
    house_rules: HouseRules
    tournaments: TournamentsFeature

    # Discord offers this group to everyone, since anyone may use `show`.
    tournament = app_commands.Group(name="tournament", description="Run or follow a tournament", guild_only=True)

    @tournament.command(description="Post a tournament that runs itself")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        name="What it is called",
        system="Knockout (usual): losers are out. Swiss: like scores meet. League: everyone meets once",
        format_="The kind of match: show rules unless you choose. /help explains each",
        quick="Shorter matches",
        rules="House rules for its matches",
        at="When it starts, such as Sat 21:00. Without this, it waits for /tournament start",
        timezone="The time zone of that time, if it is not your own",
        rounds="How many rounds a Swiss tournament has",
        hours="Hours that players have for each round. Without this, all play in one sitting",
        role="Only people with this role may join",
        deck="Which set of cards: the format's own unless you choose",
    )
    @app_commands.choices(
        system=[app_commands.Choice(name=each.value.capitalize(), value=each.value) for each in System],
        format_=choices(MATCHES),
    )
    @app_commands.autocomplete(deck=deck_choices, timezone=zone_choices, rules=rules_choices)
    async def create(
        self,
        raw: discord.Interaction,
        name: app_commands.Range[str, 1, 50],
        system: str = "knockout",
        format_: str | None = None,
        quick: bool = False,
        rules: str | None = None,
        at: str | None = None,
        timezone: str | None = None,
        rounds: app_commands.Range[int, 1, MOST_SWISS_ROUNDS] | None = None,
        hours: app_commands.Range[int, 1, _MOST_HOURS] | None = None,
        role: discord.Role | None = None,
        deck: str | None = None,
    ) -> None:
        interaction = from_a_referee(raw)
        if not isinstance(raw.channel, discord.TextChannel):
            raise PlayerError(tr("Create a tournament in a text channel, so that each match can have a thread."))
        check_can_play(raw)
        if not plain(name).strip():
            raise PlayerError(tr("Give the tournament a name."))
        if rounds and system != System.SWISS:
            raise PlayerError(tr("`rounds` is only for a Swiss. Elsewhere, the number of entrants decides it."))
        if timezone and not at:
            raise PlayerError(tr("`timezone` is the zone of `at`, so give that too."))
        usual_zone = await self.calendars.usual_zone(interaction.user_id, interaction.place.guild_id)
        moment = read_at(at, timezone, usual_zone, interaction.at) if at else None
        choice = await self.decks.chosen(interaction.place.guild_id, deck)
        terms = await self.house_rules.terms(interaction.place.guild_id, format_, quick=quick, rules=rules, deck=choice)
        await self.decks.keep(terms.rules.own_deck)
        record = await self.tournaments.organiser.create(
            " ".join(name.split()),
            interaction.place,
            interaction.user_id,
            terms,
            System(system),
            rounds=rounds,
            hours=hours,
            role_id=role.id if role and not role.is_default() else None,
            starts_at=moment.at if moment else None,
        )
        await self.tournaments.messages.post(record, interaction)
        if moment and (moment.zone or timezone):
            await interaction.say(tr("It starts {when}.", when=moment.understood))
        await interaction.acknowledge()

    @tournament.command(description="Start a tournament now, with everyone who has joined")
    @_which
    async def start(self, raw: discord.Interaction, name: str | None = None) -> None:
        record = await self.tournaments.starts.by_hand(await self.tournaments.hosted_by(raw, name))
        await Interaction.of(raw).say(replies.started(record))

    @tournament.command(description="Enter someone, or bring them back")
    @app_commands.describe(player="Who is to play")
    @_which
    async def add(self, raw: discord.Interaction, player: discord.User, name: str | None = None) -> None:
        interaction, organiser = Interaction.of(raw), self.tournaments.organiser
        record = await organiser.load(await self.tournaments.hosted_by(raw, name))
        await check_can_join(interaction, player, self.bot.get_channel(record.place.channel_id))
        record = await organiser.join(record.id, player_of(player), by_host=True)
        await interaction.say(replies.added(record, player.id))

    @tournament.command(description="Take someone out. They lose any match in play, and rank last")
    @app_commands.describe(player="Who to take out")
    @_which
    async def drop(self, raw: discord.Interaction, player: discord.User, name: str | None = None) -> None:
        record = await self.tournaments.organiser.drop(
            await self.tournaments.hosted_by(raw, name), player_of(player), raw.user.id
        )
        text = tr("{player} has been dropped from **{name}**.", player=player.mention, name=plain(record.name))
        await Interaction.of(raw).say(text)

    @tournament.command(description="Give this round more time, or put off the start")
    @app_commands.describe(hours="How many hours to add")
    @_which
    async def extend(
        self, raw: discord.Interaction, hours: app_commands.Range[int, 1, _MOST_HOURS], name: str | None = None
    ) -> None:
        record = await self.tournaments.organiser.extend(await self.tournaments.hosted_by(raw, name), hours)
        closes = min((await self.tournaments.messages.deadlines(record)).values(), default=None)
        await Interaction.of(raw).say(replies.extended(record, closes))

    @tournament.command(description="Stop a tournament and its matches, with no champion")
    @_which
    async def cancel(self, raw: discord.Interaction, name: str | None = None) -> None:
        record = await self.tournaments.organiser.cancel(await self.tournaments.hosted_by(raw, name))
        await Interaction.of(raw).say(tr("**{name}** has been cancelled.", name=plain(record.name)))

    @tournament.command(description="The bracket or the table, every round, and your own path")
    @_which
    async def show(self, raw: discord.Interaction, name: str | None = None) -> None:
        check_user(raw, discord.Permissions.none())
        tournaments = self.tournaments
        record = await tournaments.organiser.load(replies.chosen(await tournaments.visible_to(raw), name).id)
        await Interaction.of(raw).say(await tournaments.messages.own_copy(record, raw.user.id))

    @tournament.command(description="A tournament's standings and matches, as spreadsheets")
    @_which
    async def export(self, raw: discord.Interaction, name: str | None = None) -> None:
        record = await self.tournaments.organiser.load(await self.tournaments.hosted_by(raw, name))
        self.exports.spend(raw.user.id, len(record.state.pairings))
        await Interaction.of(raw).say(await asyncio.to_thread(export_post, record))


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    bot: TriadBot
    tournaments: TournamentsFeature

    @on_route("tournament-join")
    async def press_join(self, interaction: Interaction, tournament_id: str, _label: str = "") -> None:
        organiser, person = self.tournaments.organiser, interaction.raw.user
        record = await organiser.load(int(tournament_id))
        has_role = isinstance(person, discord.Member) and person.get_role(record.role_id or 0)
        # Someone whom a host has added may check in without the role.
        if record.role_id and not has_role and not record.state.seed_of(person.id):
            raise PlayerError(tr("Only people with the role {role} may join.", role=f"<@&{record.role_id}>"))
        await check_can_join(interaction, person, self.bot.get_channel(record.place.channel_id))
        await interaction.say(replies.joined(await organiser.join(record.id, interaction.player)))

    @on_route("tournament-leave")
    async def press_leave(self, interaction: Interaction, tournament_id: str) -> None:
        organiser = self.tournaments.organiser
        record = await organiser.load(int(tournament_id))
        if record.state.stage is Stage.RUNNING:
            await interaction.say(replies.confirm_leaving(record, interaction.user_id))
        else:
            await interaction.say(replies.left(await organiser.leave(record.id, interaction.user_id)))

    @on_route("tournament-leave-now")
    async def confirm_leaving(self, interaction: Interaction, tournament_id: str) -> None:
        record = await self.tournaments.organiser.leave(int(tournament_id), interaction.user_id)
        await interaction.update(Post(replies.left(record)))

    @on_route("tournament-stay")
    async def stay(self, interaction: Interaction) -> None:
        await interaction.update(Post(tr("You have not left.")))

    @on_route("tournament-page")
    async def turn_page(
        self, interaction: Interaction, tournament_id: str, page: str | None = None, _round: str = ""
    ) -> None:
        """Shows one page of a tournament privately, so that readers don't turn each other's pages."""
        record = await self.tournaments.organiser.load(int(tournament_id))
        post = await self.tournaments.messages.own_copy(record, interaction.user_id, int(page) if page else None)
        is_own_copy = interaction.pressed and interaction.pressed.is_private
        await (interaction.update(post) if is_own_copy else interaction.say(post))

    @commands.Cog.listener()
    async def on_shard_ready(self, _shard_id: int) -> None:
        self.tournaments.starts.note_connected()

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.tournaments.starts.note_arrived(guild.id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.tournaments.organiser.cancel_all(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.tournaments.organiser.cancel_all(guild.id)


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    house_rules, tournaments = parts.feature(MatchesFeature).house_rules, parts.feature(TournamentsFeature)
    await bot.add_cogs(
        TournamentCommands(
            bot, parts.feature(DecksFeature).decks, parts.calendars, parts.exports, house_rules, tournaments
        ),
        TournamentEvents(bot, tournaments),
    )
