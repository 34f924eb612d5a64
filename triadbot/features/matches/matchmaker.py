"""From a command or a press to a match, a challenge or an appointment, and the reply that it gets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from triadbot.chat.ids import player_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import Person, check_can_join, member_of
from triadbot.chat.permissions import check_can_play, check_replies_are_seen
from triadbot.chat.post import Post
from triadbot.chat.sender import Sender
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.matches import plan_pages
from triadbot.features.matches.opening import Matches
from triadbot.features.matches.planning import Appointments, Challenges
from triadbot.features.matches.plans import Plan
from triadbot.features.matches.venues import Asked
from triadbot.game.formats.terms import Terms
from triadbot.language import speaking, tr
from triadbot.play.lobby import Lobby
from triadbot.play.settings import Languages
from triadbot.store.records import Player

Note = Callable[[], str]
"""Words what a reply must say of the command's options, in its readers' language."""


def no_note() -> str:
    return ""


@dataclass(frozen=True, slots=True)
class Matchmaker:
    lobby: Lobby
    matches: Matches
    challenges: Challenges
    appointments: Appointments
    sender: Sender
    languages: Languages
    check_not_busy: Callable[[], None]

    async def open(
        self, interaction: Interaction, terms: Terms, people: Sequence[Person], note: Note = no_note
    ) -> None:
        """A match with no challenge: against the AI, or between two others. `note` goes with the reply."""
        place, players = interaction.place, [player_of(each) for each in people]
        referee = None if terms.level else interaction.player
        self._admit(interaction)
        self.lobby.check_room(place.guild_id, [each.id for each in people])
        with self.languages.in_channel(place.guild_id):
            # Others can read the options of a command whose reply is public.
            asked = Asked(interaction, people, opening_is_reply=not terms.grids, note=note())
        venue = await self.matches.venue(terms, players, place, referee=referee, asked=asked)
        game = await self.matches.open(terms, players, place, referee=referee, asked=asked, venue=venue)
        word = partial(plan_pages.pointer_post, terms, game.record.players, venue.place.channel_id)
        if venue.private or (venue.place == place and terms.grids):
            await interaction.say(lines(word().text, note()))
        elif venue.place != place:
            await self.matches.note_pointer(game, place.channel_id, await self._reply(interaction, terms, word, note))

    async def appoint(
        self, interaction: Interaction, terms: Terms, people: Sequence[Person], starts_at: int, note: Note
    ) -> None:
        self._admit(interaction, now=False)
        players = tuple(map(player_of, people))
        plan = replace(self._plan(interaction, terms, players, starts_at), referee=interaction.player)
        plan = await self.appointments.make(plan, Asked(interaction, people))
        message_id = await self._reply(interaction, terms, partial(plan_pages.appointment_post, plan), note)
        await self.appointments.note_message(plan, message_id)

    async def challenge(
        self,
        interaction: Interaction,
        terms: Terms,
        opponent: Player | None,
        starts_at: int | None = None,
        note: Note = no_note,
    ) -> None:
        place = interaction.place
        if place.is_dm:
            raise PlayerError(tr("There is nobody here to challenge. Use `/play` for a match against the AI."))
        if opponent and opponent.user_id == interaction.user_id:
            raise PlayerError(tr("You can't challenge yourself. Try `/practice`, or `/play` against the AI."))
        if place.without_bot and not terms.has_turns:
            raise PlayerError(tr("A Death Match needs the bot in the server. Here, choose another `format`."))
        if place.without_bot and starts_at:
            raise PlayerError(tr("`at` needs the bot in the server: I can't post here later by myself."))
        self._admit(interaction, now=not starts_at)
        terms, players = replace(terms, without_bot=place.without_bot), (interaction.player, *filter(None, [opponent]))
        plan = await self.challenges.make(self._plan(interaction, terms, players, starts_at), interaction.at)
        message_id = await self._reply(interaction, terms, partial(plan_pages.challenge_post, plan), note)
        if interaction.forced_private:
            await self.challenges.drop(plan)
            await interaction.edit(message_id, plan_pages.cannot_be_seen())
        else:
            await self.challenges.note_message(plan, message_id)

    async def accept(self, interaction: Interaction, plan_id: int) -> None:
        async with self.challenges.answering(plan_id) as plan:
            if interaction.user_id == plan.players[0].user_id and len(plan.players) == 1:
                raise PlayerError(tr("That is your own challenge. Someone else must accept it."))
            _check_challenged(interaction, plan)
            if await self._has_lapsed(interaction, plan):
                return
            people: list[Person] = [interaction.raw.user]
            if not plan.place.without_bot:
                people.insert(0, await member_of(interaction, plan.players[0].user_id))
                await check_can_join(interaction, people[0])
            players = (player_of(people[0]) if people[1:] else plan.players[0], interaction.player)
            if not plan.starts_at:
                self.check_not_busy()
                self.lobby.check_room(plan.place.guild_id, [each.user_id or 0 for each in players])
            plan = replace(plan, players=players, message_id=interaction.pressed.id if interaction.pressed else None)
            if plan.place.without_bot:
                # The press is the only way into this chat: it closes the challenge, and the opening follows it up.
                self.matches.check_seats(plan.place, players)
                check_replies_are_seen(interaction.raw)
                await interaction.update(_worded(plan_pages.challenge_accepted, plan))
            asked = Asked(interaction, people, opening_is_reply=plan.place.without_bot)
            plan = await self.challenges.accept(plan, asked)
        if not plan.place.without_bot:
            await interaction.update(
                _worded(plan_pages.appointment_post if plan.starts_at else plan_pages.challenge_accepted, plan)
            )

    async def decline(self, interaction: Interaction, plan_id: int) -> None:
        async with self.challenges.answering(plan_id) as plan:
            _check_challenged(interaction, plan)
            await self._drop(interaction, plan, plan_pages.challenge_declined)

    async def withdraw(self, interaction: Interaction, plan_id: int) -> None:
        async with self.challenges.answering(plan_id) as plan:
            if interaction.user_id != plan.players[0].user_id:
                raise PlayerError(tr("Only the challenger can withdraw a challenge."))
            await self._drop(interaction, plan, plan_pages.challenge_withdrawn)

    def _plan(self, interaction: Interaction, terms: Terms, players: tuple[Player, ...], starts_at: int | None) -> Plan:
        language = self.languages.of_channel(interaction.place.guild_id)
        return Plan(interaction.raw.id, terms, players, interaction.place, language, starts_at=starts_at)

    def _admit(self, interaction: Interaction, *, now: bool = True) -> None:
        if not interaction.place.without_bot:
            check_can_play(interaction.raw)
            if now:
                self.check_not_busy()
        self.lobby.new_games.spend(interaction.user_id)

    async def _reply(self, interaction: Interaction, terms: Terms, word: Callable[[], Post], note: Note) -> int:
        """Posts for the channel, and returns the message's id. A command that holds grids gets a private reply."""
        channel_id, nonce = interaction.place.channel_id, str(interaction.raw.id)
        with self.languages.in_channel(interaction.place.guild_id):
            post = word()
            noted = replace(post, text=lines(post.text, note()))
        if terms.grids:
            await interaction.say(lines(word().text, note()))
            return await self.sender.send(channel_id, post, nonce)
        if interaction.place.without_bot or not interaction.is_fresh:
            return await interaction.say(noted, public=True)
        return await self.sender.send(channel_id, noted, nonce, interaction)

    async def _drop(self, interaction: Interaction, plan: Plan, how: Callable[[Plan], Post]) -> None:
        if not await self._has_lapsed(interaction, plan):
            await self.challenges.drop(plan)
            await interaction.update(_worded(how, plan))

    async def _has_lapsed(self, interaction: Interaction, plan: Plan) -> bool:
        if interaction.at <= (plan.lapses_at or 0):
            return False
        await self.challenges.drop(plan)
        await interaction.update(_worded(plan_pages.challenge_lapsed, plan))
        return True


def _worded(word: Callable[[Plan], Post], plan: Plan) -> Post:
    with speaking(plan.language):
        return word(plan)


def _check_challenged(interaction: Interaction, plan: Plan) -> None:
    if any(player.user_id != interaction.user_id for player in plan.players[1:]):
        raise PlayerError(tr("Only the person challenged can accept or decline."))
