"""Dropped connections, shards and URLs."""

import asyncio
import ssl

import pytest
import trustme
from sqlalchemy import text

from tests.store.cutting import relay_to
from triadbot.errors import SetupError
from triadbot.store import lock, once
from triadbot.store import postgres as writing
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.postgres_url import read_url
from triadbot.store.records import Shards


@pytest.fixture
async def opened(monkeypatch):
    for module, name in ((writing, "ASK_AGAIN_SECONDS"), (writing, "TAKE_OVER_SECONDS"), (lock, "CHECK_SECONDS")):
        monkeypatch.setattr(module, name, 0.02)
    made = []

    async def opened(address):
        made.append(db := Database(address))
        await db.open()
        return db

    yield opened
    for db in made:
        await db.close()


@pytest.fixture
def postgres(postgres_with_tables):
    return postgres_with_tables


@pytest.fixture
async def relay(postgres):
    async with relay_to(postgres) as relay:
        yield relay


async def serve(db, count=1, *ids):
    """Begins to serve these shards, and returns the task that does so and the event that stops it."""
    begun, stop = asyncio.Event(), asyncio.Event()

    async def work():
        begun.set()
        await stop.wait()

    task = asyncio.create_task(lock.serving(db, Shards(count, frozenset(ids) or None), work))
    await asyncio.wait([task, waiting := asyncio.create_task(begun.wait())], return_when=asyncio.FIRST_COMPLETED)
    waiting.cancel()
    if task.done():
        task.result()
    return task, stop


async def until_held(db, shards):
    """Waits until exactly this many shards are locked, since the server frees a closed connection's locks later."""
    held = text(
        "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database "
        "WHERE locktype = 'advisory' AND datname = current_database()"
    )
    while await db.read(lambda connection: connection.scalar(held)) != shards:  # noqa: ASYNC110
        await asyncio.sleep(0.01)


async def test_a_write_whose_commit_got_no_answer_returns_its_result(relay, opened):
    db = await opened(relay.address)
    relay.cut_at = "after"
    assert await db.write(once.claim, "key", 0) is True
    assert relay.was_cut.is_set()
    assert await db.write(once.claim, "key", 0) is False


@pytest.mark.parametrize("when", ["before", "unnoticed"])
async def test_a_write_whose_commit_never_arrived_fails_and_leaves_nothing(relay, opened, when):
    db = await opened(relay.address)
    await db.writer.hold(Shards())
    await db.write(once.set_note, "earlier", "1")
    relay.cut_at = when
    with pytest.raises(StoreError):
        await db.write(once.claim, "key", 0)
    assert await db.write(once.claim, "key", 0) is True


async def test_a_write_in_doubt_waits_for_the_database_while_later_ones_fail(relay, opened):
    db = await opened(relay.address)
    relay.cut_at, relay.stay_down = "after", True
    in_doubt = asyncio.create_task(db.write(once.claim, "key", 0))
    await relay.was_cut.wait()
    with pytest.raises(StoreError):
        await db.write(once.set_note, "later", "1")
    assert not in_doubt.done()
    relay.down = False
    assert await in_doubt is True
    assert await db.read(once.note, "later") is None


async def test_a_connection_that_dropped_while_idle_costs_no_write(relay, opened):
    db = await opened(relay.address)
    await db.read(once.note, "key")
    relay.cut_all()
    await db.write(once.set_note, "key", "1")
    assert await db.read(once.note, "key") == await db.read_long(once.note, "key") == "1"


async def test_a_shard_is_served_by_one_process_at_a_time(postgres, opened):
    first, second, third = [await opened(postgres) for _ in range(3)]
    running = [await serve(first, 4, 0, 1), await serve(second, 4, 2)]
    for shards, why in (((4, 1, 3), "shard 1"), ((4,), "serves shard"), ((2, 1), "SHARD_COUNT"), ((1,), "SHARD_COUNT")):
        with pytest.raises(SetupError, match=why):
            await serve(third, *shards)
    for task, stop in running:
        stop.set()
        await task
    await first.close()
    await until_held(third, shards=1)
    task, stop = await serve(third, 4, 1, 3)
    stop.set()
    await task


async def test_a_process_takes_its_shards_again_or_stops_if_another_has_them(postgres, relay, opened):
    first, second = await opened(relay.address), await opened(postgres)
    task, stop = await serve(first)
    relay.cut_all()
    await first.write(once.set_note, "key", "first")
    with pytest.raises(SetupError, match="shard 0"):
        await serve(second)

    relay.down = True
    relay.cut_all()
    await until_held(second, shards=0)
    await second.writer.hold(Shards())
    relay.down = False
    with pytest.raises(StoreError, match="shard 0"):
        await first.write(once.set_note, "key", "too late")
    with pytest.raises(SetupError, match="this one stops"):
        await task
    stop.set()
    assert await second.read(once.note, "key") == "first"


async def test_a_read_only_server_is_refused_at_the_start(postgres, opened):
    await opened(postgres)
    with pytest.raises(SetupError, match=r"can't be written.*read-only"):
        await opened(f"{postgres}?options=-c%20default_transaction_read_only%3Don")


async def test_a_url_may_have_libpqs_options(postgres, opened):
    options = "channel_binding=prefer&sslmode=disable&connect_timeout=10&keepalives=1&gssencmode=disable"
    db = await opened(f"{postgres}?{options}&application_name=mine&target_session_attrs=read-write")
    assert await db.read(lambda c: c.exec_driver_sql("SHOW application_name").scalar()) == "mine"


@pytest.fixture
def authority(relay, tmp_path, monkeypatch):
    """The relay speaks TLS, with a certificate from this authority. Nothing trusts the authority yet."""
    authority, relay.tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(relay.tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    relay.address = relay.address.partition("?")[0]
    monkeypatch.setenv("HOME", str(tmp_path))
    return authority


@pytest.mark.parametrize(
    "demand", ["sslmode=require&channel_binding=require", "gssencmode=require", "require_auth=scram-sha-256"]
)
async def test_a_verified_certificate_replaces_a_safeguard(relay, authority, opened, tmp_path, monkeypatch, demand):
    with pytest.raises(SetupError, match=r"certificate verify failed.*verified in its place"):
        await opened(f"{relay.address}?{demand}")
    assert not relay.heard_anything
    await opened(f"{relay.address}?{demand}&sslrootcert={tmp_path}/authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", f"{tmp_path}/authority.pem")
    await opened(f"{relay.address}?{demand}")


async def test_a_safeguard_in_the_environment_refuses_another_hosts_certificate(
    relay, authority, opened, tmp_path, monkeypatch
):
    authority.issue_cert("other.invalid").configure_cert(relay.tls)
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(SetupError, match="mismatch"):
        await opened(f"{relay.address}?sslrootcert={tmp_path}/authority.pem")


async def test_a_clients_certificate_is_sent_beside_the_systems_roots(relay, authority, opened, tmp_path, monkeypatch):
    authority.configure_trust(relay.tls)
    relay.tls.verify_mode = ssl.CERT_REQUIRED
    authority.issue_cert("bot.invalid").private_key_and_cert_chain_pem.write_to_path(tmp_path / "bot.pem")
    monkeypatch.setenv("SSL_CERT_FILE", f"{tmp_path}/authority.pem")
    await opened(f"{relay.address}?sslrootcert=system&sslcert={tmp_path}/bot.pem")
    assert relay.heard_anything


@pytest.mark.parametrize(
    "rest",
    [
        "host/name?requirepeer=postgres",
        "host/name?sslcrldir=revoked",
        "host/name?sslcertmode=require",
        "host/name?sslmode=disable&channel_binding=require",
        "/name?host=/run/sockets&channel_binding=require",
    ],
)
def test_a_safeguard_that_nothing_can_replace_is_refused(rest):
    with pytest.raises(SetupError, match=rest.replace("?", "&").rpartition("&")[2].partition("=")[0]):
        read_url(f"postgresql://{rest}")


async def test_an_option_that_nobody_knows_is_named(postgres, opened):
    with pytest.raises(SetupError, match="conect_timeout"):
        await opened(f"{postgres}?conect_timeout=10")


@pytest.mark.parametrize("password", ["plain", "p@ss", "@a@b@", "a/b#c?d:e", "a/b@c"])
def test_a_password_may_hold_punctuation(password):
    url, _ = read_url(f"postgres://me:{password}@host:5433/name?application_name=a@b")
    assert (url.username, url.password, url.host, url.port, url.database) == ("me", password, "host", 5433, "name")


def test_a_url_keeps_its_demand_for_tls_and_its_time_limit():
    _, arguments = read_url("postgresql://host/name?sslmode=require&connect_timeout=3")
    assert (arguments["dsn"], arguments["timeout"]) == ("postgresql://?sslmode=require", 3)
    assert read_url("postgresql://host/name?sslrootcert=system")[1]["ssl"].check_hostname
    with pytest.raises(SetupError, match="connect_timeout"):
        read_url("postgresql://host/name?connect_timeout=soon")
