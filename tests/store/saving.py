"""Games stored the way that the live layer stores them."""

from functools import partial

from sqlalchemy import select

from tests.game.tables import NOON, THREE_HAPS
from triadbot.app import STORAGE_HOOKS
from triadbot.features.daily import attempts
from triadbot.features.privacy import deletion
from triadbot.features.rankings import leaderboards
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.daily import closes
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE, RunRules
from triadbot.game.formats.terms import match_terms
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.records import Line, Place, Player, Record
from triadbot.store.tables import metadata

# As long as Discord's own ids, which do not fit in 32 bits.
SERVER, OTHER_SERVER, ANN, BO, CY = range(10**18, 10**18 + 5)
NAMES = {ANN: "Ann", BO: "Bo'); DROP TABLE games; -- 🍊", CY: "Cy"}


def player(user_id):
    return Player(user_id, NAMES[user_id])


async def begin(db, format_, rules, *user_ids, guild_id=SERVER, day=None, grids=()):
    start = Line(Entry(Action(Kind.START, NOON, 0, grids=grids)))
    record = Record(format_, rules, Place(guild_id, 7), [player(each) for each in user_ids], [start], day)
    attempt = day and partial(attempts.begin, day=day, player=record.players[0], guild_id=guild_id)
    return await db.write(games.create, record, attempt)


async def act(db, record, *actions, joining=()):
    before = after = record.replay()
    lines = []
    for action in actions:
        step = after.apply(action)
        after = step.state
        lines.append(Line(Entry(action, step.verdict), (10**18 + len(record.lines), len(lines))))
    record.players = await db.write(games.extend, record, lines, joining, before, after, STORAGE_HOOKS)
    record.lines += lines
    return record


async def run(db, user_id, millis, *, day=None, guild_id=SERVER):
    """Stores a solo run that was solved in `millis`, or that failed if `millis` is None."""
    format_ = PRACTICE if day is None else DAILY
    record = await begin(db, format_, RunRules(), user_id, guild_id=guild_id, day=day, grids=(THREE_HAPS,))
    haps = [Action(Kind.HAP, NOON, 0, (hap,)) for hap in THREE_HAPS.haps] if millis else []
    return await act(db, record, *haps, Action(Kind.GYUL, NOON + (millis or 1), 0))


async def beat(db, winner, loser):
    record = await begin(db, SHOW, match_terms(SHOW).rules, winner, loser)
    ready = [Action(Kind.READY, NOON, seat) for seat in (0, 1)]
    return await act(db, record, *ready, Action(Kind.DEAL, NOON, grids=(THREE_HAPS,)), Action(Kind.RESIGN, NOON, 1))


async def forget(db, user_id, oldest_open=1):
    await db.write(deletion.forget_person, user_id, closes(oldest_open) - 1, STORAGE_HOOKS)


def all_rows(db):
    return {
        table.name: db.execute(select(table).order_by(*table.primary_key)).all() for table in metadata.sorted_tables
    }


async def ranking(db, board):
    return [
        (each.rank, each.user_id, each.value, each.detail) for each in (await db.read(leaderboards.page, board)).places
    ]


_EMPTY_DATABASE = bytearray()


async def create_database(file):
    """Writes an empty database to `file`. The first call creates the tables, and later calls copy that database."""
    if _EMPTY_DATABASE:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_EMPTY_DATABASE)
    else:
        db = Database(str(file))
        await db.open()
        await db.close()
        _EMPTY_DATABASE.extend(file.read_bytes())
