from asyncio import create_task, sleep
from dataclasses import replace
from unittest.mock import patch

import pytest

from tests.game.tables import THREE_HAPS, trios
from tests.play.harness import Press, now, on_a_fake_clock
from triadbot.game.actions import DAY, HOUR, SECOND, Ending, Kind, Refusal, Verdict
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.policies import Ranking
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import DAILY
from triadbot.play.display import GoneError, OutOfReachError, UndeliveredError
from triadbot.play.judging import Request, judge
from triadbot.store.engines import StoreError
from triadbot.store.records import Player, Shards


@on_a_fake_clock
async def test_a_time_out_is_declared_one_second_after_the_turn(play):
    await play.match()
    await sleep(10.99)
    assert play.kinds[-1] == "deal"
    await sleep(0.02)
    assert play.kinds[-1] == "timeout"


@on_a_fake_clock
async def test_a_call_counts_by_its_own_time_and_not_by_when_it_arrives(play):
    await play.match()
    began = now()
    await sleep(10.5)
    assert (await play.call(0, "1-2-3", at=began + 10_001)).refusal is Refusal.LATE
    assert (await play.call(0, "1-2-3", at=began - 1)).refusal is Refusal.EARLY
    assert (await play.call(0, "1-2-3", at=began + 10_000)).news[0].verdict is Verdict.RIGHT


@on_a_fake_clock
async def test_a_turn_starts_when_its_board_is_delivered(play):
    await play.match()
    play.display.failures = [UndeliveredError()] * 4
    await play.call(0, "pass")
    await play.game.told()
    assert play.kinds[-1] == "pass"
    assert play.game.deadline.closes == now() + 10 * SECOND


@on_a_fake_clock
async def test_showing_the_keys_does_not_start_the_turn_again(play):
    await play.match()
    closes, play.display.lag = play.game.deadline.closes, 3
    await play.games.answer_key(play.game, Press())
    assert play.game.deadline.closes == closes


@on_a_fake_clock
async def test_a_verdict_waits_for_a_slow_key_so_that_the_key_cannot_cover_it(play):
    await play.run()
    began, play.display.lag = now(), 3
    pressing = create_task(play.games.answer_key(play.game, Press()))
    await sleep(1)
    await play.call(0, "1-2-3")
    await play.game.told()
    assert (pressing.done(), play.display.told[1:], now() - began) == (True, [[], ["hap"]], 6 * SECOND)


@on_a_fake_clock
async def test_an_event_that_comes_twice_counts_once(play):
    await play.run()
    for _ in range(2):
        await play.call(0, "1-2-4", source_id=99)
    assert play.game.state.mistakes == 1


@on_a_fake_clock
async def test_verdicts_that_pile_up_behind_a_slow_send_go_out_together(play):
    await play.run()
    play.display.lag = 5
    for call in ("1-2-3", "1-5-9", "2-4-6"):
        await play.call(0, call)
        await sleep(1)
    await play.game.told()
    assert play.display.told[1:] == [["hap"], ["hap", "hap"]]


@on_a_fake_clock
async def test_nobody_is_timed_out_unheard_or_after_a_lost_session(play):
    await play.match()
    play.display.hears = False
    await sleep(60)
    assert play.kinds[-1] == "deal"
    play.display.hears = True
    await sleep(2.1)
    play.display.sessions += 1
    await sleep(11.1)
    assert play.kinds[-3:] == ["deal", "afresh", "afresh"]
    assert play.game.state.on_turn == 0


@on_a_fake_clock
async def test_a_call_that_cannot_be_saved_changes_nothing_and_costs_no_turn(play):
    await play.match()
    play.db.down = True
    with pytest.raises(StoreError):
        await play.call(0, "1-2-3")
    await sleep(30)
    play.db.down = False
    await sleep(2.1)
    assert (play.kinds[-2:], play.game.state.scores) == (["deal", "afresh"], (0, 0))


@on_a_fake_clock
async def test_a_call_whose_saving_fails_only_after_the_time_ran_out_costs_no_turn(play):
    async def fail_slowly(*_):
        del play.db.write
        await sleep(2)
        raise StoreError("locked")

    await play.match()
    await sleep(9.5)
    play.db.write = fail_slowly
    with pytest.raises(StoreError):
        await play.call(0, "1-2-3")
    await sleep(2.1)
    assert play.kinds[-2:] == ["deal", "afresh"]


@on_a_fake_clock
async def test_a_turn_of_hours_still_runs_out_after_a_restart_at_which_the_database_was_down(play):
    await play.match(replace(SHOW.usual, turn=12 * HOUR))
    await play.crash()
    await play.games.recover(Shards())
    play.db.down = True
    play.games.resume(Shards())
    await sleep(1)
    play.db.down = False
    play.game = await play.games.fetch(play.game.id)
    await sleep(12 * 3600 + 1)
    assert play.kinds[-3:] == ["deal", "afresh", "timeout"]


@on_a_fake_clock
async def test_a_game_is_abandoned_after_ten_minutes_in_which_discord_takes_nothing(play):
    await play.match()
    play.display.failures = [UndeliveredError()] * 100
    await play.call(0, "pass")
    await sleep(599)
    assert (play.kinds[-1], play.games.failing) == ("pass", 1)
    await sleep(60)
    assert play.game.state.ending is Ending.ABANDONED


@on_a_fake_clock
async def test_a_game_that_only_could_not_be_shown_again_goes_on(play):
    await play.run(PUZZLE)
    play.display.failures = [UndeliveredError()] * 100
    play.games.show(play.game, Press())
    await play.game.told()
    assert play.game.state.ending is None


@on_a_fake_clock
async def test_nothing_more_is_sent_to_a_channel_that_is_gone(play):
    await play.match()
    play.display.failures, told = [GoneError("deleted")], len(play.display.told)
    await play.call(0, "pass")
    await play.game.told()
    assert (play.game.state.ending, len(play.display.told)) == (Ending.ABANDONED, told)


@on_a_fake_clock
async def test_a_verdict_that_a_crash_held_up_is_told_once_and_calling_again_is_free_once(play):
    await play.run()
    play.display.lag = 5
    await play.call(0, "1-2-3")
    await play.crash()
    await play.recover()
    assert play.display.told == [["hap"]]
    assert (await play.call(0, "1-2-3")).lines == []
    await play.game.told()
    assert (await play.call(0, "1-2-3")).news[0].verdict is Verdict.REPEATED

    await sleep(1)
    await play.crash()
    await play.recover()
    assert play.display.told == []


@on_a_fake_clock
async def test_calling_an_untold_hap_again_costs_no_point_in_a_match(play):
    await play.match()
    await sleep(2)
    play.display.lag = 5
    await play.call(0, "1-2-3")
    await play.crash()
    await play.recover()
    await play.call(0, "1-2-3")
    assert (play.display.told[0], play.game.state.scores) == (["hap", "afresh"], (1, 0))


@on_a_fake_clock
async def test_an_untold_hap_is_judged_like_any_other_on_the_next_grid(play):
    await play.match()
    await sleep(2)
    play.display.lag = 5
    await play.call(0, "1-2-3")
    await play.crash()
    await play.recover()
    # Five time-outs, the break, and Bo's time-out on the next grid.
    await sleep(5 * 11 + 6 + 11 + 1)
    assert (play.game.state.deals, play.game.state.on_turn) == (2, 0)
    assert (await play.call(0, "1-2-3")).news[0].verdict is not None


@on_a_fake_clock
async def test_a_wrong_gyul_whose_verdict_a_crash_held_up_costs_a_hunter_once(play):
    await play.start(HUNT, (), (THREE_HAPS,))
    play.display.lag = 5
    await play.call(0, "gyul")
    await play.crash()
    await play.recover()
    await play.call(0, "gyul")
    assert play.game.state.scores == (-1,)


@on_a_fake_clock
async def test_news_that_a_restart_found_in_the_channel_is_not_looked_for_again(play):
    await play.run()
    play.display.lag = 5
    await play.call(0, "1-2-3")
    for finds_it_told in (True, False):
        await play.crash(finds_it_told=finds_it_told)
        await play.recover()
    assert play.display.told == []


@on_a_fake_clock
async def test_a_daily_that_was_first_seen_by_asking_again_is_not_sent_after_a_restart(play):
    play.display.failures = [OutOfReachError()]
    await play.run(DAILY)
    play.games.show(play.game, Press())
    await sleep(1)
    await play.crash()
    await play.recover()
    assert play.display.told == []


@on_a_fake_clock
async def test_a_result_that_went_out_just_before_a_crash_is_not_told_again_but_is_heard(play):
    heard = []

    async def hear(game):
        heard.append(game.state.ending)

    await play.run()
    play.display.lag = 5
    await play.call(0, "gyul")
    for _ in range(2):
        await play.crash(finds_it_told=True)
        play.games.endings.listen(hear)
        await play.recover()
        assert (play.display.told, heard) == ([], [Ending.PLAYED_OUT])


@on_a_fake_clock
async def test_a_listener_is_tried_again_until_it_has_heard(play):
    failures, heard = [StoreError(), UndeliveredError()], []

    async def hear(game):
        if failures:
            raise failures.pop()
        heard.append(game.id)

    play.games.endings.listen(hear)
    await play.match()
    await play.games.order(play.game, Kind.ABANDON)
    await sleep(10)
    assert heard == [play.game.id]


@on_a_fake_clock
async def test_downtime_is_not_idleness(play):
    await play.run(DAILY)
    await play.crash(down_for=31 * 60)
    await play.recover()
    await sleep(29 * 60)
    await play.call(0, "1-2-3 1-5-9 2-4-6")
    await play.call(0, "gyul")
    assert play.game.state.solved


@on_a_fake_clock
async def test_a_dailys_clock_starts_only_when_its_grid_has_reached_the_player(play):
    play.display.failures = [OutOfReachError()]
    await play.run(DAILY)
    await sleep(3600)
    await play.crash()
    await play.recover()
    assert (play.kinds, play.display.told) == (["start"], [])
    play.games.show(play.game, Press())
    await play.game.told()
    assert (play.game.state.ending, play.game.state.shown_at) == (None, now())


@on_a_fake_clock
async def test_a_match_that_is_out_of_reach_waits_for_a_press_which_makes_no_call(play):
    await play.match()
    play.display.reaches = False
    await sleep(3600)
    play.display.reaches = True
    await play.call(0, "pass", reply=Press())
    await play.game.told()
    assert play.kinds[-2:] == ["deal", "afresh"]
    assert play.game.deadline.closes == now() + 10 * SECOND


@on_a_fake_clock
async def test_a_match_that_nobody_takes_up_is_abandoned_after_a_day(play):
    await play.match()
    play.display.reaches = False
    await sleep(DAY / SECOND + 12)
    assert play.kinds[-2:] == ["deal", "abandon"]


@on_a_fake_clock
async def test_one_person_can_store_only_so_many_calls_in_a_game(play):
    await play.run(HUNT)
    refusals = [(await play.call(1, "1-2-4")).refusal for _ in range(200 + 1)]
    assert refusals == [None] * 200 + [Refusal.TOO_MANY_CALLS]
    assert (await play.call(0, "1-2-3")).refusal is None


SPRINT = replace(DAILY, key="sprint", ranking=Ranking.POINTS)


@on_a_fake_clock
async def test_another_private_run_outlasts_its_channel_and_a_crash(play):
    """A format that joins the policies in a new way needs no change to the engine."""
    with patch.dict(FORMATS, sprint=SPRINT):
        await play.run(SPRINT)
        play.display.failures.append(GoneError("deleted"))
        await play.call(0, "1-2-3")
        await sleep(1)
        await play.crash(60)
        await play.recover()
        assert await play.games.private_game_of(1) is play.game
        assert play.kinds == ["start", "shown", "hap", "afresh"]


class CountingLog(list):
    read = 0

    def __iter__(self):
        self.read += len(self)
        return super().__iter__()

    def __getitem__(self, index):
        found = super().__getitem__(index)
        self.read += len(found) if isinstance(index, slice) else 1
        return found


@on_a_fake_clock
async def test_judging_a_long_hunt_reads_each_line_once(play):
    await play.start(HUNT, [], (THREE_HAPS,))
    game, calls = play.game, 600
    log = game.record.lines = CountingLog(game.record.lines)
    for number in range(calls):
        player = Player(1 + number % 20, "Ann")
        request = Request(player=player, calls=trios("1-2-4"), at=now(), source_id=1 + number)
        judgement = judge(game, request, now(), None)
        log += judgement.lines
        game.record.players += judgement.joining
        game.state = judgement.state
        assert not judge(game, request, now(), None).lines
    assert len(log) == log.read == calls + 1
    assert game.record.replay() == game.state
