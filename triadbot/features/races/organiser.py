"""Posts races, starts their runs and closes them. It also starts a rush."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import discord

from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.words import stamp
from triadbot.errors import PlayerError
from triadbot.features.races import queries
from triadbot.game.actions import MINUTE, SECOND, Entry, Kind, Outcome, Verdict
from triadbot.game.ai import Level, time_to_clear
from triadbot.game.cards import DeckChoice
from triadbot.game.formats.races import RACE, RACE_RUN, RUSH, Race, RaceRules, RaceRunRules, shuffled
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.display import News, Reply
from triadbot.play.limits import LimitError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Locks, Urgency, with_urgency
from triadbot.store.agenda import OVERDUE, Item
from triadbot.store.records import NO_SERVER, Place, Player

OPEN_RACES = 5
EDIT_EVERY = 3 * SECOND
# An edit waits at least this long, so that the racer's own board goes first.
_GATHERING = SECOND // 2


class Races:
    def __init__(self, parts: Parts) -> None:
        self._db, self._clock, self._games, self._lobby = parts.db, parts.clock, parts.games, parts.lobby
        self._router, self._boards, self._looks = parts.router, parts.boards, parts.looks
        self._winding_up = Locks()
        self._edits: WeakKeyDictionary[LiveGame, int] = WeakKeyDictionary()
        """This holds when each race's message was last edited, or is next to be."""

    async def rush(self, interaction: Interaction, choice: DeckChoice) -> None:
        """Starts a rush for the caller. If they have another rush in play, that rush is abandoned."""
        lobby, user_id, place = self._lobby, interaction.user_id, interaction.place
        async with lobby.starting[user_id]:
            await lobby.make_way(RUSH, user_id, place)
            best = await self._db.read(queries.own_best_rush, user_id, choice.deck)
            rules = replace(RUSH.usual, best=best.scoring() if best else None, own_deck=choice.own)
            record = lobby.new_record(RUSH, rules, place, [interaction.player], RUSH.deal(choice.deck, lobby.rng))
            self._note_asking(await self._games.start(record, interaction), interaction)

    # Posting and finding races

    async def check_invitations(self, named: Sequence[Player]) -> None:
        if user_id := await self._db.read(queries.who_refuses, [each.user_id or 0 for each in named]):
            raise PlayerError(tr("{player} takes no invitations. Leave them out of `players`.", player=f"<@{user_id}>"))

    async def post(
        self,
        interaction: Interaction,
        rules: RaceRules,
        grids: tuple[Grid, ...],
        named: Sequence[Player],
        reply: Reply | None,
        *,
        supplied: bool = False,
    ) -> LiveGame:
        """Posts a race.

        `named` holds the players who were invited by name. `supplied` says that the person who posts the race gave some
        of its grids, and so can't enter it.
        """
        lobby, place, host_id = self._lobby, interaction.place, interaction.user_id
        for player in named:
            self._games.bars.check_player(place.guild_id, player.user_id or 0)
        async with lobby.starting[RACE, place.guild_id or place.channel_id]:
            self._check_open_races(place)
            lobby.check_room(place.guild_id, [])
            lobby.new_games.spend(host_id)
            timed = partial(time_to_clear, level=Level.NORMAL, rng=lobby.rng, wrong=rules.wrong, early=rules.early)
            rules = replace(rules, named=bool(named), ai_splits=tuple(map(timed, grids)))
            record = lobby.new_record(RACE, rules, place, [], grids)
            record.lines = [replace(line, referee_id=host_id) for line in record.lines]
            closes = Race.begin(rules, record.lines[0].entry.action).closes
            link = partial(
                queries.set_up, race=record, closes=closes, host=interaction.player, named=named, supplied=supplied
            )
            race = await self._games.start(record, reply, look=await self._looks.wanted_by(host_id), link=link)
        self._edits[race] = self._clock.now()
        return race

    def _check_open_races(self, place: Place) -> None:
        live = self._games.live
        if place.guild_id == NO_SERVER and len(live.in_channel(place.channel_id, RACE)) >= OPEN_RACES:
            raise LimitError(
                tr("This chat has {limit} open races, which is the limit. One must close first.", limit=OPEN_RACES)
            )
        if place.guild_id != NO_SERVER and len(live.in_server(place.guild_id, RACE)) >= OPEN_RACES:
            raise LimitError(
                tr("This server has {limit} open races, which is the limit. One must close first.", limit=OPEN_RACES)
            )

    async def numbered(self, game_id: int) -> LiveGame | None:
        """Returns the race with this number, or the race that has a run with this number."""
        game = await self._games.fetch(game_id)
        if game and isinstance(game.record.rules, RaceRunRules):
            game = await self._games.fetch(game.record.rules.race_id)
        return game if game and game.format is RACE else None

    async def has_entered(self, race_id: int, user_id: int) -> bool:
        return await self._db.read(queries.run_in, race_id, user_id) is not None

    # Starting a run

    async def press_start(self, interaction: Interaction, race_id: int) -> None:
        """Starts a person's run in a race. If they have started already, it shows their run again."""
        game = await self._router.watched(interaction.place, interaction.user_id, race_id)
        if not game or not isinstance(game.state, Race):
            raise queries.race_has_closed()
        if game.record.place.without_bot and not self._boards[game].token:
            # Where the bot is not a member, only a press lets it edit the race's message again.
            self._games.show(game, interaction)
            await interaction.responded()
        async with self._lobby.starting[interaction.user_id]:
            own = next(iter(await self._db.read(queries.racers_of, race_id, interaction.user_id)), None)
            if run := await self._games.fetch(own.run_id) if own and own.run_id else None:
                self._games.show(run, interaction, interaction.place)
            else:
                await self._check_entrant(interaction, game.id, game.state, is_named=own is not None)
                run = await self._start_run(interaction, game, game.state)
        self._note_asking(run, interaction)

    async def _check_entrant(self, interaction: Interaction, race_id: int, race: Race, *, is_named: bool) -> None:
        rules, user = race.rules, interaction.raw.user
        if race.ending or interaction.at > race.closes:
            raise queries.race_has_closed()
        if interaction.at < race.opens:
            raise PlayerError(tr("This race opens {when}. Press **Start** then.", when=stamp(race.opens)))
        if await self._db.read(queries.has_seen_grids, race_id, interaction.user_id):
            raise PlayerError(tr("You have seen this race's grids, so you can't enter it."))
        if is_named or (rules.role_id and isinstance(user, discord.Member) and user.get_role(rules.role_id)):
            return
        if rules.role_id:
            raise PlayerError(tr("This race is for holders of {role}.", role=f"<@&{rules.role_id}>"))
        if rules.named:
            raise PlayerError(tr("This race is only for the players that it names. Start your own with `/race`."))

    async def _start_run(self, interaction: Interaction, game: LiveGame, race: Race) -> LiveGame:
        lobby, place, user_id = self._lobby, interaction.place, interaction.user_id
        lobby.check_room(place.guild_id, [user_id])
        lobby.new_games.spend(user_id)
        grids = tuple(shuffled(grid, lobby.rng) for grid in race.grids)
        rules = replace(race.rules_of_a_run(game.id), own_deck=race.rules.own_deck)
        record = lobby.new_record(RACE_RUN, rules, place, [interaction.player], grids)
        enter = partial(queries.enter, race=game.record, user_id=user_id, at=interaction.at)
        return await self._games.start(record, interaction, link=enter)

    def _note_asking(self, run: LiveGame, interaction: Interaction) -> None:
        self._router.note_asking(run, interaction.user_id, interaction.at, interaction.raw.id)

    # Keeping up with the runs

    async def before_board(self, game: LiveGame, news: News) -> None:
        if game.format is RACE and game.state.ending:
            await self.wind_up(game)
        elif (
            game.format is RACE_RUN and any(map(_moves_a_lane, news.entries)) and (race := await self.numbered(game.id))
        ):
            self._update_soon(race)

    async def hear_run_end(self, run: LiveGame) -> None:
        if (race := await self.numbered(run.id)) and not race.state.ending:
            await self._close_if_over(race)
            self._update_soon(race)

    async def handle_due(self, item: Item) -> int | None:
        """Handles a race's agenda item: closes the race if it is over, and updates its message.

        Returns when the item is next due, or None once the race has ended.
        """
        game = await self.numbered(int(item.key))
        if not game or not isinstance(race := game.state, Race):
            return None
        if not race.ending:
            await self._close_if_over(game)
            self._update_soon(game)
        elif item.due_at <= OVERDUE:
            # An admin has changed the standings.
            self._games.show(game, None)
        now = self._clock.now()
        return None if game.state.ending else race.closes if now < race.closes else now + MINUTE

    def _update_soon(self, race: LiveGame) -> None:
        """Schedules an edit of a race's message. Edits are at least `EDIT_EVERY` apart, however many people race."""
        now, edit_at = self._clock.now(), self._edits.get(race, 0)
        if edit_at <= now and not race.state.ending:
            self._edits[race] = max(now + _GATHERING, edit_at + EDIT_EVERY)
            asyncio.get_running_loop().call_later((self._edits[race] - now) / SECOND, self._update, race)

    def _update(self, race: LiveGame) -> None:
        self._edits[race] = self._clock.now()
        if not race.state.ending:
            with with_urgency(Urgency.AGENDA):
                self._games.show(race, None)

    async def _close_if_over(self, game: LiveGame) -> None:
        """Closes a race if no run is in play and nobody else may start a run."""
        if isinstance(race := game.state, Race):
            may_start = self._clock.now() < race.closes
            is_open_to_others = not race.rules.named or race.rules.role_id
            if not (may_start and is_open_to_others) and not await self._db.read(
                queries.is_awaited, game.id, starters=may_start
            ):
                await self._games.order(game, Kind.CLOSE)

    async def wind_up(self, game: LiveGame) -> None:
        """Once a race has ended, closes its unfinished runs and ranks the racers. It is safe to repeat.

        If the race ended with no results, all its runs are voided instead.
        """
        async with self._winding_up[game.id]:
            if not isinstance(race := game.state, Race) or not race.ending:
                return
            racers = await self._db.read(queries.racers_of, game.id)
            if race.has_results:
                ending, due = Kind.CLOSE, [each for each in racers if each.outcome is Outcome.PLAYING]
            else:
                ending, due = Kind.VOID, [each for each in racers if each.outcome is not Outcome.VOID]
            runs = [await self._games.fetch(each.run_id) for each in due if each.run_id]
            await asyncio.gather(*(self._games.order(run, ending) for run in runs if run))
            await self._db.write(queries.settle, game.id, race)


def _moves_a_lane(entry: Entry) -> bool:
    return entry.action.kind is Kind.START or (entry.action.kind is Kind.GYUL and entry.verdict is Verdict.RIGHT)
