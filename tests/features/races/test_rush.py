import re
from unittest.mock import patch

from tests.club import labels_in, said
from tests.features.races.racing import ranking, rush
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.chat import board_parts

WEEK = 7 * 24 * 3600


async def score(club, person, grids, **options):
    """Clears some grids in ten seconds each, and lets the time run out."""
    runner, points = await rush(club, person, **options), 0
    for _ in range(grids):
        points += len(haps_in(runner.board)) + 3
        await runner.clear(10)
    await club.wait(182)
    return runner, points


async def test_a_gyul_brings_the_next_grid_in_the_same_message_and_already_drawn(club):
    with patch.object(board_parts, "grid_picture", wraps=board_parts.grid_picture) as drawing:
        ann = await rush(club, club.ann)
        first, drawn = ann.board, [call.args[0] for call in drawing.call_args_list]
        for hap in haps_in(first):
            await ann.press(*hap.split("-"))
        await ann.press("Gyul")
    assert (ann.board.id, club.posts()) == (first.id, [])
    assert drawn == [grid_in(first), grid_in(ann.board)]
    assert drawing.call_count == 3
    assert f"Score **{len(haps_in(first)) + 3}**" in ann.text
    assert "Gyul!" in ann.text


async def test_each_mistake_takes_ten_seconds_off_the_clock(club):
    ann = await rush(club, club.ann)
    assert "−10 s" in said(await ann.call(wrong_in(ann.board)))
    await ann.press("Gyul")
    await club.wait(159)
    assert is_in_play(ann.board)
    await club.wait(3)
    assert "Rush over: 0 points" in ann.text


async def test_the_end_gives_a_best_a_standing_a_drill_and_another_go(club):
    await score(club, club.bo, 4)
    ann, points = await score(club, club.ann, 1)
    for words in (f"Rush over: {points} points", "New personal best", f"This week here: **#2** of 2, with {points}"):
        assert words in ann.text
    assert labels_in(ann.board) == [["Again", "Drill", "Review"]]
    result, kind = ann.board, re.search(r"cost you most: (.*)\.", ann.text)[1]
    assert kind in said(await club.ann.click(result, label="Drill"))
    assert "Review: Rush** · Grid 1 of 2" in said(await club.ann.slash(club.channel, "review"))
    (game,) = await club.games_of(club.ann)
    assert (game["format"], game["outcome"], game["score"]) == ("rush", "finished", points)
    for reader in (club.ann, club.bo):
        stats = said(await reader.slash(club.channel, "stats", player=club.ann))
        assert f"**Rush**: 1 played · best score {points}" in stats

    await club.ann.click(result, label="Again")
    await club.wait(5)
    assert "▲ 1 ahead" in said(await ann.call(haps_in(ann.board)[0]))
    await club.wait(6)
    assert f"▼ {points - 2} behind the pace of your best ({points})" in said(await ann.call(haps_in(ann.board)[1]))


async def test_the_board_ranks_best_scores_by_period_and_deck_with_the_earlier_first(club):
    for person in (club.bo, club.ann):
        runner = await rush(club, person)
        await runner.call(haps_in(runner.board)[0])
        await person.slash(club.channel, "resign")
        await club.wait(1)
    assert "🥇 Bo · **1** point\n🥈 Ann · **1** point" in await ranking(club, "rush")
    assert "Nobody is ranked" in await ranking(club, "rush", deck="finale")
    await club.wait(WEEK)
    assert "Nobody is ranked" in await ranking(club, "rush", period="week")
    assert "🥇 Bo" in await ranking(club, "rush", period="week", back=1)


async def test_a_struck_rush_and_an_excluded_player_leave_the_board(club):
    ann, points = await score(club, club.ann, 1)
    await score(club, club.bo, 1)
    listed = said(await club.host.slash(club.channel, "setup inspect", player=club.ann))
    assert f"Game {ann.number} · Rush · score {points}" in listed
    await club.host.slash(club.channel, "setup strike", game=ann.number)
    await club.host.slash(club.channel, "setup exclude", player=club.bo)
    assert "Nobody is ranked" in await ranking(club, "rush", period="all")
    await club.host.slash(club.channel, "setup strike", game=ann.number, struck=False)
    assert "🥇 Ann" in await ranking(club, "rush", period="all")


async def test_an_outage_stops_the_clock_and_leaves_the_rush_unranked(club):
    ann = await rush(club, club.ann)
    await ann.clear(20)
    await club.restart(down_for=600)
    await club.wait(5)
    await ann.press("1")
    assert "your clock stood still" in ann.text
    await club.wait(159)
    assert is_in_play(ann.board)
    await club.wait(3)
    assert "This run is unranked" in ann.text
    assert "Nobody is ranked" in await ranking(club, "rush", period="all")


async def test_a_rush_follows_its_player_and_is_shown_to_nobody_else(club):
    ann = await rush(club, club.ann)
    assert not (await club.bo.slash(club.channel, "grid")).response.attachments
    elsewhere = club.guild.create_text_channel("elsewhere")
    again = await club.ann.slash(elsewhere, "grid")
    assert again.ephemeral
    assert grid_in(again.response) == grid_in(ann.board)
