"""From a referee's command to the game that it means, and the ruling on it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC

from discord import ButtonStyle

from triadbot.chat.calls import why_refused
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import lacking_in, seen_by, was_deleted
from triadbot.chat.permissions import TO_REFEREE
from triadbot.chat.post import Button, Post, in_rows, route
from triadbot.chat.words import figure, fitted, lines, match_name, plain, seat_name, stamp
from triadbot.errors import PlayerError
from triadbot.features.matches import queries
from triadbot.features.matches.opening import check_seats
from triadbot.features.matches.planning import Appointments
from triadbot.features.matches.queries import ListedGame
from triadbot.features.puzzles.entering import Puzzles
from triadbot.features.puzzles.presenter import puzzle_name
from triadbot.game.actions import DAY, Action, Kind, Refusal, RefusedError
from triadbot.game.days import day_of
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import Match
from triadbot.language import tr
from triadbot.play.display import Reply
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import Place, Player

MOST_OFFERED = 25
_OFFERED_FOR = 30 * DAY
_LOOKED_AT = 200
_LARGEST_ID = 2**63 - 1

LOG = "log"
_ALSO_FOR_PUZZLES = (LOG, Kind.VOID)


class Refereeing:
    def __init__(self, db: Database, games: Games, check_ruling: Callable[[LiveGame], Awaitable[None]]) -> None:
        """`check_ruling` raises PlayerError if another feature forbids a ruling on a game."""
        self._db, self._games = db, games
        self._check_ruling = check_ruling

    async def numbered(self, guild_id: int, game_id: int) -> LiveGame | None:
        """A game of this server that is not someone's own."""
        game = await self._games.fetch(game_id) if 0 < game_id <= _LARGEST_ID else None
        return game if game and game.record.place.guild_id == guild_id and not game.format.is_solo else None

    async def meant(
        self, place: Place, player_id: int | None, ruling: Action | None, now: int, puzzle: LiveGame | None = None
    ) -> list[LiveGame]:
        """The matches here that a ruling could apply to, newest first. If there is none, the newest match here.

        The channel's `puzzle` is taken as one of them.
        """
        listed = await self._db.read(queries.in_channel, place, player_id, MOST_OFFERED)
        live = (game for game in self._games.live.in_channel(place.channel_id) if game.format.is_match)
        ids = {game.id for game in live if not player_id or game.record.seat_of(player_id) is not None}
        ids |= {each.id for each in listed if now - (each.ended_at or now) <= DAY}
        if puzzle and (not puzzle.state.ending or now - puzzle.record.lines[-1].entry.action.at <= DAY):
            ids.add(puzzle.id)
        recent = await self._fetch(sorted(ids, reverse=True))
        fitting = [game for game in recent if not ruling or _allows(game, ruling)]
        newest = sorted([each.id for each in listed[:1]] + ([puzzle.id] if puzzle else []))[-1:]
        return fitting[:MOST_OFFERED] or recent[:1] or await self._fetch(newest)

    async def offered(self, place: Place, now: int, also: AnyFormat | None) -> list[ListedGame]:
        """For autocomplete: this channel's matches and games of `also`, and then the rest of the server's."""
        here = await self._db.read(queries.in_channel, place, None, MOST_OFFERED, also)
        elsewhere = await self._db.read(queries.in_server, place.guild_id, now - _OFFERED_FOR, _LOOKED_AT, also)
        return list(dict.fromkeys([*here, *elsewhere]))

    async def rule(
        self, game: LiveGame, ruling: Action, referee: Player, source_id: int, reply: Reply | None
    ) -> Refusal | None:
        await self._check_ruling(game)
        if _allows(game, ruling):
            if ruling.kind is Kind.REPLAY and game.state.ending:
                check_seats(self._games.live, game.record.place, game.record.players)
            await self._db.write(people.remember_name, game.record.place.guild_id, referee)
        request = Request([ruling], source_id=source_id, reply=reply, referee_id=referee.user_id)
        return (await self._games.act(game, request)).refusal

    async def referees(self, game: LiveGame) -> dict[int, str]:
        """The names of those who opened it or ruled on it, by id."""
        ids = {line.referee_id for line in game.record.lines if line.referee_id}
        return await self._db.read(people.names_of, game.record.place.guild_id, ids)

    async def _fetch(self, ids: list[int]) -> list[LiveGame]:
        return [game for game_id in ids if (game := await self._games.fetch(game_id))]


def check_impartial(game: LiveGame, referee_id: int) -> None:
    if game.record.seat_of(referee_id) is not None:
        raise PlayerError(
            tr("You can't referee a match that you play in.")
            if game.format.is_match
            else tr("You can't referee a puzzle that you have entered.")
        )


def _allows(game: LiveGame, ruling: Action) -> bool:
    with suppress(RefusedError):
        game.state.apply(ruling)
        return True
    return False


def choice_name(game: ListedGame) -> str:
    if game.format.is_match:
        first, second = (name or tr("Someone") for name in game.names)
        who = tr("{first} against {second}", first=first, second=second)
        result = " : ".join(figure(score) for score in game.scores if score is not None)
    else:
        who, result = "", day_of(game.ended_at or 0, UTC).isoformat()
    standing = result if game.ended_at else tr("in play")
    return " · ".join(filter(None, [str(game.id), who, standing, match_name(game.format, game.house)]))


def which_match(games: Sequence[LiveGame], command: str, player_id: int | None) -> Post:
    buttons = [
        Button(tr("Game {number}", number=game.id), route("rule", command, game.id, player_id or 0)) for game in games
    ]
    listed = fitted([_line(game) for game in games], 1800, "…")
    text = lines(tr("Several games here could be meant. Choose one, or give its number as `game`."), listed)
    return Post(text, buttons=in_rows(buttons))


def replay_again(game: LiveGame, number: int) -> Post:
    text = tr(
        "A round of game {game} has been taken back already. Take back **round {round}** now, and any after it?",
        game=game.id,
        round=number,
    )
    confirm = route("rule", Kind.REPLAY, game.id, 0, number)
    return Post(text, buttons=[[Button(tr("Replay round {round}", round=number), confirm, ButtonStyle.danger)]])


def _line(game: LiveGame) -> str:
    record, number = game.record, tr("Game {number}", number=game.id)
    standing = tr("ended {when}", when=stamp(record.lines[-1].entry.action.at)) if game.state.ending else tr("in play")
    if not game.format.is_match:
        return f"- {number} · {puzzle_name(game.state.hosting)} · {standing}"
    first, second = (plain(seat_name(record.rules, record.players, seat)) for seat in (0, 1))
    scores = " : ".join(figure(result.score or 0) for result in game.state.results())
    return f"- {number} · {first} **{scores}** {second} · {standing}"


@dataclass(frozen=True, slots=True)
class Rulings:
    """Finds the game that a referee's command means, makes the ruling, and replies."""

    refereeing: Refereeing
    puzzles: Puzzles
    appointments: Appointments

    async def puzzle_here(self, interaction: Interaction, command: str) -> LiveGame | None:
        place = interaction.place
        puzzle = await self.puzzles.newest_in(place) if command in _ALSO_FOR_PUZZLES else None
        waiting = await self.appointments.at(place, None) if puzzle and command == Kind.VOID else []
        if puzzle and any(plan.venue_id == place.channel_id for plan in waiting):
            raise PlayerError(
                tr(
                    "A match is waiting here too. Give one of its players as `player`, "
                    "or for the puzzle give {number} as `game`.",
                    number=puzzle.id,
                )
            )
        return puzzle

    async def numbered_game(
        self, interaction: Interaction, command: str, game_id: int, player_id: int | None
    ) -> LiveGame:
        game = await self.refereeing.numbered(interaction.place.guild_id, game_id)
        if game and not game.format.is_match:
            game = await self.puzzles.numbered(game.id) if command in _ALSO_FOR_PUZZLES else None
        if not game:
            raise no_such_game()
        await check_reach(interaction, game, to_read=command == LOG)
        if player_id and not game.format.is_match:
            raise PlayerError(tr("`player` does not apply to a puzzle."))
        if player_id and game.record.seat_of(player_id) is None:
            raise PlayerError(tr("That `player` is not in game {number}.", number=game_id))
        return game

    async def give_ruling(
        self, interaction: Interaction, game: LiveGame, kind: Kind, player_id: int | None, confirmed: int
    ) -> None:
        number = None
        if kind is Kind.REPLAY and isinstance(game.state, Match) and game.state.rounds:
            number = confirmed or game.state.round_to_replay
            if not confirmed and any(entry.action.kind is Kind.REPLAY for entry in game.record.log):
                await _tell(interaction, replay_again(game, number))
                return
        winner = game.record.seat_of(player_id) if player_id and kind is Kind.AWARD else None
        # A ruling is told where the match is. Only a command that was given there can have that as its response.
        reply = interaction if interaction.place == game.record.place and not interaction.pressed else None
        ruling = Action(kind, interaction.at, winner, number=number)
        if refusal := await self.refereeing.rule(game, ruling, interaction.player, interaction.raw.id, reply):
            raise PlayerError(why_refused(refusal))
        if not reply:
            thread = f"<#{game.record.place.channel_id}>"
            await _tell(interaction, Post(tr("Done: see game {number} in {thread}", number=game.id, thread=thread)))

    async def rule_before_its_time(self, interaction: Interaction, command: str, player_id: int | None) -> None:
        waiting = await self.appointments.at(interaction.place, player_id)
        here = [plan for plan in waiting if plan.venue_id == interaction.place.channel_id]
        if not here:
            raise PlayerError(
                tr("That person has no match here. Use this in its thread, or give its `game` number.")
                if player_id
                else tr("There is no match here. Use this in its thread, or give its `game` number.")
            )
        if command != Kind.VOID or len(here) > 1:
            soon = stamp(here[0].starts_at or 0)
            raise PlayerError(tr("That match starts {soon}. Until then, **Call off** cancels it.", soon=soon))
        await self.appointments.call_off(here[0], interaction.player)
        await interaction.acknowledge()


async def _tell(interaction: Interaction, post: Post) -> None:
    """In place of the question whose button was pressed, if there was one."""
    await (interaction.update(post) if interaction.pressed else interaction.say(post))


def no_such_game() -> PlayerError:
    return PlayerError(tr("This server has no match with that `game` number in a channel that you can see."))


async def check_reach(interaction: Interaction, game: LiveGame, *, to_read: bool) -> None:
    """A game in a channel that they can't see is refused as if there were none.

    One whose channel was deleted can still be ruled on, since a ruling's reply tells nothing of it.
    """
    raw, channel_id = interaction.raw, game.record.place.channel_id
    is_seen = channel_id == interaction.place.channel_id or await seen_by(raw.user, [channel_id])
    if not is_seen and (to_read or not raw.guild or not await was_deleted(raw.guild, channel_id)):
        raise no_such_game()
    if names := await lacking_in(interaction, channel_id, TO_REFEREE):
        raise PlayerError(tr("You need the {permissions} permission where that game was played.", permissions=names))
