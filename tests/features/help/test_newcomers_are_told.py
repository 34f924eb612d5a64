"""Someone who has never seen the game can meet it in a post that another person asked for."""

import pytest

RULE = "all the same or all different"


@pytest.mark.parametrize("kind", ["show", "finale", "deathmatch"])
async def test_a_matchs_first_post_says_what_a_hap_is(club, kind):
    table = await club.match(format=kind, ready=False)
    assert table.last.content.count(RULE) == 1


async def test_a_puzzles_post_says_what_a_hap_is(club):
    await club.ann.slash(club.channel, "puzzle")
    assert sum(RULE in each.content for each in club.channel.history()) == 1
