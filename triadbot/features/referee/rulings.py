"""Finds the game that a referee's command means, and makes the ruling on it.

Nobody may rule on a game that they play in. A game in a channel that the referee can't see is treated as if it did not
exist.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC

import discord
from discord import ButtonStyle

from triadbot.chat.calls import why_refused
from triadbot.chat.feature import Parts
from triadbot.chat.ids import time_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import lacking_in, seen_by, was_deleted
from triadbot.chat.permissions import TO_REFEREE, check_user, lacking
from triadbot.chat.post import Button, Post, in_rows, route
from triadbot.chat.words import figure, fitted, format_name, lines, match_name, one_line, plain, seat_name, stamp
from triadbot.errors import PlayerError
from triadbot.features.matches import adjustments
from triadbot.features.matches.opening import Matches
from triadbot.features.matches.planning import Appointments
from triadbot.features.matches.plans import Plan
from triadbot.features.puzzles.entering import Puzzles
from triadbot.features.puzzles.presenter import puzzle_name
from triadbot.features.races.organiser import Races
from triadbot.features.races.queries import listed_in
from triadbot.features.races.race_board import race_name
from triadbot.features.referee import queries
from triadbot.features.referee.logs import entries_of, log_page, puzzle_log
from triadbot.features.referee.queries import ListedGame
from triadbot.features.referee.race_logs import race_entries, race_log
from triadbot.game.actions import DAY, Action, Kind, RefusedError
from triadbot.game.days import day_of
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.match import Match
from triadbot.game.formats.puzzle import PUZZLE, Puzzle
from triadbot.game.formats.races import RACE, Race
from triadbot.game.formats.registry import MATCHES
from triadbot.language import speaking, tr
from triadbot.play.display import UndeliveredError
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.store import people
from triadbot.store.games import load_many
from triadbot.store.records import LARGEST_ID, NO_SERVER, Place

MOST_OFFERED = 25
_OFFERED_FOR = 30 * DAY
_LOOKED_AT = 200
# Discord waits only three seconds for suggestions.
_FETCHES_A_KEYSTROKE = 4

LOG = "log"
ENTRIES = "entries"
CHANNEL_GAMES: dict[str, tuple[AnyFormat, ...]] = {
    LOG: (PUZZLE, RACE),
    ENTRIES: (PUZZLE, RACE),
    Kind.VOID: (PUZZLE, RACE),
    Kind.CLOSE: (PUZZLE, RACE, HUNT),
}
"""The formats that each referee's command can be used on, apart from matches."""
_NOT_FOR_MATCHES = (ENTRIES, Kind.CLOSE)


class Refereeing:
    def __init__(
        self, parts: Parts, matches: Matches, appointments: Appointments, puzzles: Puzzles, races: Races
    ) -> None:
        self._db, self._games, self._features = parts.db, parts.games, parts.features
        self._matches, self._appointments, self._puzzles, self._races = matches, appointments, puzzles, races

    async def take_command(
        self, interaction: Interaction, command: str, player_id: int | None, game_id: int | None, confirmed: int = 0
    ) -> None:
        """Carries out a referee's command, and replies.

        `command` is LOG, ENTRIES or the kind of a ruling. `player_id` and `game_id` help to pick the game. `confirmed`
        is the number of the round that the referee has agreed to replay, or 0 if they have not been asked.
        """
        check_user(interaction.raw, TO_REFEREE)
        if game_id is None and command in _NOT_FOR_MATCHES:
            games = await self._open_here(interaction.place, command)
        elif game_id is None:
            games = await self._meant(interaction, command, player_id)
        else:
            games = [await self._numbered(interaction, command, game_id, player_id)]
        if not games:
            await self._rule_before_its_time(interaction, command, player_id)
        elif len(games) > 1:
            await interaction.say(_which_match(games, command, player_id))
        elif command == ENTRIES:
            await self._give_entries(interaction, games[0])
        else:
            await self._check_impartial(games[0], interaction.user_id)
            if command == LOG:
                await self._give_log(interaction, games[0])
            else:
                await self._give_ruling(interaction, games[0], Kind(command), player_id, confirmed)

    async def adjust(
        self, interaction: Interaction, player_id: int, points: int, reason: str, game_id: int | None
    ) -> None:
        """Changes a player's score in their match, or in their appointment in this channel, and replies."""
        check_user(interaction.raw, TO_REFEREE)
        if not points:
            raise PlayerError(tr("`points` can't be 0. Give a negative number to take points away."))
        adjustment = Action(Kind.ADJUST, interaction.at, number=points, reason=one_line(reason))
        place = interaction.place
        if game_id is not None:
            game = await self._numbered(interaction, Kind.ADJUST, game_id, player_id)
        elif playing := self._games.live.match_in(place.channel_id, player_id):
            game = playing
        elif plans := await self._appointments.waiting_in(place, player_id):
            await self._adjust_appointment(interaction, plans[0], player_id, adjustment)
            return
        else:
            raise PlayerError(
                tr("That person has no match in play here. Use this in its thread, or give its `game` number.")
            )
        await self._check_impartial(game, interaction.user_id)
        await self._rule_and_reply(interaction, game, replace(adjustment, seat=game.record.seat_of(player_id)))

    async def _adjust_appointment(
        self, interaction: Interaction, plan: Plan, player_id: int, adjustment: Action
    ) -> None:
        if interaction.user_id in plan.user_ids:
            raise PlayerError(tr("You can't referee a match that you play in."))
        seat = [player.user_id for player in plan.players].index(player_id)
        adjustment, referee = replace(adjustment, seat=seat), interaction.player
        await self._appointments.adjust(plan.id, adjustment, referee, interaction.raw.id)
        with speaking(plan.language):
            name = plain(seat_name(plan.terms.rules, plan.players, seat))
            told = adjustments.announcement(adjustment, plain(referee.name), name)
            post = Post(lines(told, adjustments.small_print([adjustment], lambda _: name)))
        await interaction.say(post, public=True)

    async def suggestions(self, raw: discord.Interaction, typed: str, command: str) -> list[ListedGame]:
        """Lists the games to suggest while a referee types the option `game`. This channel's games come first."""
        if lacking(raw.permissions, TO_REFEREE) and not raw.permissions.administrator:
            return []
        place, since = Place(raw.guild_id or NO_SERVER, raw.channel_id or 0), time_of(raw.id) - _OFFERED_FOR
        formats = _formats_for(command)
        here = await self._db.read(queries.in_channel, place, None, MOST_OFFERED, formats)
        elsewhere = await self._db.read(queries.in_server, place.guild_id, since, _LOOKED_AT, formats)
        wanted, seen = typed.strip().casefold(), {place.channel_id}
        fitting = [each for each in dict.fromkeys([*here, *elsewhere]) if wanted in choice_name(each).casefold()]
        with suppress(UndeliveredError):
            seen |= await seen_by(raw.user, (each.channel_id for each in fitting), _FETCHES_A_KEYSTROKE)
        return [each for each in fitting if each.channel_id in seen][:MOST_OFFERED]

    async def _meant(self, interaction: Interaction, command: str, player_id: int | None) -> list[LiveGame]:
        """Returns the games that a referee may mean by a command with no game number, newest first.

        These are the channel's recent games that the command can apply to. If there are none, it returns just the
        channel's newest game, so that the refusal can name a reason.
        """
        place, now = interaction.place, interaction.at
        ruling = None if command == LOG else Action(Kind(command), now, seat=0)
        shared = [] if player_id else await self._shared_here(place, command)
        if shared and command == Kind.VOID:
            await self._check_no_match_waits(place, shared[0])
        listed = await self._db.read(queries.in_channel, place, player_id, MOST_OFFERED)
        live = (game for game in self._games.live.in_channel(place.channel_id) if game.format in MATCHES)
        ids = {game.id for game in live if not player_id or game.record.seat_of(player_id) is not None}
        ids |= {each.id for each in listed if now - (each.ended_at or now) <= DAY}
        ids |= {each.id for each in shared if not each.state.ending or now - _last_action(each) <= DAY}
        recent = await self._fetch(sorted(ids, reverse=True))
        fitting = [game for game in recent if not ruling or _allows(game, ruling)]
        newest = sorted([each.id for each in listed[:1]] + [each.id for each in shared])[-1:]
        return fitting[:MOST_OFFERED] or recent[:1] or await self._fetch(newest)

    async def _shared_here(self, place: Place, command: str) -> list[LiveGame]:
        """Returns the puzzles, races and hunts in this channel that a command could mean, newest first.

        These are the open ones in the command's formats, and the newest puzzle and race even if they have ended.
        """
        if not (formats := CHANNEL_GAMES.get(command)):
            return []
        ids = [await self._db.read(queries.newest_in, place, each) for each in (PUZZLE, RACE)]
        last = [await self._puzzle_or_race(game_id) for game_id in ids if game_id]
        live = (game for game in self._games.live.in_channel(place.channel_id) if game.format in formats)
        return sorted({*filter(None, last), *live}, key=lambda game: -game.id)

    async def _open_here(self, place: Place, command: str) -> list[LiveGame]:
        """Returns the unfinished games in this channel that `/referee close` or `/referee entries` could be about.

        `/referee entries` falls back on the newest finished puzzle or race. Raises PlayerError if there is none.
        """
        shared = await self._shared_here(place, command)
        if meant := [game for game in shared if not game.state.ending] or (shared[:1] if command == ENTRIES else []):
            return meant
        raise PlayerError(
            tr("There is no puzzle or race in this channel. Use this where it was posted.")
            if command == ENTRIES
            else tr("There is no open puzzle, race or hunt in this channel. Use this where it was posted.")
        )

    async def _check_no_match_waits(self, place: Place, shared: LiveGame) -> None:
        if await self._appointments.waiting_in(place, None):
            raise PlayerError(
                tr(
                    "A match is waiting here too. Give one of its players as `player`, "
                    "or for the other game give {number} as `game`.",
                    number=shared.id,
                )
            )

    async def _check_impartial(self, game: LiveGame, referee_id: int) -> None:
        if game.format is RACE and await self._races.has_entered(game.id, referee_id):
            raise PlayerError(tr("You can't referee a race that you have entered."))
        if game.record.seat_of(referee_id) is None:
            return
        if game.format in MATCHES:
            raise PlayerError(tr("You can't referee a match that you play in."))
        if game.format is HUNT:
            raise PlayerError(tr("You can't referee a hunt that you have called in."))
        raise PlayerError(tr("You can't referee a puzzle that you have entered."))

    async def _numbered(self, interaction: Interaction, command: str, game_id: int, player_id: int | None) -> LiveGame:
        game = await self._games.fetch(game_id) if 0 < game_id <= LARGEST_ID else None
        game = game and (await self._puzzle_or_race(game.id) or game)
        is_here = game and game.record.place.guild_id == interaction.place.guild_id
        if not game or not is_here or game.format not in _formats_for(command):
            raise _no_such_game()
        await _check_reach(interaction, game, to_read=command in (LOG, ENTRIES))
        if player_id and game.format not in MATCHES:
            raise PlayerError(tr("`player` applies only to a match."))
        if player_id and game.record.seat_of(player_id) is None:
            raise PlayerError(tr("That `player` is not in game {number}.", number=game_id))
        return game

    async def _puzzle_or_race(self, game_id: int) -> LiveGame | None:
        return await self._puzzles.numbered(game_id) or await self._races.numbered(game_id)

    async def _give_ruling(
        self, interaction: Interaction, game: LiveGame, kind: Kind, player_id: int | None, confirmed: int
    ) -> None:
        number = None
        if kind is Kind.REPLAY and isinstance(game.state, Match) and game.state.rounds:
            number = confirmed or game.state.round_to_replay
            if not confirmed and any(entry.action.kind is Kind.REPLAY for entry in game.record.log):
                await _tell(interaction, _confirm_replay(game, number))
                return
        winner = game.record.seat_of(player_id) if player_id and kind is Kind.AWARD else None
        await self._rule_and_reply(interaction, game, Action(kind, interaction.at, winner, number=number))

    async def _rule_and_reply(self, interaction: Interaction, game: LiveGame, ruling: Action) -> None:
        """Makes a ruling on a game, and replies.

        Raises PlayerError if the game's rules refuse it, or if a feature does, as a tournament whose results are final.
        """
        for feature in self._features:
            await feature.check_ruling(game)
        if _allows(game, ruling):
            if ruling.kind is Kind.REPLAY and game.state.ending:
                self._matches.check_seats(game.record.place, game.record.players)
            await self._db.write(people.remember_name, game.record.place.guild_id, interaction.player)
        # A ruling is shown on the game's board. That board can be the reply only to a command in the same channel.
        reply = interaction if interaction.place == game.record.place and not interaction.pressed else None
        # A race's results go on its own message, and may take longer than a response can wait.
        reply = None if game.format is RACE else reply
        request = Request([ruling], source_id=interaction.raw.id, reply=reply, referee_id=interaction.user_id)
        if refusal := (await self._games.act(game, request)).refusal:
            raise PlayerError(why_refused(refusal))
        if not reply:
            thread = f"<#{game.record.place.channel_id}>"
            await _tell(interaction, Post(tr("Done: see game {number} in {thread}", number=game.id, thread=thread)))

    async def _rule_before_its_time(self, interaction: Interaction, command: str, player_id: int | None) -> None:
        """Calls off the channel's only appointment if the command is a void, and otherwise raises PlayerError.

        It is used when a command has found no game, since the referee may mean a match that has not opened yet.
        """
        here = await self._appointments.waiting_in(interaction.place, player_id)
        if not here:
            raise PlayerError(
                tr("That person has no match here. Use this in its thread, or give its `game` number.")
                if player_id
                else tr("There is no match here. Use this in its thread, or give its `game` number.")
            )
        if command != Kind.VOID or len(here) > 1:
            soon = stamp(here[0].starts_at or 0)
            raise PlayerError(tr("That match starts {soon}. Until then, **Call off** cancels it.", soon=soon))
        await self._appointments.call_off(interaction, here[0].id)

    async def _give_log(self, interaction: Interaction, game: LiveGame) -> None:
        ids = {line.referee_id for line in game.record.lines if line.referee_id}
        referees = await self._db.read(people.names_of, game.record.place.guild_id, ids)
        if isinstance(game.state, Match):
            await interaction.say(log_page(game.record, game.state, referees))
        elif isinstance(game.state, Puzzle):
            await interaction.say(puzzle_log(game.record, game.state, referees))
        elif isinstance(game.state, Race):
            racers = await self._db.read(listed_in, game.id)
            run_ids = [each.run_id for each in racers if each.run_id and game.state.has_results]
            runs = await self._db.read_long(load_many, run_ids)
            await interaction.say(await asyncio.to_thread(race_log, game.record, game.state, racers, runs, referees))

    async def _give_entries(self, interaction: Interaction, game: LiveGame) -> None:
        if isinstance(game.state, Puzzle):
            await interaction.say(entries_of(game.record, game.state))
        elif isinstance(game.state, Race):
            await interaction.say(race_entries(game.record, game.state, await self._db.read(listed_in, game.id)))

    async def _fetch(self, ids: list[int]) -> list[LiveGame]:
        return [game for game_id in ids if (game := await self._games.fetch(game_id))]


def _formats_for(command: str) -> tuple[AnyFormat, ...]:
    return (*(() if command in _NOT_FOR_MATCHES else MATCHES), *CHANNEL_GAMES.get(command, ()))


def _last_action(game: LiveGame) -> int:
    return game.record.lines[-1].entry.action.at


def _allows(game: LiveGame, ruling: Action) -> bool:
    with suppress(RefusedError):
        game.state.apply(ruling)
        return True
    return False


def choice_name(game: ListedGame) -> str:
    if game.format in MATCHES:
        first, second = (name or tr("Someone") for name in game.names)
        who = tr("{first} against {second}", first=first, second=second)
        result = " : ".join(figure(score) for score in game.scores if score is not None)
    else:
        who, result = "", day_of(game.ended_at or 0, UTC).isoformat()
    standing = result if game.ended_at else tr("in play")
    return " · ".join(filter(None, [str(game.id), who, standing, match_name(game.format, game.house_rules)]))


def _which_match(games: Sequence[LiveGame], command: str, player_id: int | None) -> Post:
    buttons = [
        Button(tr("Game {number}", number=game.id), route("rule", command, game.id, player_id or 0)) for game in games
    ]
    listed = fitted([_line(game) for game in games], 1800, "…")
    text = lines(tr("Several games here could be meant. Choose one, or give its number as `game`."), listed)
    return Post(text, buttons=in_rows(buttons))


def _confirm_replay(game: LiveGame, number: int) -> Post:
    text = tr(
        "A round of game {game} has been taken back already. Take back **round {round}** now, and any after it?",
        game=game.id,
        round=number,
    )
    confirm = route("rule", Kind.REPLAY, game.id, 0, number)
    return Post(text, buttons=[[Button(tr("Replay round {round}", round=number), confirm, ButtonStyle.danger)]])


def _line(game: LiveGame) -> str:
    record, number = game.record, tr("Game {number}", number=game.id)
    standing = tr("ended {when}", when=stamp(_last_action(game))) if game.state.ending else tr("in play")
    if isinstance(game.state, Race):
        return f"- {number} · {race_name(game.state.rules)} · {standing}"
    if game.format not in MATCHES:
        name = puzzle_name(game.state.hosting) if game.format is PUZZLE else format_name(game.format)
        return f"- {number} · {name} · {standing}"
    first, second = (plain(seat_name(record.rules, record.players, seat)) for seat in (0, 1))
    scores = " : ".join(figure(result.score or 0) for result in game.state.results())
    return f"- {number} · {first} **{scores}** {second} · {standing}"


async def _tell(interaction: Interaction, post: Post) -> None:
    """Replies to the referee. If they pressed a button, the reply replaces the message that held the button."""
    await (interaction.update(post) if interaction.pressed else interaction.say(post))


def _no_such_game() -> PlayerError:
    return PlayerError(tr("This command applies to no game with that number in a channel that you can see."))


async def _check_reach(interaction: Interaction, game: LiveGame, *, to_read: bool) -> None:
    """Raises PlayerError if the caller can't see the game's channel, or lacks a referee's permissions there.

    `to_read` is set for a command that shows the game's log or entries. If the channel has been deleted, those are
    refused but rulings are allowed, since a ruling's reply reveals nothing about the game.
    """
    raw, channel_id = interaction.raw, game.record.place.channel_id
    is_seen = channel_id == interaction.place.channel_id or await seen_by(raw.user, [channel_id])
    if not is_seen and (to_read or not raw.guild or not await was_deleted(raw.guild, channel_id)):
        raise _no_such_game()
    if names := await lacking_in(interaction, channel_id, TO_REFEREE):
        raise PlayerError(tr("You need the {permissions} permission where that game was played.", permissions=names))
