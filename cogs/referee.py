"""Handles a referee's commands on a game that they are not playing in, and the export of a server's games."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_referee, from_a_referee, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import seen_by
from triadbot.chat.post import Attachment, Post
from triadbot.chat.words import lines, stamp
from triadbot.features.matches.adjustments import LONGEST_REASON, MOST_POINTS
from triadbot.features.referee import RefereeFeature
from triadbot.features.referee.export import ServerRecords, Sheet
from triadbot.features.referee.rulings import ENTRIES, LOG, Refereeing, choice_name
from triadbot.game.actions import Kind
from triadbot.language import tr, tr_count

_which_match = app_commands.describe(
    player="One of its players, if several matches share this channel", game="The number that its result shows"
)

# Discord takes a file of this size in any server.
LARGEST_FILE = 10 * 1024 * 1024


async def _game_choices(raw: discord.Interaction[TriadBot], typed: str) -> list[app_commands.Choice[int]]:
    command = raw.command.name if raw.command else ""
    shown = await raw.client.parts.feature(RefereeFeature).refereeing.suggestions(raw, str(typed), command)
    return [app_commands.Choice(name=choice_name(each)[:100], value=each.id) for each in shown]


_games = app_commands.autocomplete(game=_game_choices)
_which_game = app_commands.describe(game="Its number, if it is in another channel or this one has several")


@dataclass(eq=False)
class RefereeCommands(commands.Cog):
    refereeing: Refereeing

    @app_commands.command(description="Stop a match's clocks")
    @_which_match
    @_games
    async def pause(
        self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None
    ) -> None:
        await self.refereeing.take_command(Interaction.of(raw), Kind.PAUSE, player.id if player else None, game)

    @app_commands.command(description="Go on with a match, with a fresh clock")
    @_which_match
    @_games
    async def resume(
        self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None
    ) -> None:
        await self.refereeing.take_command(Interaction.of(raw), Kind.RESUME, player.id if player else None, game)

    @app_commands.command(
        description="Declare a match's winner, in play or up to a day after its end. Ratings don't change"
    )
    @app_commands.describe(player="The winner", game="The number that its result shows")
    @_games
    async def award(self, raw: discord.Interaction, player: discord.User, game: int | None = None) -> None:
        await self.refereeing.take_command(Interaction.of(raw), Kind.AWARD, player.id, game)

    @app_commands.command(description="Give or take points, before or during a match. It is then unrated")
    @app_commands.describe(
        player="Whose score changes",
        points="Negative to take points away. In a Death Match, a point is a round won",
        reason="Everyone who can see the match reads this",
        game="The match's number, if it is in another channel",
    )
    @_games
    async def adjust(
        self,
        raw: discord.Interaction,
        player: discord.User,
        points: app_commands.Range[int, -MOST_POINTS, MOST_POINTS],
        reason: app_commands.Range[str, 1, LONGEST_REASON] = "",
        game: int | None = None,
    ) -> None:
        await self.refereeing.adjust(Interaction.of(raw), player.id, points, reason, game)

    @app_commands.command(description="Take back the last finished round, and deal it anew")
    @_which_match
    @_games
    async def replay(
        self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None
    ) -> None:
        await self.refereeing.take_command(Interaction.of(raw), Kind.REPLAY, player.id if player else None, game)

    @app_commands.command(description="Cancel a game, so that its result counts for nothing, as if it was never played")
    @_which_match
    @_games
    async def void(self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None) -> None:
        await self.refereeing.take_command(Interaction.of(raw), Kind.VOID, player.id if player else None, game)

    @app_commands.command(description="The grids and timed calls of a match or a race, or a puzzle's answers")
    @_which_match
    @_games
    async def log(self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None) -> None:
        await self.refereeing.take_command(Interaction.of(raw), LOG, player.id if player else None, game)

    @app_commands.command(description="Who has entered this channel's puzzle or race, and when")
    @_which_game
    @_games
    async def entries(self, raw: discord.Interaction, game: int | None = None) -> None:
        await self.refereeing.take_command(Interaction.of(raw), ENTRIES, None, game)

    @app_commands.command(description="End this channel's puzzle, race or hunt now, and show its results")
    @_which_game
    @_games
    async def close(self, raw: discord.Interaction, game: int | None = None) -> None:
        await self.refereeing.take_command(Interaction.of(raw), Kind.CLOSE, None, game)

    @on_route("rule")
    async def choose(
        self, interaction: Interaction, command: str, game_id: str, player_id: str, round_: str = "0"
    ) -> None:
        await self.refereeing.take_command(interaction, command, int(player_id) or None, int(game_id), int(round_))


@dataclass(eq=False)
class RecordCommands(commands.Cog):
    records: ServerRecords

    @app_commands.command(description="This server's finished games, as a spreadsheet")
    @app_commands.describe(days="How many days back: 30 unless you choose")
    async def export(self, raw: discord.Interaction, days: app_commands.Range[int, 1, 3650] = 30) -> None:
        interaction = from_a_referee(raw)
        room = min(LARGEST_FILE, raw.filesize_limit)
        seen_among, number = partial(seen_by, raw.user), 0
        async for sheet in self.records.export(interaction.place.guild_id, interaction.user_id, days, room, seen_among):
            number += 1
            name = "games.csv" if number == 1 else f"games-{number}.csv"
            text = _about(sheet, name, is_administrator=raw.permissions.administrator)
            await interaction.say(Post(text, attachments=[Attachment(name, sheet.data)]))


def _about(sheet: Sheet, name: str, *, is_administrator: bool) -> str:
    held = tr_count(
        "`{file}` holds {count} finished game of this server, since {since}.",
        "`{file}` holds {count} finished games of this server, since {since}.",
        sheet.games,
        file=name,
        since=stamp(sheet.since, "f"),
    )
    if not sheet.is_last:
        return lines(held, tr("Older games follow in another file, since Discord limits a file's size."))
    note = tr("-# A Daily is listed once it has closed everywhere, and a puzzle or a race once it has ended.")
    # This note is always shown. If it came only when a game was left out, it would reveal a hidden channel.
    only_seen = tr("-# It lists only channels and threads that you can see. Only an administrator gets deleted ones.")
    return lines(held, note, None if is_administrator else only_seen)


async def setup(bot: TriadBot) -> None:
    referee = bot.parts.feature(RefereeFeature)
    add_to_referee(bot, RefereeCommands(referee.refereeing))
    add_to_referee(bot, RecordCommands(referee.records))
