"""Builds the parts that features share, and then the features."""

from __future__ import annotations

import sys
from random import Random, SystemRandom
from typing import NoReturn

from discord.ext import commands

from triadbot.chat.boards import Boards
from triadbot.chat.bot import TriadBot
from triadbot.chat.calls import CallTaker
from triadbot.chat.destinations import Destinations
from triadbot.chat.display import DeletedBoards, DiscordDisplay
from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.gateway import GatewayCheck
from triadbot.chat.ids import host_time
from triadbot.chat.monitor import Monitor
from triadbot.chat.sender import Sender
from triadbot.chat.typed import TypedCalls
from triadbot.cli.main import run_command
from triadbot.features.backups import BackupsFeature
from triadbot.features.check import CheckFeature
from triadbot.features.daily import DailyFeature
from triadbot.features.damaged_games import DamagedGamesFeature
from triadbot.features.decks import DecksFeature
from triadbot.features.hunts import HuntsFeature
from triadbot.features.matches import MatchesFeature
from triadbot.features.privacy import PrivacyFeature
from triadbot.features.puzzles import PuzzlesFeature
from triadbot.features.races import RacesFeature
from triadbot.features.rankings import RankingsFeature
from triadbot.features.referee import RefereeFeature
from triadbot.features.rooms import RoomsFeature
from triadbot.features.schedules import SchedulesFeature
from triadbot.features.solo import SoloFeature
from triadbot.features.tournaments import TournamentsFeature
from triadbot.language import tr_later
from triadbot.play.agenda import Agenda
from triadbot.play.display import News
from triadbot.play.games import Games
from triadbot.play.limits import export_allowance
from triadbot.play.live import Index, LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.routing import CallRouter
from triadbot.play.settings import Calendars, Languages, Looks
from triadbot.play.tasks import Clock, Tasks
from triadbot.settings import Settings, load_settings
from triadbot.store.database import Database

__all__ = ["create_bot", "main"]

# A feature comes after those that it is built on.
FEATURES: tuple[type[BotFeature], ...] = (
    DecksFeature,
    SoloFeature,
    SchedulesFeature,
    DailyFeature,
    HuntsFeature,
    PuzzlesFeature,
    MatchesFeature,
    RoomsFeature,
    TournamentsFeature,
    RacesFeature,
    RefereeFeature,
    RankingsFeature,
    CheckFeature,
    PrivacyFeature,
    BackupsFeature,
    DamagedGamesFeature,
)
STORAGE_HOOKS = tuple(feature.storage for feature in FEATURES)
# This names the commands of features, which the engine does not know.
TO_SPECTATORS = tr_later("That is someone else's game. Start your own with `/practice` or `/play`.")


def create_bot() -> commands.Bot:
    """The unstarted bot, set up from the environment. Each call gives an independent one."""
    return assemble(load_settings())


def assemble(settings: Settings, rng: Random | None = None) -> TriadBot:
    bot = TriadBot(settings)
    parts = bot.parts = _shared_parts(bot, rng or SystemRandom())
    for kind in FEATURES:
        add_feature(parts, kind(parts))
    if settings.metrics_address:
        bot.monitor = Monitor(parts.db, parts.games, parts.gateway, bot.limiter, settings.metrics_address)
    return bot


def add_feature(parts: Parts, feature: BotFeature) -> None:
    parts.features.append(feature)
    parts.boards.presenters |= feature.presenters()
    for kind, handler in feature.agenda_handlers().items():
        parts.agenda.handle(kind, handler)
    for listener, formats in feature.ending_listeners().items():
        parts.games.endings.listen(listener, formats)


def _shared_parts(bot: TriadBot, rng: Random) -> Parts:
    settings = bot.settings
    features: list[BotFeature] = []

    async def before_board(game: LiveGame, news: News) -> list[str]:
        return [note for feature in features for note in await feature.before_board(game, news)]

    db, clock, tasks = Database(settings.database, settings.backup_folder), Clock(host_time, settings.timezone), Tasks()
    languages = Languages(db, clock, tasks, bot.locale_of, shared=settings.shard_ids is not None)
    gateway, sender = GatewayCheck(bot, clock, tasks), Sender(bot, clock, tasks)
    boards = Boards(bot, db, clock, languages, sender, gateway)
    display = DiscordDisplay(db, clock, boards, gateway, lambda: bot.settings.message_content, before_board)
    games = Games(db, Index(), clock, display, tasks, rng, STORAGE_HOOKS)
    agenda, router = Agenda(db, clock, tasks), CallRouter(games, TO_SPECTATORS)
    calls = CallTaker(games, clock, boards, sender)

    agenda.unavailable = lambda: [guild.id for guild in bot.guilds if guild.unavailable]
    games.endings.listen(router.note_ending)
    gateway.channels.has_a_game = games.live.any_in_channel
    gateway.channels.on_delete.append(DeletedBoards(games, boards, clock).hear)
    return Parts(
        client=bot,
        db=db,
        clock=clock,
        tasks=tasks,
        languages=languages,
        calendars=Calendars(db, clock),
        looks=Looks(db, games),
        exports=export_allowance(clock),
        agenda=agenda,
        games=games,
        lobby=Lobby(db, games, clock, languages, rng),
        router=router,
        limiter=bot.limiter,
        gateway=gateway,
        sender=sender,
        destinations=Destinations(bot, sender),
        boards=boards,
        calls=calls,
        typed=TypedCalls(bot, games, languages, router, calls, boards, sender),
        storage_hooks=STORAGE_HOOKS,
        features=features,
    )


def main() -> NoReturn:
    sys.exit(run_command(sys.argv[1:], assemble))
