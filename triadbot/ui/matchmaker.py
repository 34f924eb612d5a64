"""From a challenge, or a command, to a match that waits for its players."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND
from triadbot.game.deathmatch import DeathNumbers
from triadbot.game.formats import Format, ai_match_numbers
from triadbot.game.turns import TurnNumbers
from triadbot.play.challenges import LAPSES_AFTER, Challenge
from triadbot.play.clock import Clock
from triadbot.play.lobby import Lobby
from triadbot.play.stage import GoneError
from triadbot.play.tasks import Tasks
from triadbot.store import once, people, servers
from triadbot.store.database import Database, StoreError
from triadbot.store.records import Place, Player
from triadbot.ui.answer import Answer
from triadbot.ui.failures import if_possible, reaching_discord
from triadbot.ui.ids import player_of, time_of
from triadbot.ui.permissions import check_can_play
from triadbot.ui.post import Post
from triadbot.ui.scenes.opening import challenge_over, challenge_scene, opening_scene
from triadbot.ui.scenes.parts import seat_name
from triadbot.ui.sender import Sender
from triadbot.ui.stage import Opening
from triadbot.ui.venues import open_venue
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

    async def play_ai(self, answer: Answer, format_: Format, level: str, *, quick: bool) -> None:
        check_can_play(answer.interaction)
        self.lobby.new_games.spend(answer.user_id)
        numbers = ai_match_numbers(format_, level, self.lobby.rng, quick=quick)
        await self.point_to(answer, await self.open(answer, format_, numbers, [answer.interaction.user], answer))

    async def challenge(self, answer: Answer, challenge: Challenge, opponent: Person) -> None:
        check_can_play(answer.interaction)
        if opponent.id == answer.user_id:
            raise PlayerError("You can't challenge yourself. Try `/practice`, or `/play` against the AI.")
        await check_can_join(answer, opponent)
        if challenge.quick and challenge.format is Format.DEATHMATCH:
            raise PlayerError("A Death Match has no Quick mode: the first to five rounds wins.")
        self.lobby.new_games.spend(answer.user_id)
        post = challenge_scene(challenge, answer.player.name, answer.at)
        message_id = await self.sender.send(answer.place.channel_id, post, answer=answer)
        message = answer.interaction.client.get_partial_messageable(answer.place.channel_id).get_partial_message(
            message_id
        )
        asyncio.get_running_loop().call_later(
            LAPSES_AFTER / SECOND, lambda: self.tasks.start(self._lapse(challenge, message), "Lapsing a challenge")
        )

    async def accept(self, answer: Answer, challenge: Challenge) -> None:
        if not await self.settle(answer, challenge):
            return
        try:
            challenger = await member_of(answer, challenge.challenger)
            await check_can_join(answer, challenger)
            thread = await self.open(answer, challenge.format, challenge.numbers, [challenger, answer.interaction.user])
        except Exception:
            # The challenge stands, so that it can be accepted once the cause is mended.
            with suppress(StoreError):
                await self.db.write(once.give_back, _key(answer.pressed))
            raise
        await answer.update(
            challenge_over(challenge, f"✅ Accepted. Play in {thread.mention}" if thread else "✅ Accepted.")
        )

    async def settle(self, answer: Answer, challenge: Challenge) -> bool:
        """True for the one press that answers a challenge in time. Any other is answered here."""
        if not await self.db.write(once.claim, _key(answer.pressed), answer.at):
            raise PlayerError("That challenge has already been answered, or has lapsed.")
        if answer.pressed and answer.at - time_of(answer.pressed.id) > LAPSES_AFTER:
            await answer.update(challenge_over(challenge, LAPSED))
            return False
        return True

    async def open(
        self,
        asked: Answer,
        format_: Format,
        numbers: TurnNumbers | DeathNumbers,
        persons: Sequence[Person],
        answer: Answer | None = None,
        referee_id: int | None = None,
    ) -> discord.Thread | None:
        """Starts a match, and returns its new thread. A match in place opens as `answer`."""
        place, channel = asked.place, asked.interaction.channel
        self.lobby.check_room(place.guild_id, [each.id for each in persons])
        players = await self.db.read(people.with_settings, [*map(player_of, persons), Player(None)][:2])
        settings = await self.db.read(servers.match_settings, place.guild_id)
        post = opening_scene(format_, numbers, players, self.clock.now(), asked.player.name if referee_id else None)
        name = f"{format_.label}: {seat_name(numbers, players, 0)} vs {seat_name(numbers, players, 1)}"
        members = [each for each in persons if isinstance(each, discord.Member)]
        venue = await open_venue(channel, settings, members, name, post)
        warning = _slowmode_warning(venue.thread if venue else channel, numbers)
        post = replace(post, text=lines(post.text, warning), notify=post.notify if venue or persons[1:] else None)
        if venue:
            place, answer = Place(place.guild_id, venue.thread.id), None
        opening = Opening(post, answer, venue.first_post_id if venue else None)
        await self.lobby.match(format_, numbers, players, place, opening, referee_id)
        if warning and opening.sent_as:
            with if_possible():
                await self.sender.send(place.channel_id, Post(warning))
        return venue.thread if venue else None

    async def point_to(self, answer: Answer, thread: discord.Thread | None) -> None:
        if thread:
            await answer.say(f"The match is in {thread.mention}", public=not thread.is_private())

    async def _lapse(self, challenge: Challenge, message: discord.PartialMessage) -> None:
        with suppress(StoreError), if_possible():
            if await self.db.write(once.claim, _key(message), self.clock.now()):
                await message.edit(content=challenge_over(challenge, LAPSED).text, view=None)


async def member_of(answer: Answer, user_id: int | None) -> discord.Member:
    with suppress(GoneError), reaching_discord():
        if answer.interaction.guild and user_id:
            return await answer.interaction.guild.fetch_member(user_id)
    raise PlayerError("The other player is no longer in this server.")


async def check_can_join(answer: Answer, person: Person) -> None:
    name, channel = f"**{plain(person.display_name)}**", answer.interaction.channel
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


def _slowmode_warning(channel: object, numbers: TurnNumbers | DeathNumbers) -> str | None:
    seconds = getattr(channel, "slowmode_delay", 0)
    if not seconds:
        return None
    # Any slowmode is in the way: a Hap can be followed at once by another, and a Gyul by its list.
    remedy = "the Gyul and Answer buttons" if isinstance(numbers, DeathNumbers) else "the keypad"
    return f"⚠️ Slowmode here ({span(seconds * SECOND)}) can hold up a typed call. Use {remedy}, or turn it off."
