"""`/referee export`: a server's finished games as a spreadsheet."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_referee, from_a_referee
from triadbot.chat.lookups import seen_by
from triadbot.chat.post import Attachment, Post
from triadbot.chat.words import lines, stamp
from triadbot.features.referee import RefereeFeature
from triadbot.features.referee.export import ServerRecords
from triadbot.language import tr, tr_count

LARGEST_FILE = 10 * 1024 * 1024
"""What Discord takes in any server."""


@dataclass(eq=False)
class RecordCommands(commands.Cog):
    records: ServerRecords

    @app_commands.command(description="This server's finished games, as a spreadsheet")
    @app_commands.describe(days="How many days back: 30 unless you choose")
    async def export(self, raw: discord.Interaction, days: app_commands.Range[int, 1, 3650] = 30) -> None:
        interaction = from_a_referee(raw)
        room = min(LARGEST_FILE, raw.filesize_limit)
        export = await self.records.export(
            interaction.place.guild_id, interaction.user_id, days, room, partial(seen_by, raw.user)
        )
        held = tr_count(
            "`games.csv` holds {count} finished game of this server, since {since}.",
            "`games.csv` holds {count} finished games of this server, since {since}.",
            export.games,
            since=stamp(export.since, "f"),
        )
        cut = tr("⚠️ It was cut to fit Discord's limit on a file's size, so older games are left out.")
        note = tr("-# A Daily is listed once it has closed everywhere, and a puzzle once it has ended.")
        # This is said whether or not a game was left out, since that too would tell of a hidden channel.
        only_seen = tr(
            "-# It lists only channels and threads that you can see. Only an administrator gets deleted ones."
        )
        text = lines(held, cut if export.is_cut else None, note, None if raw.permissions.administrator else only_seen)
        await interaction.say(Post(text, attachments=[Attachment("games.csv", export.data)]))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_referee(bot, RecordCommands(parts.feature(RefereeFeature).records))
