import asyncio
import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.rig.reading import haps_in


@contextmanager
def locked(bot):
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full(bot):
    """The kernel refuses the process's every write to a file."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process's files")
    before = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (1, before[1]))
    yield
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("fault", [locked, full])
async def test_a_call_that_cannot_be_stored_is_said_not_to_count_and_does_not(scene, fault):
    hap = haps_in(await scene.practice())[0]
    failed = (await scene.bot.metrics())["triadbot_failed_writes_total"]
    with fault(scene.bot):
        scene.ann.say(scene.channel, hap)
        assert "not recorded" in (await scene.channel.next_message()).content
        assert "not recorded" in (await scene.ann.run(scene.channel, "hap", cards=hap).answer()).content
    # The notes that the bot is up may have failed too.
    assert (await scene.bot.metrics())["triadbot_failed_writes_total"] >= failed + 2
    scene.ann.say(scene.channel, hap)
    assert f"**{hap}** is a Hap" in (await scene.channel.next_message()).content
    assert scene.stored("PRAGMA integrity_check") == [("ok",)]


async def test_an_answer_that_is_changed_back_while_the_change_is_being_stored_ends_as_it_began(scene):
    await scene.ann.run(scene.channel, "puzzle").answer()
    await scene.ann.run(scene.channel, "answer", grid=1, cards="1 2 3").answer()
    with locked(scene.bot):
        commands = []
        for cards in ("4 5 6", "1 2 3"):
            commands.append(scene.ann.run(scene.channel, "answer", grid=1, cards=cards))
            await asyncio.sleep(0.2)
    _, receipt = [await each.answer() for each in commands]
    assert "Grid 1: 1-2-3" in receipt.content


async def test_a_turn_whose_call_could_not_be_stored_is_given_afresh(scene):
    table = await scene.match(seconds=3)
    on_turn = table.on_turn
    with locked(scene.bot):
        on_turn.say(table.channel, "pass")
        assert "not recorded" in (await table.channel.next_message()).content
    assert "starts afresh" in (await table.next_turn()).content
    assert table.on_turn is on_turn
