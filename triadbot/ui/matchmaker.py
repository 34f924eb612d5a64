"""From a challenge, or a command, to a match that waits for its players."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND
from triadbot.game.formats.deathmatch import DEATHMATCH, DeathMatchRules
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.options import ai_match_rules
from triadbot.game.formats.turns import TurnRules
from triadbot.play.challenges import LAPSES_AFTER, Challenge
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError
from triadbot.play.lobby import Lobby
from triadbot.play.tasks import Tasks
from triadbot.store import once, people, servers
from triadbot.store.database import Database, StoreError
from triadbot.store.records import Place, Player
from triadbot.ui.formats.common import seat_name
from triadbot.ui.formats.names import format_name
from triadbot.ui.formats.opening import challenge_over, challenge_scene, opening_scene
from triadbot.ui.ids import player_of, time_of
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.display import Opening
from triadbot.ui.outbound.failures import if_possible, reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.outbound.venues import open_venue
from triadbot.ui.permissions import check_can_play
from triadbot.ui.words import lines, plain, span

LAPSED = "⌛ The challenge has lapsed."
Person = discord.User | discord.Member


@dataclass(frozen=True, slots=True)
class Matchmaker:
    db: Database
    clock: Clock
    lobby: Lobby
    sender: Sender
    tasks: Tasks

    async def play_ai(self, interaction: Interaction, format_: AnyFormat, level: str, *, quick: bool) -> None:
        check_can_play(interaction.raw)
        self.lobby.new_games.spend(interaction.user_id)
        rules = ai_match_rules(format_, level, self.lobby.rng, quick=quick)
        await self.point_to(
            interaction, await self.open(interaction, format_, rules, [interaction.raw.user], interaction)
        )

    async def challenge(self, interaction: Interaction, challenge: Challenge, opponent: Person) -> None:
        check_can_play(interaction.raw)
        if opponent.id == interaction.user_id:
            raise PlayerError("You can't challenge yourself. Try `/practice`, or `/play` against the AI.")
        await check_can_join(interaction, opponent)
        if challenge.quick and challenge.format is DEATHMATCH:
            raise PlayerError("A Death Match has no Quick mode: the first to five rounds wins.")
        self.lobby.new_games.spend(interaction.user_id)
        post = challenge_scene(challenge, interaction.player.name, interaction.at)
        message_id = await self.sender.send(interaction.place.channel_id, post, interaction=interaction)
        message = interaction.raw.client.get_partial_messageable(interaction.place.channel_id).get_partial_message(
            message_id
        )
        asyncio.get_running_loop().call_later(
            LAPSES_AFTER / SECOND, lambda: self.tasks.start(self._lapse(challenge, message), "Lapsing a challenge")
        )

    async def accept(self, interaction: Interaction, challenge: Challenge) -> None:
        if not await self.settle(interaction, challenge):
            return
        try:
            challenger = await member_of(interaction, challenge.challenger)
            await check_can_join(interaction, challenger)
            thread = await self.open(interaction, challenge.format, challenge.rules, [challenger, interaction.raw.user])
        except Exception:
            # The challenge stands, so that it can be accepted once the cause is mended.
            with suppress(StoreError):
                await self.db.write(once.give_back, _key(interaction.pressed))
            raise
        await interaction.update(
            challenge_over(challenge, f"✅ Accepted. Play in {thread.mention}" if thread else "✅ Accepted.")
        )

    async def settle(self, interaction: Interaction, challenge: Challenge) -> bool:
        """True for the one press that answers a challenge in time. Any other is answered here."""
        if not await self.db.write(once.claim, _key(interaction.pressed), interaction.at):
            raise PlayerError("That challenge has already been answered, or has lapsed.")
        if interaction.pressed and interaction.at - time_of(interaction.pressed.id) > LAPSES_AFTER:
            await interaction.update(challenge_over(challenge, LAPSED))
            return False
        return True

    async def open(
        self,
        asked: Interaction,
        format_: AnyFormat,
        rules: TurnRules | DeathMatchRules,
        persons: Sequence[Person],
        interaction: Interaction | None = None,
        referee_id: int | None = None,
    ) -> discord.Thread | None:
        """Starts a match, and returns its new thread. A match in place opens as `answer`."""
        place, channel = asked.place, asked.raw.channel
        self.lobby.check_room(place.guild_id, [each.id for each in persons])
        players = await self.db.read(people.with_settings, [*map(player_of, persons), Player(None)][:2])
        settings = await self.db.read(servers.match_settings, place.guild_id)
        post = opening_scene(format_, rules, players, self.clock.now(), asked.player.name if referee_id else None)
        name = f"{format_name(format_)}: {seat_name(rules, players, 0)} vs {seat_name(rules, players, 1)}"
        members = [each for each in persons if isinstance(each, discord.Member)]
        venue = await open_venue(channel, settings, members, name, post)
        warning = _slowmode_warning(venue.thread if venue else channel, rules)
        post = replace(post, text=lines(post.text, warning), notify=post.notify if venue or persons[1:] else None)
        if venue:
            place, interaction = Place(place.guild_id, venue.thread.id), None
        opening = Opening(post, interaction, venue.first_post_id if venue else None)
        await self.lobby.match(format_, rules, players, place, opening, referee_id)
        if warning and opening.sent_as:
            with if_possible():
                await self.sender.send(place.channel_id, Post(warning))
        return venue.thread if venue else None

    async def point_to(self, interaction: Interaction, thread: discord.Thread | None) -> None:
        if thread:
            await interaction.say(f"The match is in {thread.mention}", public=not thread.is_private())

    async def _lapse(self, challenge: Challenge, message: discord.PartialMessage) -> None:
        with suppress(StoreError), if_possible():
            if await self.db.write(once.claim, _key(message), self.clock.now()):
                await message.edit(content=challenge_over(challenge, LAPSED).text, view=None)


async def member_of(interaction: Interaction, user_id: int | None) -> discord.Member:
    with suppress(GoneError), reaching_discord():
        if interaction.raw.guild and user_id:
            return await interaction.raw.guild.fetch_member(user_id)
    raise PlayerError("The other player is no longer in this server.")


async def check_can_join(interaction: Interaction, person: Person) -> None:
    name, channel = f"**{plain(person.display_name)}**", interaction.raw.channel
    if person.bot:
        raise PlayerError(f"{name} is a bot, and can't play. For a match against the AI, use `/play`.")
    if not isinstance(person, discord.Member):
        raise PlayerError(f"{name} is not in this server.")
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and not await _can_see(channel, person):
        raise PlayerError(f"{name} can't see this channel. Try one that you share.")


async def _can_see(channel: discord.abc.GuildChannel | discord.Thread, member: discord.Member) -> bool:
    held = channel.permissions_for(member)
    if held.view_channel and isinstance(channel, discord.Thread) and channel.is_private() and not held.manage_threads:
        with suppress(GoneError), reaching_discord():
            return bool(await channel.fetch_member(member.id))
        return False
    return held.view_channel


def _key(message: discord.abc.Snowflake | None) -> str:
    return f"challenge:{message.id if message else 0}"


def _slowmode_warning(channel: object, rules: TurnRules | DeathMatchRules) -> str | None:
    seconds = getattr(channel, "slowmode_delay", 0)
    if not seconds:
        return None
    # Any slowmode is in the way: a Hap can be followed at once by another, and a Gyul by its list.
    remedy = "the Gyul and Answer buttons" if isinstance(rules, DeathMatchRules) else "the keypad"
    return f"⚠️ Slowmode here ({span(seconds * SECOND)}) can hold up a typed call. Use {remedy}, or turn it off."
