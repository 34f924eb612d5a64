"""The buttons on a tournament's message, and the events from Discord that bear on a tournament."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import check_can_join
from triadbot.chat.post import Post
from triadbot.errors import PlayerError
from triadbot.features.tournaments import TournamentsFeature, replies
from triadbot.features.tournaments.replies import refusals_explained
from triadbot.game.tournaments import entries
from triadbot.game.tournaments.state import Stage
from triadbot.language import tr


@dataclass(eq=False)
class TournamentEvents(commands.Cog):
    bot: TriadBot
    tournaments: TournamentsFeature

    @on_route("tournament-join")
    async def press_join(self, interaction: Interaction, tournament_id: str, _label: str = "") -> None:
        organiser, person = self.tournaments.organiser, interaction.raw.user
        record = await organiser.load(int(tournament_id))
        has_role = isinstance(person, discord.Member) and person.get_role(record.role_id or 0)
        # Someone whom a host has added may check in without it.
        if record.role_id and not has_role and not record.state.seed_of(person.id):
            raise PlayerError(tr("Only people with the role {role} may join.", role=f"<@&{record.role_id}>"))
        await check_can_join(interaction, person, self.bot.get_channel(record.place.channel_id))
        with refusals_explained():
            await interaction.say(replies.joined(await organiser.join(record.id, interaction.player)))

    @on_route("tournament-leave")
    async def press_leave(self, interaction: Interaction, tournament_id: str) -> None:
        organiser = self.tournaments.organiser
        record = await organiser.load(int(tournament_id))
        with refusals_explained():
            if record.state.stage is Stage.RUNNING:
                entries.check_is_in(record.state, interaction.user_id)
                await interaction.say(replies.confirm_leaving(record))
            else:
                await interaction.say(replies.left(await organiser.leave(record.id, interaction.user_id)))

    @on_route("tournament-leave-now")
    async def confirm_leaving(self, interaction: Interaction, tournament_id: str) -> None:
        with refusals_explained():
            record = await self.tournaments.organiser.leave(int(tournament_id), interaction.user_id)
        await interaction.update(Post(replies.left(record)))

    @on_route("tournament-stay")
    async def stay(self, interaction: Interaction) -> None:
        await interaction.update(Post(tr("You have not left.")))

    @on_route("tournament-page")
    async def turn_page(self, interaction: Interaction, tournament_id: str, page: str | None = None) -> None:
        """Each reader turns the pages of a copy of their own."""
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
    await bot.add_cogs(TournamentEvents(bot, parts.feature(TournamentsFeature)))
