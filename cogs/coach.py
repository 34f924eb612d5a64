"""The coach: reviews, drills and a player's record. All of it is private."""

from __future__ import annotations

from dataclasses import replace

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.cards import Deck
from triadbot.game.coach import weak_kind
from triadbot.play.coaching import stories_of
from triadbot.store import careers, people
from triadbot.store import games as stored
from triadbot.store.records import NO_SERVER, Record
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.ids import time_of
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.drill import Drill, after_pick, drill_scene
from triadbot.ui.pages.review import review_scene
from triadbot.ui.pages.stats import stats_scene
from triadbot.ui.words import lines


class Coaching(Feature):
    @app_commands.command(description="Go over your last finished game")
    async def review(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        record, secret = await self.parts.coach.last_game(interaction.user_id)
        if not record:
            raise PlayerError(self._not_yet(secret) if secret else "You have no finished game yet. Try `/practice`.")
        post = await self._review(interaction, record, 1)
        note = f"-# {self._not_yet(secret)} This is your game before it." if secret else None
        await interaction.say(replace(post, text=lines(note, post.text)))

    @app_commands.command(description="Ten timed questions: which card completes the Hap?")
    @app_commands.describe(deck="Classic unless you choose")
    @app_commands.choices(deck=choices(Deck))
    async def drill(self, raw: discord.Interaction, deck: str = "classic") -> None:
        await self.start_drill(Interaction.of(raw), deck)

    @app_commands.command(description="Games, bests, ratings, and speed by kind of Hap")
    @app_commands.describe(player="Someone else in this server")
    async def stats(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        interaction, parts, person = Interaction.of(raw), self.parts, player or raw.user
        guild_id, own = interaction.place.guild_id, person.id == interaction.user_id
        if not own and guild_id == NO_SERVER:
            raise PlayerError("Someone else's record can be seen only in a server.")
        career = await parts.db.read_long(careers.career, person.id, guild_id, parts.clock.today(), everywhere=own)
        forms = await parts.coach.form(person.id, None if own else guild_id)
        await interaction.say(stats_scene(person.display_name, career, forms, own=own))

    @on_route("review")
    async def press_review(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(await self._review(interaction, await self.parts.db.read(stored.load, int(game_id)), 1))

    @on_route("page")
    async def turn_page(self, interaction: Interaction, game_id: str, page: str) -> None:
        await interaction.update(
            await self._review(interaction, await self.parts.db.read(stored.load, int(game_id)), int(page))
        )

    @on_route("drill")
    async def start_drill(self, interaction: Interaction, deck: str) -> None:
        self.parts.lobby.new_games.spend(interaction.user_id)
        weak = weak_kind(await self.parts.coach.form(interaction.user_id), Deck(deck))
        marks = await self.parts.db.read(people.is_colourblind, interaction.user_id)
        await interaction.say(drill_scene(Drill(Deck(deck), weak, self.parts.lobby.rng.getrandbits(32), marks)))

    @on_route("pick")
    async def pick(self, interaction: Interaction, number: str, *words: str) -> None:
        shown_at = time_of(interaction.pressed.id) if interaction.pressed else interaction.at
        await interaction.update(after_pick(Drill.read(words), int(number), interaction.at - shown_at))

    async def _review(self, interaction: Interaction, record: Record | None, page: int) -> Post:
        seat = record.seat_of(interaction.user_id) if record else None
        if not record or seat is None:
            raise PlayerError("You did not play in that game. `/review` shows your own last one.")
        if await self.parts.coach.is_secret(record):
            raise PlayerError(self._not_yet(record))
        if not (stories := stories_of(record, seat)):
            raise PlayerError("That game has no finished grid to review just now.")
        return review_scene(record, seat, stories, page, record.players[seat].colourblind)

    def _not_yet(self, daily: Record) -> str:
        return f"A Daily's review waits until nobody can play it. {self.parts.scenes.closing(daily.day or 0)}"


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Coaching(bot))
