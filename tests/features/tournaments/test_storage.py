import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import insert

from tests.game.tournaments.fields import started
from tests.store.saving import forget
from tests.store.test_versions import VERSIONS
from triadbot.app import STORAGE_HOOKS
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.queries import NoLongerPairedError
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import match_terms
from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.standings import champion, standings
from triadbot.game.tournaments.state import Entrant, PairingResult, Status, System, Tournament
from triadbot.store import agenda
from triadbot.store import games as store_games
from triadbot.store.database import Database
from triadbot.store.engines import ConflictError
from triadbot.store.records import Place, Player, Shards
from triadbot.store.tables import games

ANN, BO = 2**60, 2**60 + 1


async def save(db, before, state, joining=None):
    await db.write(queries.save, before, replace(before, state=rounds.advance(state, 5)), 5, joining)
    return await db.read(records.load, before.id)


def open_match(db, record):
    game = {"format": "show", "deck": "classic", "numbers": "{}", "guild_id": 1, "channel_id": 2, "started_at": 0}
    game_id = db.scalar(insert(games).values(game).returning(games.c.id))
    queries.link(db, game_id, pairing_id=record.pairings[1, 0].id, now=5)
    return game_id


@pytest.fixture
async def final(db):
    """Ann and Bo are paired, and their match is still to be opened."""
    draft = TournamentRecord("Cup", Place(1, 2), ANN, match_terms(SHOW), Tournament(System.KNOCKOUT), hours=24)
    record = await db.write(queries.create, draft, 0)
    assert await db.read(records.load, record.id) == record
    for user_id, name in ((ANN, "Ann"), (BO, "Bo")):
        record = await save(db, record, entries.join(record.state, Entrant(user_id, name)), Player(user_id, name))
    return await save(db, record, entries.start(record.state, defaultdict(float), 0, by_hand=True))


async def test_a_pairing_gets_one_match_and_its_result_outlasts_a_deletion(db, final):
    game_id = await db.write(open_match, final)
    with pytest.raises(NoLongerPairedError):
        await db.write(open_match, final)
    with pytest.raises(ConflictError):
        await save(db, final, entries.cancel(final.state, 0))
    record = await db.read(records.load, final.id)
    won = replace(record.state.pending[0], result=PairingResult.PLAYED, winner=2, dealt=True)
    await save(db, record, rounds.record(record.state, won))
    assert await db.read(queries.of_game, game_id) == final.id
    assert [await db.read(queries.titles, BO, each) for each in (1, None, 9)] == [["Cup"], ["Cup"], []]

    await forget(db, ANN)
    record = await db.read(records.load, final.id)
    assert (record.host_id, record.state.entrant(1)) == (None, Entrant(None, "", Status.LEFT))
    assert record.state.pairings == (won,)


async def test_a_deletion_wakes_the_tournament_in_its_own_transaction(db, final):
    kinds = {queries.MATCHES, queries.MESSAGE}
    for kind in kinds:
        await db.write(agenda.remove, kind, str(final.id))
    await forget(db, BO)
    items, _ = await db.read(agenda.due, 0, kinds, Shards(), 10)
    assert {item.kind for item in items} == kinds


async def test_nothing_that_was_loaded_before_a_deletion_brings_the_person_back(db, final):
    await forget(db, BO)
    with pytest.raises(NoLongerPairedError):
        await db.write(open_match, final)
    with pytest.raises(ConflictError):
        await save(db, final, entries.leave(final.state, BO))


async def test_a_match_that_cannot_be_read_is_abandoned_so_that_the_tournament_goes_on(db, final):
    await db.write(open_match, final)
    await db.write(store_games.set_aside, Shards(), (), 5, STORAGE_HOOKS)
    assert (await db.read(records.load, final.id)).state.pairings[0].result is PairingResult.ABANDONED
    due, _ = await db.read(agenda.due, 5, [queries.MATCHES], Shards(), 5)
    assert [item.key for item in due] == [str(final.id)]


async def test_a_load_never_mixes_what_was_stored_before_and_after_a_new_round(db):
    draft = TournamentRecord("Cup", Place(1, 2), ANN, match_terms(SHOW), Tournament(System.SWISS))
    before = await db.write(queries.create, draft, 0)
    waiting = [replace(before, state=started(System.SWISS, 4))]

    def load_while_it_starts(connection):
        def execute(*statement):
            rows = connection.execute(*statement).freeze()
            if waiting:
                records.save(connection, before, waiting.pop())
            return rows()

        return records.load(SimpleNamespace(execute=execute), before.id)

    state = (await db.write(load_while_it_starts)).state
    assert (state.round, len(state.pairings)) == (1, 2)


@pytest.mark.parametrize(("stage", "ended_at", "order"), [("finished", 5, [1, 2]), ("running", None, [2, 1])])
async def test_only_a_tournament_that_ended_in_an_older_release_keeps_a_dropped_leader(
    tmp_path, stage, ended_at, order
):
    file = shutil.copy(VERSIONS / "0008.db", tmp_path)
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE tournaments SET stage = ?, ended_at = ?", (stage, ended_at))
        old.execute("UPDATE entrants SET status = 'dropped' WHERE seed = 1")
        old.execute("UPDATE pairings SET result = 'played', winner = 1, dealt = 1 WHERE first = 1")
    db = Database(file)
    await db.open()
    state = (await db.read(records.load, 1)).state
    await db.close()
    assert [row.seed for row in standings(state) if row.seed in order] == order
    assert champion(state) == (1 if ended_at else None)
