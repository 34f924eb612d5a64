"""Builds the bot's parts once, and hands them to each other."""

from __future__ import annotations

import sys
from random import Random, SystemRandom
from typing import TYPE_CHECKING, NoReturn

from triadbot.cli.main import run_command
from triadbot.game.formats.puzzle import PUZZLE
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
from triadbot.play.live import Index
from triadbot.play.lobby import Lobby
from triadbot.play.marks import Marks
from triadbot.play.matches import Matches
from triadbot.play.memberships import Memberships
from triadbot.play.mydata import MyData
from triadbot.play.puzzles import Puzzles
from triadbot.play.refereeing import Refereeing
from triadbot.play.reminders import Reminders
from triadbot.play.rerating import finish_rerating
from triadbot.play.routing import CallRouter
from triadbot.play.schedules import Schedules
from triadbot.play.server_records import ServerRecords
from triadbot.play.server_settings import ServerSettings
from triadbot.play.tasks import Tasks
from triadbot.play.tidying import Tidying
from triadbot.settings import Settings, load_settings
from triadbot.store.database import Database
from triadbot.store.scoreboards import CHAMPION
from triadbot.ui.bot import TriadBot
from triadbot.ui.ids import host_time
from triadbot.ui.inbound.calls import CallTaker
from triadbot.ui.inbound.deletions import DeletedBoards
from triadbot.ui.inbound.edits import Edits
from triadbot.ui.inbound.gateway import GatewayCheck
from triadbot.ui.inbound.keypad import Keypad
from triadbot.ui.inbound.matchmaker import Matchmaker
from triadbot.ui.inbound.typed import TypedCalls
from triadbot.ui.outbound.board_sender import BoardSender
from triadbot.ui.outbound.boards import Boards
from triadbot.ui.outbound.champions import Champions
from triadbot.ui.outbound.daily_results import DailyResults
from triadbot.ui.outbound.destinations import Destinations
from triadbot.ui.outbound.display import DiscordDisplay
from triadbot.ui.outbound.match_posts import MatchPosts
from triadbot.ui.outbound.private import PrivateReplies
from triadbot.ui.outbound.reminders import DiscordMessenger
from triadbot.ui.outbound.rooms import RoomLocks
from triadbot.ui.outbound.scheduled import DiscordPoster
from triadbot.ui.outbound.scoreboards import Scoreboards
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.parts import Parts
from triadbot.ui.tournament_parts import TournamentParts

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
    live, boards = Index(), Boards()
    languages = Languages(db, clock, tasks, bot.locale_of, shared=settings.shard_ids is not None)
    gateway = GatewayCheck(bot, clock, tasks)
    sender = Sender(bot, clock, tasks)
    private = PrivateReplies(bot, clock, languages, sender, boards)
    rooms = RoomLocks(bot, db, live, languages)
    board_sender = BoardSender(bot, clock, sender, private, gateway.channels)
    display = DiscordDisplay(db, clock, boards, board_sender, gateway, rooms, lambda: bot.settings.message_content)
    games = Games(db, live, clock, display, tasks, rng)
    games.endings.listen(display.unlock_rooms)
    gateway.channels.has_a_game = live.any_in_channel
    gateway.channels.on_delete.append(DeletedBoards(games, boards, clock).hear)
    calendars = Calendars(db, clock)
    lobby = Lobby(db, games, clock, languages, rng)
    router = CallRouter(games, lobby)
    agenda = Agenda(db, clock, tasks)
    finish_rerating(db, clock, games, agenda)
    destinations = Destinations(bot, sender)
    daily_results = DailyResults(calendars, agenda, languages, sender, destinations)
    games.endings.listen(daily_results.hear)
    agenda.handle(CHAMPION, Champions(db, languages, destinations).move_role)
    calls = CallTaker(games, clock, boards, sender, private)
    poster = DiscordPoster(destinations, Scoreboards(calendars, agenda, languages, sender, destinations))
    typed = TypedCalls(bot, games, lobby, languages, router, calls, boards, sender)
    match_posts = MatchPosts(bot, db, clock, sender)
    matches = Matches(db, clock, games, match_posts, languages, rng)
    appointments = Appointments(db, clock, agenda, matches, match_posts)
    challenges = Challenges(db, agenda, matches, appointments, match_posts)
    exports = ExportLimit(clock)
    refereeing = Refereeing(db, games)
    tournaments = TournamentParts(bot, db, clock, agenda, games, matches, languages, sender)
    refereeing.checks.append(tournaments.check_ruling)
    bot.parts = Parts(
        db=db,
        clock=clock,
        tasks=tasks,
        languages=languages,
        marks=Marks(db, games),
        games=games,
        lobby=lobby,
        router=router,
        agenda=agenda,
        calendars=calendars,
        schedules=Schedules(calendars, agenda, games, lobby, languages, poster),
        tidying=Tidying(db, clock, agenda),
        reminders=Reminders(calendars, agenda, DiscordMessenger(bot, languages, sender)),
        checks=Checks(db, clock, agenda, games),
        server_settings=ServerSettings(db, clock, agenda),
        exports=exports,
        mydata=MyData(db, clock, agenda, games, languages, exports),
        records=ServerRecords(db, clock, exports),
        coach=Coach(db, clock),
        memberships=Memberships(db, clock),
        gateway=gateway,
        sender=sender,
        boards=boards,
        destinations=destinations,
        daily_results=daily_results,
        rooms=rooms,
        calls=calls,
        keypad=Keypad(games, calls, boards),
        typed=typed,
        edits=Edits(games, clock, typed.spoilers),
        matches=matches,
        challenges=challenges,
        appointments=appointments,
        house_rules=HouseRules(db),
        refereeing=refereeing,
        puzzles=Puzzles(PUZZLE, db, clock, games, lobby),
        tournaments=tournaments,
        matchmaker=Matchmaker(lobby, matches, challenges, appointments, sender, languages, bot.limiter.check_not_busy),
    )
    if settings.metrics_address:
        # Its web server and Prometheus take 3 MB.
        from triadbot.ui.monitor import Monitor

        bot.monitor = Monitor(db, games, gateway, bot.limiter, settings.metrics_address)
    return bot


def main() -> NoReturn:
    sys.exit(run_command(sys.argv[1:], assemble))
