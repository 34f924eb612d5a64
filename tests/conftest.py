import gc
import logging
import os
import secrets
import sys
from contextlib import asynccontextmanager

import pytest
import pytest_asyncio
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import triadbot.app  # noqa: F401 - A new database needs the tables of every feature.
from tests.store.saving import create_database
from triadbot.store.database import Database

# Each bot loads its cogs anew, and without bytecode would compile them again.
sys.dont_write_bytecode = False

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whichever of our modules are imported, and has no setting to stop that.
# A test's examples would then depend on which tests ran before it.
assert callable(providers.is_local_module_file)
providers.is_local_module_file = lambda _path: False


# These tests mostly wait, so they start early. Each group in MEANWHILE has a worker, and keeps the cores busy.
ON_THE_REAL_CLOCK = (
    "tests/demo/",
    "tests/faults/",
    "tests/standin/",
    "tests/store/",
    "tests/chat/test_reaching",
    "tests/chat/test_limiter",
    "tests/chat/test_sync",
)
MEANWHILE = {
    "rules": (
        "tests/art/",
        "tests/game/",
        "tests/features/matches/test_matches",
        "tests/features/tournaments/test_tournaments",
    ),
    "dailies": ("tests/features/daily/test_daily", "tests/features/schedules/", "tests/features/daily/test_scoreboard"),
}


def pytest_addoption(parser):
    parser.addoption("--full-size", action="store_true", help="make only the long runs, with no time limit")
    parser.addoption("--kills", type=int, help="how often the crash test kills the bot: 5, or 200 at full size")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("full_size"):
        config.hook.pytest_deselected(items=[item for item in items if "full_size" not in item.fixturenames])
        items[:] = [item for item in items if "full_size" in item.fixturenames]
    first = (*MEANWHILE.values(), ON_THE_REAL_CLOCK, "tests/test_wheel.py")
    items.sort(key=lambda item: [not item.nodeid.startswith(paths) for paths in first])
    for item in items:
        # A file's tests may share a process or a browser, so they stay together.
        groups = (name for name, paths in MEANWHILE.items() if item.nodeid.startswith(paths))
        group = next(groups, f"{item.path.parent.name}/{item.path.stem}")
        item.add_marker(pytest.mark.xdist_group(group))
        if config.getoption("full_size") or config.getoption("kills"):
            item.add_marker(pytest.mark.timeout(0))


def pytest_runtest_setup(item):
    # Tests on the real clock have turns of only 3 seconds, so a worker that runs other tests lowers its priority.
    if not item.nodeid.startswith(ON_THE_REAL_CLOCK) and hasattr(os, "nice") and os.nice(0) < 5:
        os.nice(5)


def pytest_collection():
    gc.disable()


def pytest_collection_finish():
    # What has been imported never becomes garbage, so the collector need not walk it again and again.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()


@pytest.fixture
def full_size(request):
    return request.config.getoption("full_size")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Gives an empty working directory and clears the settings, so no test finds a developer's token or database."""
    for name in list(os.environ):
        if name.upper().startswith(("TRIADBOT_", "DISCORD_")):
            monkeypatch.delenv(name)
    # On a virtual clock a whole match takes no time at all, which Discord's limit would not allow.
    monkeypatch.setenv("TRIADBOT_REQUESTS_A_SECOND", "100000")
    monkeypatch.setenv("TRIADBOT_BACKUPS", "off")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
async def club(home, caplog):
    from tests.club import open_club

    async with open_club() as club:
        yield club
    # The bot answers a failure politely, so only its log shows one.
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@asynccontextmanager
async def new_postgres(copy_of="template1"):
    server = os.environ.get("TEST_POSTGRES_URL")
    if not server:
        pytest.skip("TEST_POSTGRES_URL names no PostgreSQL; .ci/run starts one")
    import asyncpg

    name, admin = f"test_{secrets.token_hex(6)}", await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
    yield f"{server.rpartition('/')[0]}/{name}"
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
async def postgres():
    """Gives the URL of a new PostgreSQL database with no tables."""
    async with new_postgres() as url:
        yield url


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def postgres_template():
    async with new_postgres() as url:
        database = Database(url)
        await database.open()
        await database.close()
        yield url


@pytest.fixture
async def postgres_with_tables(postgres_template):
    """Gives the URL of a new PostgreSQL database with empty tables. Copying them is quicker than creating them."""
    async with new_postgres(copy_of=postgres_template) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    """Gives the address of a database with no tables."""
    return str(tmp_path / "test.db") if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
async def sqlite_with_tables(tmp_path):
    await create_database(tmp_path / "test.db")
    return str(tmp_path / "test.db")


@pytest.fixture(params=["sqlite", "postgres"])
def db_address(request):
    return request.getfixturevalue(f"{request.param}_with_tables")


@pytest.fixture
async def db(db_address):
    database = Database(db_address)
    await database.open()
    yield database
    await database.close()
