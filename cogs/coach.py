"""`/review`, `/drill` and `/stats`. Only the person who asks sees the replies."""

from __future__ import annotations

from dataclasses import dataclass, replace

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.ids import time_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import may_watch
from triadbot.chat.post import Post
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.coach.coaching import Coach
from triadbot.features.coach.drill import Drill, after_pick, drill_page
from triadbot.features.coach.review_page import review_page
from triadbot.features.coach.stats_page import head_to_head, stats_page
from triadbot.features.daily.presenter import review_waits
from triadbot.features.daily.runs import todays_number
from triadbot.features.decks import DecksFeature, deck_option
from triadbot.features.decks.decks import Decks
from triadbot.features.tournaments import TournamentsFeature
from triadbot.game.cards import USUAL_CARDS, DeckChoice
from triadbot.game.coach import HapKind, weak_kind
from triadbot.game.formats.registry import MATCHES
from triadbot.language import tr
from triadbot.play.lobby import Lobby
from triadbot.play.settings import Calendars, Looks


@dataclass(eq=False)
class CoachCommands(commands.Cog):
    decks: Decks
    calendars: Calendars
    looks: Looks
    lobby: Lobby
    coach: Coach
    tournaments: TournamentsFeature

    @any_chat
    @app_commands.command(description="See what you missed in your last game, with a tip")
    @app_commands.describe(game="Another game of yours, or any public match here, by the number in its result")
    async def review(self, raw: discord.Interaction, game: app_commands.Range[int, 1] | None = None) -> None:
        interaction = Interaction.of(raw)
        if game:
            await interaction.say(await self._review(interaction, game, 1))
            return
        record, secret = await self.coach.last_game(interaction.user_id)
        held_back = _why_held_back(secret.day) if secret else None
        if not record:
            raise PlayerError(held_back or tr("You have no finished game yet. Try `/practice`."))
        post = await self._review(interaction, record.id, 1)
        note = held_back and f"-# {held_back} {tr('This is your game before it.')}"
        await interaction.say(replace(post, text=lines(note, post.text)))

    @any_chat
    @app_commands.command(description="Ten timed questions: which card completes the Hap?")
    @deck_option
    async def drill(self, raw: discord.Interaction, deck: str | None = None) -> None:
        interaction = Interaction.of(raw)
        await self._start_drill(interaction, await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS)

    @any_chat
    @app_commands.command(description="Games, bests, ratings, and speed by kind of Hap")
    @app_commands.describe(player="Someone else, with your head-to-head against them")
    async def stats(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        interaction, coach, person = Interaction.of(raw), self.coach, player or raw.user
        guild_id, own = interaction.place.guild_id, person.id == interaction.user_id
        meetings = None if own else await coach.head_to_head(interaction.user_id, person.id)
        if meetings is not None and not guild_id:
            rest = tr("-# The rest of someone else's record can be seen only in a server that I am in.")
            await interaction.say(lines(head_to_head(person.display_name, meetings), rest))
            return
        today = await todays_number(self.calendars, person.id, guild_id, interaction.at)
        career = await coach.career(person.id, guild_id, today, everywhere=own)
        if not own:
            career = replace(career, titles=await self.tournaments.titles_visible_to(raw, person.id))
        forms = await coach.form(person.id, None if own else guild_id)
        await interaction.say(stats_page(person.display_name, career, forms, meetings))

    @on_route("review")
    async def press_review(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(await self._review(interaction, int(game_id), 1))

    @on_route("page")
    async def turn_page(self, interaction: Interaction, game_id: str, page: str) -> None:
        await interaction.update(await self._review(interaction, int(game_id), int(page)))

    @on_route("drill")
    async def press_drill(self, interaction: Interaction, deck: str, differing: str = "") -> None:
        await self._start_drill(interaction, await self.decks.on_button(deck), differing)

    async def _start_drill(self, interaction: Interaction, choice: DeckChoice, differing: str = "") -> None:
        """Starts a drill that favours one kind of Hap.

        `differing` lists, with commas, the features in which that kind's cards differ. If it is empty, the drill
        favours the kind that the person is weakest at.
        """
        coach, lobby = self.coach, self.lobby
        lobby.new_games.spend(interaction.user_id)
        weak = HapKind(choice.deck, tuple(differing.split(","))) if differing else None
        weak = weak or weak_kind(await coach.form(interaction.user_id), choice.deck)
        await self.decks.keep(choice.own)
        look = await self.looks.wanted_by(interaction.user_id, await self.decks.design_of(choice.own))
        await interaction.say(drill_page(Drill(choice, weak, lobby.rng.getrandbits(32), look)))

    @on_route("pick")
    async def pick(self, interaction: Interaction, number: str, *words: str) -> None:
        shown_at = time_of(interaction.pressed.id) if interaction.pressed else interaction.at
        choice = await self.decks.on_button(words[0])
        drill = Drill.read(words, choice, await self.decks.design_of(choice.own))
        await interaction.update(after_pick(drill, int(number), interaction.at - shown_at))

    async def _review(self, interaction: Interaction, game_id: int, page: int) -> Post:
        coach = self.coach
        record = await coach.game(game_id, interaction.user_id)
        played = record and record.seat_of(interaction.user_id) is not None
        if not record or not (played or (record.format in MATCHES and await may_watch(interaction, record.place))):
            raise PlayerError(
                tr("You did not play in that game, and it is no public match here. `/review` shows your own last one.")
            )
        if await coach.is_secret(record):
            raise PlayerError(_why_held_back(record.day))
        if not (review := await coach.review(record, interaction.user_id)):
            raise PlayerError(tr("That game has no finished grid to review just now."))
        return review_page(review, page)


def _why_held_back(day: int | None) -> str:
    return review_waits(day) if day else tr("Your race can be reviewed once it has closed.")


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    coach, tournaments = Coach(parts.db, parts.clock), parts.feature(TournamentsFeature)
    await bot.add_cogs(
        CoachCommands(parts.feature(DecksFeature).decks, parts.calendars, parts.looks, parts.lobby, coach, tournaments)
    )
