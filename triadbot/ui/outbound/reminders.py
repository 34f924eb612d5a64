"""The DM that says that the Daily is still unplayed."""

from __future__ import annotations

from dataclasses import dataclass

import discord

from triadbot.language import speaking, tr, tr_as, tr_count
from triadbot.play.languages import Languages
from triadbot.play.reminders import Unplayed
from triadbot.store.reminders import Reminder
from triadbot.ui.formats.daily import play_button
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.words import lines, stamp


@dataclass(frozen=True, slots=True)
class DiscordMessenger:
    client: discord.Client
    languages: Languages
    sender: Sender

    async def open_dm(self, user_id: int) -> int:
        with reaching_discord():
            return (await self.client.create_dm(discord.Object(user_id))).id

    async def remind(self, reminder: Reminder, unplayed: Unplayed) -> None:
        with speaking(self.languages.of_person(reminder.user_id, reminder.language)):
            await self.sender.send(reminder.channel_id, _reminder(unplayed), f"reminder {unplayed.day}")


def _reminder(unplayed: Unplayed) -> Post:
    days = unplayed.streak.length
    text = lines(
        tr(
            "**Daily #{number}** is waiting for you. It closes {when}.",
            number=unplayed.day,
            when=stamp(unplayed.closes),
        ),
        tr_count("🔥 Your streak is {count} day.", "🔥 Your streak is {count} days.", days) if days else None,
        tr("-# Unless you play today, this is your last reminder.") if unplayed.is_last else None,
        tr("-# To be on a server's scoreboard, use `/daily` there, before or after you play."),
    )
    return Post(text, buttons=[[play_button(unplayed.day), Button(tr_as("button", "Stop"), route("noremind"))]])
