"""The bot's parts. `triadbot.app` builds them once, and every cog is handed the same ones."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.play.clock import Clock
from triadbot.play.coaching import Coach
from triadbot.play.games import Games
from triadbot.play.lobby import Lobby
from triadbot.play.sweep import Sweep
from triadbot.play.tasks import Tasks
from triadbot.store.database import Database
from triadbot.ui.desk import Desk
from triadbot.ui.director import Director
from triadbot.ui.hearing import Hearing
from triadbot.ui.matchmaker import Matchmaker
from triadbot.ui.monitor import Monitor
from triadbot.ui.rooms import Rooms
from triadbot.ui.screens import Screens
from triadbot.ui.sender import Sender
from triadbot.ui.typed import Typed


@dataclass(frozen=True, slots=True)
class Parts:
    db: Database
    clock: Clock
    tasks: Tasks
    games: Games
    lobby: Lobby
    sweep: Sweep
    coach: Coach
    hearing: Hearing
    sender: Sender
    screens: Screens
    director: Director
    rooms: Rooms
    desk: Desk
    typed: Typed
    matchmaker: Matchmaker
    monitor: Monitor
