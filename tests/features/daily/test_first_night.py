"""Tests a newcomer's first Daily, and playing earlier Dailies."""

from tests.club import labels_in, said
from tests.features.daily.dailies import DAY, HOUR, dailies, schedule
from tests.rig.reading import grid_in, is_in_play


async def test_a_newcomers_attempt_and_its_clock_begin_at_start_even_after_a_restart(club):
    asked = await club.ann.slash(club.channel, "daily")
    welcome = asked.response
    assert (asked.ephemeral, is_in_play(welcome), labels_in(welcome)) == (True, False, [["Warm up", "Start"]])
    for label in ("Warm up", "Colour", "9", "Gyul"):
        await club.ann.click(welcome, label=label)
    await club.restart(down_for=HOUR)
    assert await club.games_of(club.ann) == []
    assert is_in_play((await club.ann.click(welcome, label="Start")).response)
    assert "Solved in 10.0" in (await club.solve(club.ann, "daily")).content
    assert len(await club.games_of(club.ann)) == 1
    assert not any(is_in_play(each) for each in club.posts())


async def test_a_posts_play_button_welcomes_only_someone_who_has_played_nothing(club):
    await club.host.click((await schedule(club)).response, label="Post now")
    await club.bo.slash(club.channel, "practice")
    (post,) = dailies(club)
    assert "Your first Daily" in said(await club.ann.click(post, label="Play"))
    assert is_in_play((await club.bo.click(post, label="Play")).response)


async def test_a_closed_daily_is_offered_next_and_counts_for_nothing(club):
    first = grid_in((await club.start(club.bo, "daily")).response)
    await club.wait(DAY + 13 * HOUR)
    result = await club.solve(club.ann, "daily")
    assert labels_in(result)[-1] == ["Practice", "Try an earlier Daily"]
    board = (await club.ann.click(result, label="Try an earlier Daily")).response
    assert (grid_in(board), "Daily #1" in board.content, "unranked" in board.content) == (first, True, True)
    await club.restart()
    assert "Solved" in (await club.solve(club.ann, "daily", number=1)).content
    assert [game["ranked"] for game in await club.games_of(club.ann)] == [True, False, False]
    assert "Streak: 1 day" in said(await club.ann.slash(club.channel, "daily", number=2))


async def test_no_number_shows_a_grid_that_someone_can_still_play_for_a_rank(club):
    async def refusal(number):
        return said(await club.ann.slash(club.channel, "daily", number=number))

    await club.host.slash(club.channel, "setup daily", timezone="UTC-12")
    await club.wait(DAY + 12 * HOUR - 60)
    await club.start(club.bo, "daily")
    await club.host.slash(club.channel, "setup daily", timezone="UTC")
    assert "has not begun" in await refusal(3)
    assert "has not begun" in await refusal(2**53 - 1)
    assert "still open in other time zones" in await refusal(1)
    await club.wait(120)
    assert "still finishing" in await refusal(1)
    assert await club.games_of(club.ann) == []
