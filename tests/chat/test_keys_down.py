"""Tests what a call does to the number keys that are down."""

import pytest

from tests.rig.reading import haps_in, is_in_play


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("command", ["practice", "daily"])
async def test_in_a_solo_run_gyul_with_keys_down_only_lifts_them(club, command, restart):
    board = (await club.start(club.ann, command)).response
    haps = haps_in(board)

    async def press(*labels):
        for label in labels:
            await club.ann.click(club.last(viewer=club.ann), label=label)

    await press("1", "2")
    if restart:
        await club.restart()
    await press("Gyul")
    assert is_in_play(club.last(viewer=club.ann))
    await press(*"-".join(haps).split("-"), "Gyul")
    game = (await club.games_of(club.ann))[-1]
    assert (game["outcome"], {call["verdict"] for call in game["calls"]}) == ("solved", {"right"})


@pytest.mark.parametrize("way", ["press", "type", "command"])
@pytest.mark.parametrize("word", ["gyul", "pass"])
async def test_a_refused_call_leaves_the_keys_down(club, word, way):
    table = await club.match(rules="tv")
    player, hap = table.on_turn, table.left[0]
    await table.press(player, hap[:3])
    await getattr(table, way)(player, word)
    await table.press(player, hap[-1])
    assert hap not in table.left


async def test_in_a_match_gyul_counts_with_keys_down(club):
    table = await club.match()
    player = table.on_turn
    await table.press(player, "1-gyul")
    assert [call["call"] for call in (await club.games_of(player))[0]["calls"]] == ["gyul"]
