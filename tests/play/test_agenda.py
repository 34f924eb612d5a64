from asyncio import sleep

from tests.play.harness import now, on_a_fake_clock
from triadbot.game.actions import DAY, MINUTE, SECOND
from triadbot.play.agenda import AT_ONCE, Agenda
from triadbot.play.display import UndeliveredError
from triadbot.store import agenda as rows
from triadbot.store.agenda import Item
from triadbot.store.records import Shards

ONLY_SHARD = Shards(1, frozenset({0}))


def agenda_of(play, shards=ONLY_SHARD, **handlers):
    agenda = Agenda(play.db, play.clock, play.tasks)
    for kind, handler in handlers.items():
        agenda.handle(kind, handler)
    agenda.start(shards)
    return agenda


def noting(done, *, again=None, takes=0):
    async def handle(item):
        done.append((item.key, now()))
        await sleep(takes)
        return again and item.due_at + again

    return handle


@on_a_fake_clock
async def test_items_are_done_on_time_once_and_again_when_they_ask(play):
    done, began = [], now()
    agenda = agenda_of(play, once=noting(done), daily=noting(done, again=DAY))
    await play.db.write(rows.put, Item("daily", "post", began + MINUTE))
    await play.db.write(rows.put, Item("once", "reminder", began + 5 * SECOND))
    await sleep(86_500)
    await agenda.sweep()
    assert done == [("reminder", began + 5 * SECOND), ("post", began + MINUTE), ("post", began + MINUTE + DAY)]
    agenda.stop()


@on_a_fake_clock
async def test_what_fell_due_in_downtime_is_done_at_the_start_by_its_own_shard(play):
    done = []
    for shard in range(3):
        await play.db.write(rows.put, Item("post", f"shard {shard}", now() - DAY, guild_id=(300 + shard) << 22))
    agenda = agenda_of(play, Shards(3, frozenset({1})), post=noting(done))
    await sleep(1)
    assert [key for key, _ in done] == ["shard 1"]
    agenda.stop()


@on_a_fake_clock
async def test_an_item_that_fails_is_tried_again(play):
    tries = []

    async def flaky(item):
        tries.append(now())
        if len(tries) < 3:
            raise UndeliveredError

    agenda = agenda_of(play, post=flaky)
    await play.db.write(rows.put, Item("post", "a", now()))
    await sleep(600)
    assert [at - tries[0] for at in tries] == [0, 30 * SECOND, MINUTE]
    agenda.stop()


@on_a_fake_clock
async def test_a_flood_of_one_kind_is_all_done_and_delays_no_other(play):
    reminders, matches, began = [], [], now()
    for number in range(12 * AT_ONCE):
        await play.db.write(rows.put, Item("reminder", str(number), began))
    agenda = agenda_of(play, reminder=noting(reminders, takes=10), match=noting(matches))
    await play.db.write(rows.put, Item("match", "a", began + SECOND))
    await sleep(600)
    assert matches == [("a", began + SECOND)]
    assert len(reminders) == len(dict(reminders)) == 12 * AT_ONCE
    agenda.stop()


@on_a_fake_clock
async def test_a_new_row_wakes_an_agenda_that_was_waiting_for_a_later_one(play):
    done, began = [], now()
    await play.db.write(rows.put, Item("post", "later", began + 50 * SECOND))
    agenda = agenda_of(play, post=noting(done))
    await sleep(1)
    await play.db.write(rows.put, Item("post", "sooner", began + 3 * SECOND))
    await sleep(55)
    assert done == [("sooner", began + 3 * SECOND), ("later", began + 50 * SECOND)]
    agenda.stop()


@on_a_fake_clock
async def test_an_item_that_is_put_again_while_it_runs_is_done_once_more_and_never_twice_at_once(play):
    done, began = [], now()
    agenda = agenda_of(play, board=noting(done, takes=10))
    for _ in range(3):
        await play.db.write(rows.put_again, Item("board", "a", now()))
        await sleep(2)
    await sleep(50)
    assert done == [("a", began), ("a", began + 10 * SECOND)]
    agenda.stop()


@on_a_fake_clock
async def test_no_more_than_the_limit_of_one_kind_run_together(play):
    done, began = [], now()
    for number in range(AT_ONCE + 1):
        await play.db.write(rows.put, Item("post", str(number), began))
    agenda = agenda_of(play, post=noting(done, takes=10))
    await sleep(30)
    assert [at - began for _, at in done] == [0] * AT_ONCE + [10 * SECOND]
    agenda.stop()
