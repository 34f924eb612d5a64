"""Turns a command or a button press into a match, a challenge or an appointment, and replies to it.

Answers to one challenge are handled one at a time. A challenge is deleted only when its match is stored, so it can
still be accepted after an error.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import discord

from triadbot.chat.failures import if_possible, reaching_discord
from triadbot.chat.feature import Parts
from triadbot.chat.ids import player_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import Person, check_can_join
from triadbot.chat.permissions import check_can_play
from triadbot.chat.post import Post
from triadbot.chat.words import lines, plain
from triadbot.errors import PlayerError
from triadbot.features.matches import invitations, plan_pages, plans
from triadbot.features.matches.opening import Matches
from triadbot.features.matches.planning import Appointments, challenge_lasts, check_plan_count, edit_message
from triadbot.features.matches.plans import Plan
from triadbot.features.matches.venues import Asked, Venues
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.terms import Terms, against_the_ai, rematch_terms
from triadbot.game.formats.turns import TurnRules
from triadbot.language import speaking, tr
from triadbot.play.display import GoneError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Locks
from triadbot.store.agenda import Item
from triadbot.store.records import Place, Player

Note = Callable[[], str]
"""A function that returns a remark for a command's reply, such as that one of its options does not apply.

It is a function and not text, since the reply's language is chosen later.
"""


def no_note() -> str:
    return ""


class Matchmaker:
    def __init__(self, parts: Parts, matches: Matches, venues: Venues, appointments: Appointments) -> None:
        self._db, self._lobby, self._sender = parts.db, parts.lobby, parts.sender
        self._languages, self._limiter = parts.languages, parts.limiter
        self._matches, self._venues, self._appointments = matches, venues, appointments
        self._answers = Locks()

    async def play_the_ai(self, interaction: Interaction, terms: Terms, level: str) -> None:
        if not terms.alternates_calls:
            raise PlayerError(tr("Those `rules` are for a Death Match, which the AI does not play."))
        await self.open(interaction, against_the_ai(terms, level, self._lobby.rng), [interaction.raw.user])

    async def rematch(self, interaction: Interaction, game: LiveGame | None) -> None:
        seat = game.record.seat_of(interaction.user_id) if game else None
        if not game or seat is None or not isinstance(rules := game.record.rules, TurnRules | DeathMatchRules):
            raise PlayerError(tr("Only that match's players can ask for a rematch. Start your own with `/challenge`."))
        terms, opponent = rematch_terms(game.format, rules, self._lobby.rng), game.record.players[1 - seat]
        if terms.level:
            await self.open(interaction, terms, [interaction.raw.user])
            return
        if not (interaction.place.without_bot and opponent.user_id):
            member = await member_of(interaction, opponent.user_id)
            await check_can_join(interaction, member)
            opponent = player_of(member)
        await self.challenge(interaction, terms, opponent)

    async def open(
        self, interaction: Interaction, terms: Terms, people: Sequence[Person], note: Note = no_note
    ) -> None:
        """Opens a match with no challenge first: the caller against the AI, or two people whom a host has named."""
        place, players = interaction.place, [player_of(each) for each in people]
        referee = None if terms.level else interaction.player
        self._admit(interaction)
        self._lobby.check_room(place.guild_id, [each.id for each in people])
        with self._languages.in_channel(place.guild_id):
            # Others can read the options of a command whose reply is public.
            asked = Asked(interaction, people, opening_is_reply=not terms.grids, note=note())
        fixture = await self._matches.fixture(terms, players, referee)
        venue = await self._venues.open(fixture, place, asked)
        game = await self._matches.open(fixture, venue, asked=asked)
        word = partial(plan_pages.pointer_post, terms, game.record.players, venue.place.channel_id)
        if venue.private or (venue.place == place and terms.grids):
            await interaction.say(lines(word().text, note()))
        elif venue.place != place:
            await self._matches.note_pointer(game, place.channel_id, await self._reply(interaction, terms, word, note))

    async def appoint(
        self, interaction: Interaction, terms: Terms, people: Sequence[Person], starts_at: int, note: Note
    ) -> None:
        """Schedules a match between two people whom a host has named, and announces it in the channel."""
        self._admit(interaction, now=False)
        players = tuple(map(player_of, people))
        plan = replace(self._plan(interaction, terms, players, starts_at), referee=interaction.player)
        plan = await self._appointments.make(plan, Asked(interaction, people))
        message_id = await self._reply(interaction, terms, partial(plan_pages.appointment_post, plan), note)
        await self._db.write(plans.note_message, plan.id, message_id)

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
        if place.without_bot and not terms.alternates_calls:
            raise PlayerError(tr("A Death Match needs the bot in the server. Here, choose another `format`."))
        if place.without_bot and starts_at:
            raise PlayerError(tr("`at` needs the bot in the server: I can't post here later by myself."))
        is_refused = await self._db.read(invitations.refuses, opponent.user_id or 0) if opponent else False
        if opponent and is_refused:
            raise PlayerError(
                tr(
                    "{name} does not take challenges. Leave `opponent` out, and anyone may accept.",
                    name=plain(opponent.name),
                )
            )
        self._admit(interaction, now=not starts_at)
        terms, players = replace(terms, without_bot=place.without_bot), (interaction.player, *filter(None, [opponent]))
        lapses_at = starts_at or interaction.at + challenge_lasts(terms, opponent)
        plan = replace(self._plan(interaction, terms, players, starts_at), lapses_at=lapses_at)
        await check_plan_count(self._db, plan)
        await self._db.write(plans.put, plan, lapses_at)
        word = partial(plan_pages.challenge_post, plan, await self._whom_to_notify(interaction, opponent))
        message_id = await self._reply(interaction, terms, word, note)
        if interaction.forced_private:
            await self._db.write(plans.remove, plan.id)
            await interaction.edit(message_id, plan_pages.cannot_be_seen())
        else:
            await self._db.write(plans.note_message, plan.id, message_id)

    async def accept(self, interaction: Interaction, plan_id: int) -> None:
        async with self._answering(plan_id) as plan:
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
                self._limiter.check_not_busy()
                self._lobby.check_room(plan.place.guild_id, [each.user_id or 0 for each in players])
            message_id = interaction.pressed.id if interaction.pressed else None
            was_open = len(plan.players) == 1
            plan = replace(plan, players=players, message_id=message_id, lapses_at=None)
            if plan.place.without_bot:
                check_replies_are_seen(interaction.raw)
                await self._make_way(plan, plan.place)
                # Here the bot can post only by answering the press. Its first answer closes the challenge, and
                # its second is the match's first post.
                self._matches.check_seats(plan.place, players)
                await interaction.update(_worded(plan_pages.challenge_accepted, plan))
            asked = Asked(interaction, people, opening_is_reply=plan.place.without_bot)
            plan = await (self._appointments.make(plan, asked) if plan.starts_at else self._open_accepted(plan, asked))
        await self._db.write(invitations.end_waits_between, plan.user_ids)
        if not plan.place.without_bot:
            await interaction.update(
                _worded(plan_pages.appointment_post if plan.starts_at else plan_pages.challenge_accepted, plan)
            )
        # In every other case, the first post of the match or of its thread notifies both players.
        if was_open and plan.starts_at and plan.venue_id == plan.place.channel_id:
            with if_possible():
                await self._sender.send(plan.venue_id, _worded(plan_pages.challenge_taken, plan), f"{plan.id}.taken")

    async def decline(self, interaction: Interaction, plan_id: int) -> None:
        async with self._answering(plan_id) as plan:
            _check_challenged(interaction, plan)
            await self._restart_wait(plan, min(interaction.at, plan.lapses_at or 0))
            await self._drop(interaction, plan, plan_pages.challenge_declined)

    async def withdraw(self, interaction: Interaction, plan_id: int) -> None:
        async with self._answering(plan_id) as plan:
            if interaction.user_id != plan.players[0].user_id:
                raise PlayerError(tr("Only the challenger can withdraw a challenge."))
            await self._drop(interaction, plan, plan_pages.challenge_withdrawn)

    async def lapse(self, item: Item) -> None:
        """Ends a challenge that nobody has answered in time."""
        async with self._answers[int(item.key)]:
            if (plan := await self._db.read(plans.load, int(item.key))) and plan.lapses_at:
                await self._restart_wait(plan, plan.lapses_at)
                await edit_message(self._sender, plan, _worded(plan_pages.challenge_lapsed, plan))
                await self._db.write(plans.remove, plan.id)

    @asynccontextmanager
    async def _answering(self, plan_id: int) -> AsyncIterator[Plan]:
        """Yields a challenge, and makes other answers to it wait. Raises PlayerError if it is no longer open."""
        async with self._answers[plan_id]:
            plan = await self._db.read(plans.load, plan_id)
            if not plan or not plan.lapses_at or not plan.players[0].user_id:
                raise PlayerError(tr("That challenge has already been answered, or has lapsed."))
            yield plan

    async def _whom_to_notify(self, interaction: Interaction, opponent: Player | None) -> int | None:
        """Returns the id of the opponent to notify, or for an open challenge the id of the server's role.

        Returns None if there is nobody to notify, or if they were notified too recently.
        """
        if opponent and opponent.user_id:
            may = await self._db.write(invitations.claim_notice, interaction.user_id, opponent.user_id, interaction.at)
            return opponent.user_id if may else None
        role_id = await self._db.write(invitations.claim_role, interaction.place.guild_id, interaction.at)
        return role_id if role_id and interaction.raw.guild and interaction.raw.guild.get_role(role_id) else None

    async def _restart_wait(self, plan: Plan, at: int) -> None:
        if len(plan.user_ids) == 2:
            await self._db.write(invitations.restart_wait, plan.user_ids[0], plan.user_ids[1], at)

    async def _open_accepted(self, plan: Plan, asked: Asked) -> Plan:
        fixture = await self._matches.fixture(plan.terms, plan.players)
        venue = await self._venues.open(fixture, plan.place, asked)
        await self._make_way(plan, venue.place)
        plan = replace(plan, venue_id=venue.place.channel_id, private=venue.private)
        # A match in the challenge's own channel shows its result there, so the challenge need not show it too.
        use_up = partial(plans.use_up, plan=replace(plan, message_id=None) if venue.place == plan.place else plan)
        await self._matches.open(fixture, venue, asked=asked, link=use_up)
        return plan

    async def _make_way(self, plan: Plan, place: Place) -> None:
        """Abandons any match that the challenger has against the AI in this channel, so that the new match can open.

        A person can have only one match in a channel. Raises PlayerError if the person who accepted has one there.
        """
        self._matches.check_seats(place, plan.players[1:])
        await self._matches.end_match_with_the_ai(place, plan.user_ids[0])

    def _plan(self, interaction: Interaction, terms: Terms, players: tuple[Player, ...], starts_at: int | None) -> Plan:
        language = self._languages.of_channel(interaction.place.guild_id)
        return Plan(interaction.raw.id, terms, players, interaction.place, language, starts_at=starts_at)

    def _admit(self, interaction: Interaction, *, now: bool = True) -> None:
        """Raises PlayerError unless the caller may start a match here, and counts it toward their limit on new games.

        `now` is False for a match at a later time, which is not refused just because the bot is busy.
        """
        if not interaction.place.without_bot:
            check_can_play(interaction.raw)
            if now:
                self._limiter.check_not_busy()
        self._lobby.new_games.spend(interaction.user_id)

    async def _reply(self, interaction: Interaction, terms: Terms, word: Callable[[], Post], note: Note) -> int:
        """Posts the challenge, appointment or link to a match that `word` returns, and returns the message's id.

        Usually that post is the command's reply. If the command gave a host's grids, the reply is private and the post
        is sent separately, since others can read the options of a command whose reply is public.
        """
        channel_id, nonce = interaction.place.channel_id, str(interaction.raw.id)
        with self._languages.in_channel(interaction.place.guild_id):
            post = word()
            noted = replace(post, text=lines(post.text, note()))
        if terms.grids:
            await interaction.say(lines(word().text, note()))
            return await self._sender.send(channel_id, post, nonce)
        if interaction.place.without_bot or not interaction.is_fresh:
            return await interaction.say(noted, public=True)
        return await self._sender.send(channel_id, noted, nonce, interaction)

    async def _drop(self, interaction: Interaction, plan: Plan, how: Callable[[Plan], Post]) -> None:
        if not await self._has_lapsed(interaction, plan):
            await self._db.write(plans.remove, plan.id)
            await interaction.update(_worded(how, plan))

    async def _has_lapsed(self, interaction: Interaction, plan: Plan) -> bool:
        """Says whether a press came after the challenge's deadline. If so, it ends the challenge and replies."""
        if interaction.at <= (plan.lapses_at or 0):
            return False
        await self._restart_wait(plan, plan.lapses_at or 0)
        await self._db.write(plans.remove, plan.id)
        await interaction.update(_worded(plan_pages.challenge_lapsed, plan))
        return True


def _worded(word: Callable[[Plan], Post], plan: Plan) -> Post:
    with speaking(plan.language):
        return word(plan)


def _check_challenged(interaction: Interaction, plan: Plan) -> None:
    if any(player.user_id != interaction.user_id for player in plan.players[1:]):
        raise PlayerError(tr("Only the person challenged can accept or decline."))


def check_replies_are_seen(raw: discord.Interaction) -> None:
    """Raises PlayerError if Discord would hide the bot's replies to this person from everyone else.

    Discord hides them in a server without the bot, when the person may not post or may not use external apps.
    """
    held = raw.permissions
    may_post = held.send_messages_in_threads if isinstance(raw.channel, discord.Thread) else held.send_messages
    if raw.guild_id and not (held.administrator or (held.use_external_apps and may_post)):
        raise PlayerError(
            tr(
                "Your opponent could not see this match. Discord keeps my answers to you private here, because you "
                "lack **Use External Apps** or may not post. Try a DM or a group DM."
            )
        )


async def member_of(interaction: Interaction, user_id: int | None) -> discord.Member:
    with suppress(GoneError), reaching_discord():
        if interaction.raw.guild and user_id:
            return await interaction.raw.guild.fetch_member(user_id)
    raise PlayerError(tr("The other player is no longer in this server."))
