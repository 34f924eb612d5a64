"""The bot's parts. `triadbot.app` builds them once, and every cog is handed the same ones."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.play.agenda import Agenda
from triadbot.play.appointments import Appointments
from triadbot.play.calendars import Calendars
from triadbot.play.challenges import Challenges
from triadbot.play.checks import Checks
from triadbot.play.clock import Clock
from triadbot.play.coaching import Coach
from triadbot.play.games import Games
from triadbot.play.house_rules import HouseRules
from triadbot.play.languages import Languages
from triadbot.play.limits import ExportLimit
from triadbot.play.lobby import Lobby
from triadbot.play.marks import Marks
from triadbot.play.matches import Matches
from triadbot.play.memberships import Memberships
from triadbot.play.mydata import MyData
from triadbot.play.puzzles import Puzzles
from triadbot.play.refereeing import Refereeing
from triadbot.play.reminders import Reminders
from triadbot.play.routing import CallRouter
from triadbot.play.schedules import Schedules
from triadbot.play.server_records import ServerRecords
from triadbot.play.server_settings import ServerSettings
from triadbot.play.tasks import Tasks
from triadbot.play.tidying import Tidying
from triadbot.store.database import Database
from triadbot.ui.inbound.calls import CallTaker
from triadbot.ui.inbound.edits import Edits
from triadbot.ui.inbound.gateway import GatewayCheck
from triadbot.ui.inbound.keypad import Keypad
from triadbot.ui.inbound.matchmaker import Matchmaker
from triadbot.ui.inbound.typed import TypedCalls
from triadbot.ui.outbound.boards import Boards
from triadbot.ui.outbound.daily_results import DailyResults
from triadbot.ui.outbound.destinations import Destinations
from triadbot.ui.outbound.rooms import RoomLocks
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.tournament_parts import TournamentParts


@dataclass(frozen=True, slots=True)
class Parts:
    db: Database
    clock: Clock
    tasks: Tasks
    languages: Languages
    marks: Marks
    games: Games
    lobby: Lobby
    router: CallRouter
    agenda: Agenda
    calendars: Calendars
    schedules: Schedules
    tidying: Tidying
    reminders: Reminders
    checks: Checks
    server_settings: ServerSettings
    exports: ExportLimit
    mydata: MyData
    records: ServerRecords
    coach: Coach
    memberships: Memberships
    gateway: GatewayCheck
    sender: Sender
    boards: Boards
    destinations: Destinations
    daily_results: DailyResults
    rooms: RoomLocks
    calls: CallTaker
    keypad: Keypad
    typed: TypedCalls
    edits: Edits
    matches: Matches
    challenges: Challenges
    appointments: Appointments
    house_rules: HouseRules
    refereeing: Refereeing
    puzzles: Puzzles
    tournaments: TournamentParts
    matchmaker: Matchmaker
