"""What only a Death Match has: its board, the form for a list, and the rule against editing or deleting a post."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import discord
from discord import ButtonStyle

from triadbot.chat import board_parts
from triadbot.chat.calls import CallTaker
from triadbot.chat.causes import explain
from triadbot.chat.ids import time_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import channel_in
from triadbot.chat.post import Box, Button, Post, form_of, route
from triadbot.chat.presenter import Scene
from triadbot.chat.spoilers import Spoilers
from triadbot.chat.words import lines, stamp, write_trios
from triadbot.errors import PlayerError
from triadbot.features.matches.presenter import MatchPresenter, ends, notifying_seats, score
from triadbot.features.matches.venues import member_in
from triadbot.game.actions import SECOND, Action, Entry, Kind, Verdict
from triadbot.game.calls import Unclear, read_calls
from triadbot.game.cards import Deck
from triadbot.game.formats.deathmatch import DeathMatch
from triadbot.game.formats.match import SEATS, Phase
from triadbot.game.posts import read_post
from triadbot.language import tr, tr_as, tr_count
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Clock
from triadbot.store.records import Player

# An action is known by its post's id and its position in that post, counted from 0. Deleting the post gets this
# position, so that the deletion is not mistaken for a repeat of a call in the post.
_DELETION = -1


class DeathMatchPresenter(MatchPresenter[DeathMatch]):
    edits = False

    def line(self, scene: Scene, state: DeathMatch, entry: Entry) -> str | None:
        action, name = entry.action, scene.name(entry.action.seat)
        match action.kind:
            case Kind.SETTLE:
                return tr("📣 {name} called Gyul first.", name=name)
            case Kind.LIST if entry.verdict is Verdict.RIGHT:
                return tr("✅ {name} listed {haps}, and wins the round.", name=name, haps=_listed(action))
            case Kind.LIST:
                return tr("❌ {name} listed {haps}. That list fails.", name=name, haps=_listed(action))
            case Kind.TIMEOUT if action.seat is not None:
                return tr("⌛ {name} ran out of time.", name=name)
            case Kind.TIMEOUT if not state.ending:
                return tr("The preparation is over.")
            case Kind.EDIT | Kind.DELETE:
                return _offence(scene, action)
            case Kind.REMOVAL:
                return _removal(scene, action)
        return super().line(scene, state, entry)

    def round_in_play(self, scene: Scene, match: DeathMatch) -> Post:
        game_id, is_new = scene.record.id, scene.has(Kind.DEAL)
        which = tr("Round {number} · first to {wins}", number=len(match.rounds), wins=match.rules.wins)
        if match.phase is Phase.TURN:
            typed = tr(
                "-# The whole list goes in one message. Type it like `{example}`, or press Answer.",
                example=_example_list(match.deck),
            )
            prompt = lines(
                tr("### {player}, list every Hap", player=scene.mention(match.on_turn)) + ends(scene),
                typed if scene.typing else tr("-# The whole list goes in one message. Use `/hap`, or press Answer."),
            )
        else:
            both = [scene.mention(seat) for seat in SEATS if scene.record.players[seat].user_id]
            prompt = lines(tr("### Call Gyul when you have every Hap"), " ".join(both) if is_new and both[1:] else None)
        answer = Button(tr_as("button", "Answer"), route("list", game_id, match.deals), ButtonStyle.primary)
        post = Post(
            lines(scene.news, f"{score(scene, match)} · {which}", prompt),
            [board_parts.InPlay(match.round.grid, scene.look)],
            [[board_parts.gyul_button(game_id, match.deals), answer, board_parts.marks_button(game_id)]],
        )
        if is_new:
            return notifying_seats(scene, post, *SEATS)
        gives_a_long_chance = match.by_post and match.phase is Phase.TURN and bool(scene.entries)
        return notifying_seats(scene, post, match.on_turn) if gives_a_long_chance else post

    def after_round(self, match: DeathMatch) -> str:
        drawn = tr_count("{count} chance has failed.", "{count} chances in a row have failed.", match.failed)
        haps = tr("The Haps: {haps}", haps=write_trios(match.round.grid.haps))
        return lines(drawn if match.failed == match.rules.most_failed else None, haps)

    def unannounced(self, name: str, action: Action) -> str:
        """Returns the words for a Gyul or a list that is still waiting for the bot to decide who called first."""
        if action.trios:
            return tr("{name} listed {haps}", name=name, haps=_listed(action))
        return tr("{name} calls **Gyul**", name=name)


def _example_list(deck: Deck) -> str:
    return f"4 7 {deck.grid_size}, 2 5 {deck.grid_size}"


def _listed(action: Action) -> str:
    return write_trios(dict.fromkeys(action.trios))


def _removal(scene: Scene, action: Action) -> str:
    """Returns the board's notice that a player's post was deleted, and that they are not penalised.

    There is no penalty because their opponent has the permission to delete it.
    """
    post_id, seat = action.number or 0, action.seat or 0
    made = [line.entry.action for line in scene.record.lines if line.source and line.source[0] == post_id]
    calls = [_listed(each) if each.trios else tr("Gyul") for each in made if each.kind in (Kind.GYUL, Kind.LIST)]
    note = tr(
        "🗑️ {name}'s post of {time} was deleted. That costs nothing, since {opponent} may delete other people's posts.",
        name=scene.name(seat),
        time=stamp(time_of(post_id), "T"),
        opponent=scene.name(1 - seat),
    )
    return f"{note} {tr('It called: {calls}', calls=', '.join(calls))}" if calls else note


def _offence(scene: Scene, action: Action) -> str:
    """Returns the board's notice that a player has lost the round by editing or deleting a post."""
    place, post_id = scene.record.place, action.number or 0
    values = {"name": scene.name(action.seat), "time": stamp(time_of(post_id), "T")}
    if action.kind is Kind.DELETE:
        return tr("🚫 {name} deleted their post of {time} (message {id}), and loses the round.", id=post_id, **values)
    link = f"https://discord.com/channels/{place.guild_id}/{place.channel_id}/{post_id}"
    return tr("🚫 {name} edited their post of {time} ({link}), and loses the round.", link=link, **values)


class ListForm:
    """The form in which a player lists every Hap of a grid. The Answer button opens it.

    It remembers what they wrote, so that they can correct a list that was refused.
    """

    def __init__(self, calls: CallTaker) -> None:
        self._calls = calls
        self._drafts: WeakKeyDictionary[LiveGame, dict[tuple[int, int], str]] = WeakKeyDictionary()

    async def open(self, interaction: Interaction, game: LiveGame, deal: int) -> None:
        draft = self._drafts.get(game, {}).get((interaction.user_id, deal), "")
        box = Box(
            tr("Every Hap of the grid"),
            tr("Like {example}", example=_example_list(game.state.deck)),
            draft,
            required=True,
        )
        await interaction.open_form(form_of(tr("Your list"), route("listed", game.id, deal), [box]))

    async def submit(self, interaction: Interaction, game: LiveGame, deal: int) -> None:
        (text,) = interaction.boxes
        self._drafts.setdefault(game, {})[interaction.user_id, deal] = text
        try:
            size = game.state.deck.grid_size
            reading = read_post(text, size, may_list=True) or read_calls(text, size, expected=True)
            if isinstance(reading, Unclear):
                raise PlayerError(explain(reading.cause))
            await self._calls.take_interaction(game, interaction, *reading.calls, deal=deal)
        except PlayerError as error:
            raise PlayerError(lines(str(error), tr("What you wrote is still behind **Answer**."))) from error


class Edits:
    """Enforces the Death Match rule that a player who edits or deletes one of their posts loses the round."""

    def __init__(self, games: Games, clock: Clock, spoilers: Spoilers) -> None:
        self._games, self._clock, self._spoilers = games, clock, spoilers

    async def edited(self, message: discord.Message) -> None:
        # A link preview or a pin leaves the time of the last edit as it was.
        if not message.edited_at or message.author.bot:
            return
        self._spoilers.check(message)
        for game in self._games.live.own_in(message.channel.id, message.author.id):
            if game.state.watches_posts and time_of(message.id) >= game.record.started_at:
                edit = Action(Kind.EDIT, round(message.edited_at.timestamp() * SECOND), number=message.id)
                await self._games.act(game, Request([edit], Player(message.author.id)))

    async def deleted(self, guild: discord.Guild | None, channel_id: int, message_id: int) -> None:
        for game in self._games.live.in_channel(channel_id):
            if not game.state.watches_posts:
                continue
            delete = Action(Kind.DELETE, self._clock.now(), number=message_id)
            # The post itself may still be on its way into the log.
            async with game.lock:
                seat = _author_of(game, message_id)
            if seat is None or not game.state.grids_in_play:
                continue
            if await _may_delete_posts(guild, channel_id, game.record.players[1 - seat]):
                delete = replace(delete, kind=Kind.REMOVAL)
            await self._games.act(game, Request([delete], game.record.players[seat], message_id, _DELETION))


def _author_of(game: LiveGame, post_id: int) -> int | None:
    posts = (line for line in game.record.lines if line.entry.action.kind is Kind.POST)
    return next((line.entry.action.seat for line in posts if line.source and line.source[0] == post_id), None)


async def _may_delete_posts(guild: discord.Guild | None, channel_id: int, player: Player) -> bool:
    """Says whether a player may delete other people's posts in a channel.

    If that can't be found out, the answer is yes, so that their opponent does not lose a round unfairly.
    """
    if not guild or not player.user_id:
        return True
    try:
        channel, member = await channel_in(guild, channel_id), await member_in(guild, player.user_id)
        return member is not None and channel.permissions_for(member).manage_messages
    except (GoneError, UndeliveredError, discord.ClientException):
        return True
