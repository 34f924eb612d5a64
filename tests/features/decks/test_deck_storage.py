from dataclasses import replace

from sqlalchemy import func, insert, select

from tests.art.samples import design_of
from tests.store.saving import SERVER
from triadbot.features.privacy.deletion import KEPT_AFTER_LEAVING, drop_expired
from triadbot.game.designs import Shape
from triadbot.store import decks
from triadbot.store.database import Database
from triadbot.store.tables import servers
from triadbot.store.upkeep import copy

OURS = replace(design_of(Shape("cat", bytes(range(256))), Shape("sun"), Shape("star")), needs_marks=True)
LATER = replace(OURS, shapes=OURS.shapes[::-1])


def use(db, key):
    decks.keep(db, own := decks.find(db, SERVER, key))
    return own


def named(db, key):
    return decks.design_of(db, decks.find(db, SERVER, key))


def stored_decks(db):
    return db.scalar(select(func.count()).select_from(decks.deck_values)) / 3


async def test_a_used_deck_outlives_its_name_and_an_unused_one_does_not(db):
    await db.write(decks.save, SERVER, "ours", OURS, 1)
    used = await db.write(use, "ours")
    for _ in range(2):
        assert await db.write(decks.save, SERVER, "ours", LATER, 1)
    assert (await db.read(named, "ours"), await db.read(stored_decks)) == (LATER, 2)
    assert not await db.write(decks.save, SERVER, "another", OURS, 1)
    await db.write(decks.remove, SERVER, "ours")
    assert (await db.read(decks.names, SERVER), await db.read(decks.find, SERVER, "ours")) == ({}, None)
    assert (await db.read(decks.design_of, used), await db.read(stored_decks)) == (OURS, 1)


async def test_decks_are_deleted_with_the_rest_of_a_servers_data(db):
    await db.write(decks.save, SERVER, "ours", OURS, 1)
    await db.write(use, "ours")
    left = insert(servers).values(guild_id=SERVER, threads=True, private=False, left_at=1)
    await db.write(lambda connection: connection.execute(left).close())
    await db.write(drop_expired, 1 + KEPT_AFTER_LEAVING, ())
    assert await db.read(stored_decks) == 0


async def test_a_copy_of_the_database_has_the_pictures(address, tmp_path):
    source, target = Database(str(tmp_path / "source.db")), Database(address)
    await source.open()
    await source.write(decks.save, SERVER, "ours", OURS, 1)
    await source.close()
    await copy(Database(str(source.file)), Database(address))
    await target.open()
    try:
        assert await target.read(named, "ours") == OURS
    finally:
        await target.close()
