"""Builds the bot's parts once, and hands them to each other."""

from __future__ import annotations

import sys
from random import Random, SystemRandom
from typing import TYPE_CHECKING, NoReturn

from triadbot.cli.main import run_command
from triadbot.play.budget import Budget
from triadbot.play.clock import Clock
from triadbot.play.coaching import Coach
from triadbot.play.games import Games
from triadbot.play.live import Index
from triadbot.play.lobby import Lobby
from triadbot.play.sweep import Sweep
from triadbot.play.tasks import Tasks
from triadbot.settings import Settings, load_settings
from triadbot.store.database import Database
from triadbot.ui.bot import TriadBot
from triadbot.ui.desk import Desk
from triadbot.ui.director import Director
from triadbot.ui.hearing import Hearing
from triadbot.ui.ids import host_time
from triadbot.ui.matchmaker import Matchmaker
from triadbot.ui.monitor import Monitor
from triadbot.ui.parts import Parts
from triadbot.ui.poster import DiscordPoster
from triadbot.ui.rooms import Rooms
from triadbot.ui.screens import Screens
from triadbot.ui.sender import Sender
from triadbot.ui.stage import DiscordStage
from triadbot.ui.typed import Typed
from triadbot.ui.whispers import Whispers

if TYPE_CHECKING:
    from discord.ext import commands

__all__ = ["create_bot", "main"]


def create_bot() -> commands.Bot:
    """The unstarted bot, set up from the environment. Each call gives an independent one."""
    return assemble(load_settings())


def assemble(settings: Settings, rng: Random | None = None) -> TriadBot:
    rng = rng or SystemRandom()
    bot = TriadBot(settings)
    db, clock, tasks = Database(settings.database), Clock(host_time, settings.timezone), Tasks()
    live, screens, budget = Index(), Screens(), Budget(bot.served.share)
    hearing = Hearing(bot, clock, tasks)
    sender = Sender(bot, clock, budget, tasks)
    whispers = Whispers(bot, clock, sender, screens)
    director = Director(db, clock, reads_messages=settings.message_content)
    rooms = Rooms(bot, db, live)
    games = Games(db, live, clock, DiscordStage(clock, director, screens, sender, whispers, hearing, rooms), tasks, rng)
    lobby = Lobby(db, games, clock, rng)
    desk = Desk(games, lobby, clock, screens, sender, whispers)
    poster = DiscordPoster(bot, db, clock, director, sender)
    bot.parts = Parts(
        db=db,
        clock=clock,
        tasks=tasks,
        games=games,
        lobby=lobby,
        sweep=Sweep(db, games, lobby, clock, tasks, budget, poster, hearing.is_ready),
        coach=Coach(db, clock),
        hearing=hearing,
        sender=sender,
        screens=screens,
        director=director,
        rooms=rooms,
        desk=desk,
        typed=Typed(bot, games, lobby, desk, screens, sender),
        matchmaker=Matchmaker(db, clock, lobby, sender, tasks),
        monitor=Monitor(db, games, hearing),
    )
    return bot


def main() -> NoReturn:
    sys.exit(run_command(sys.argv[1:], assemble))
