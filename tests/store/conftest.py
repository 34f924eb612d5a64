import pytest

from triadbot.store.database import Database


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    return str(tmp_path / "test.db") if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
async def db(address):
    database = Database(address)
    await database.open()
    yield database
    await database.close()
