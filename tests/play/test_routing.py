"""Which game a call goes to, and what a typed text means there."""

from asyncio import sleep

import pytest

from tests.game.tables import THREE_HAPS
from tests.play.harness import PLAYERS, now, on_a_fake_clock
from triadbot.errors import PlayerError
from triadbot.game.actions import Kind
from triadbot.game.calls import Word
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.play.routing import CallRouter, SpectatorError, reading_in
from triadbot.store.records import NO_SERVER, Place

ANN, BO = 1, 2
HERE, ELSEWHERE, DM = Place(7, 8), Place(7, 9), Place(NO_SERVER, 5)


def router_of(play):
    router = CallRouter(play.games, "Not yours.")
    play.games.endings.listen(router.note_ending)
    return router


async def begin(play, format_):
    """Starts a game here, a second after the last one. A solo game is Ann's."""
    await sleep(1)
    await play.start(format_, format_.audience.owners(PLAYERS), (THREE_HAPS,))
    return play.game


@on_a_fake_clock
async def test_a_call_goes_to_the_game_that_its_caller_last_attended_to(play):
    router, run, hunt = router_of(play), await begin(play, PRACTICE), await begin(play, HUNT)
    assert (router.game_here(HERE, ANN), router.game_here(HERE, BO)) == (run, hunt)
    assert router.newer_game(run, HERE, ANN) is hunt
    await play.call(0, "1-2-3")
    assert router.game_here(HERE, ANN) is hunt
    await sleep(1)
    router.note_asking(run, ANN, now(), 99)
    assert (router.game_here(HERE, ANN), router.newer_game(run, HERE, ANN)) == (run, None)
    assert router.game_here(ELSEWHERE, ANN) is None


@on_a_fake_clock
async def test_a_waiting_match_takes_only_ready_and_a_match_in_play_takes_everything(play):
    router, run, match = router_of(play), await begin(play, PRACTICE), await begin(play, SHOW)
    assert (router.game_here(HERE, ANN), router.game_here(HERE, ANN, ready=True)) == (run, match)
    for seat in (0, 1):
        await play.call(seat, "ready")
    await begin(play, PRACTICE)
    assert router.game_here(HERE, ANN) is match


@on_a_fake_clock
async def test_a_gyul_just_after_a_hunt_has_ended_is_not_for_the_callers_own_run(play):
    router, run, hunt = router_of(play), await begin(play, PRACTICE), await begin(play, HUNT)
    await play.games.order(hunt, Kind.CLOSE)
    await sleep(5)
    assert router.lost_the_race(run, HERE, ANN, now()) is HUNT
    assert router.lost_the_race(run, HERE, ANN, now() + 1) is None
    assert router.lost_the_race(run, ELSEWHERE, ANN, now()) is None


@on_a_fake_clock
async def test_a_command_reaches_a_private_game_from_anywhere_but_only_a_dm_gives_it_up_from_afar(play):
    router, daily = router_of(play), await begin(play, DAILY)
    assert [await router.reached_by_command(place, ANN) for place in (HERE, ELSEWHERE, DM)] == [daily] * 3
    assert [await router.to_give_up(place, ANN) for place in (HERE, ELSEWHERE, DM)] == [daily, None, daily]
    assert await router.reached_by_command(HERE, BO) is None


@on_a_fake_clock
async def test_nobody_gives_up_a_channels_game(play):
    router, run = router_of(play), await begin(play, PRACTICE)
    await begin(play, HUNT)
    await play.call(0, "1-2-3")
    assert (await router.to_give_up(HERE, ANN), await router.to_give_up(HERE, BO)) == (run, None)


@on_a_fake_clock
async def test_typing_can_give_a_private_game_away_in_a_server_but_not_in_a_dm(play):
    router, daily = router_of(play), await begin(play, DAILY)
    play.games.show(daily, None, DM)
    assert (router.private_game(HERE, ANN), router.private_game(DM, ANN)) == (daily, None)


@on_a_fake_clock
async def test_a_key_works_only_for_those_whom_its_game_admits(play):
    router = router_of(play)
    run, daily, hunt = [await begin(play, each) for each in (PRACTICE, DAILY, HUNT)]
    assert await router.pressed(HERE, BO, hunt.id) is hunt
    assert await router.pressed(DM, ANN, daily.id) is daily
    with pytest.raises(SpectatorError, match="Not yours"):
        await router.pressed(HERE, BO, run.id)
    for place, game in ((HERE, daily), (ELSEWHERE, hunt)):
        with pytest.raises(PlayerError, match="That game is over"):
            await router.pressed(place, BO, game.id)


@on_a_fake_clock
async def test_ready_and_pass_are_calls_only_where_players_take_turns(play):
    hunt, match = await begin(play, HUNT), await begin(play, SHOW)
    for word in (Word.READY, Word.PASS):
        assert reading_in(hunt, ANN, word.value, now()) is None
        assert reading_in(match, ANN, word.value, now()).calls == (word,)
