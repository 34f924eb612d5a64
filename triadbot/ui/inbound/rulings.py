"""From a referee's command to the game that it means, and the ruling on it."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.errors import PlayerError
from triadbot.features.matches.planning import Appointments
from triadbot.features.puzzles.entering import Puzzles
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.match import Match
from triadbot.language import tr
from triadbot.play.live import LiveGame
from triadbot.play.refereeing import Refereeing
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.inbound.refusals import why_refused
from triadbot.ui.lookups import lacking_in, seen_by, was_deleted
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.rulings import replay_again
from triadbot.ui.permissions import TO_REFEREE
from triadbot.ui.words import stamp

LOG = "log"
_ALSO_FOR_PUZZLES = (LOG, Kind.VOID)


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
