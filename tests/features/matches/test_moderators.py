"""Tests that a moderator cannot win by deleting posts, and that awards and forgotten pauses end well."""

import discord
import pytest

from tests.club import said
from tests.rig.reading import grid_in, haps_in

DAY = 24 * 3600


class TestAnOpponentWhoMayDeletePosts:
    @pytest.fixture
    async def table(self, club):
        return await club.match(club.ann, club.host, format="deathmatch")

    async def test_a_delete_loses_nothing_and_is_noted_with_its_call(self, club, table):
        haps = haps_in(table.shown)
        post = await club.ann.send(table.channel, f"gyul {haps[0]}, 1-2-3, 1-2-4")
        await club.wait(1.01)
        await club.host.delete(post)
        assert "Ann's post of" in table.last.content
        assert f"It called: Gyul, {haps[0]}" in table.last.content.replace("`", "")
        assert "Ann **0 : 0** Host" in table.last.content

    async def test_a_deleted_gyul_still_wins_the_race(self, club, table):
        await club.host.delete(await club.ann.send(table.channel, "gyul"))
        await club.wait(1.01)
        await club.restart()
        assert table.on_turn is club.ann

    async def test_the_moderators_own_delete_still_loses(self, club, table):
        await club.host.delete(await club.host.send(table.channel, "hm"))
        assert "Ann **1 : 0** Host" in table.last.content

    async def test_the_permission_may_come_from_the_channel_alone(self, club):
        table = await club.match(format="deathmatch")
        club.overwrite(club.channel, club.bo, allow=discord.Permissions(manage_messages=True).value)
        await club.bo.delete(await club.ann.send(table.channel, "hm"))
        assert "Ann **0 : 0** Bo" in table.last.content


async def test_an_award_takes_back_any_earlier_result_and_its_rating(club):
    table = await club.match()
    await club.bo.slash(table.channel, "resign")
    for ruling, winner in [(None, club.bo), (None, club.ann), ("void", club.bo)]:
        if ruling:
            await club.host.slash(table.channel, f"referee {ruling}")
        await club.host.slash(table.channel, "referee award", player=winner)
        assert f"{winner.name} wins" in table.last.content
        assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="show"))
    assert [(await club.games_of(each))[0]["outcome"] for each in table.players] == ["lost", "won"]
    assert "0 won" in said(await club.ann.slash(club.channel, "stats"))


class TestAForgottenPause:
    async def test_it_ends_after_a_day_across_a_restart_and_play_goes_on(self, club):
        table = await club.match()
        grid, on_turn = grid_in(table.shown), table.on_turn
        await club.host.slash(table.channel, "referee pause")
        await club.restart(down_for=3600)
        await club.wait(DAY - 3599)
        assert club.notified(table.last) == sorted([club.ann.id, club.bo.id, club.host.id])
        await club.ann.send(table.channel, "ready")
        await club.bo.click(table.last, label="Ready")
        await club.wait(9)
        assert (grid_in(table.last), table.on_turn) == (grid, on_turn)
        await on_turn.send(table.channel, "pass")
        assert table.on_turn is not on_turn

    async def test_a_no_show_loses_and_the_rooms_are_unlocked(self, club):
        room = club.guild.create_text_channel("allies")
        await club.host.slash(club.channel, "setup room", channel=room)
        table = await club.match(format="deathmatch")
        await club.host.slash(table.channel, "referee pause")
        await club.wait(DAY + 1)
        await club.bo.click(table.last, label="Ready")
        assert club.overwrites(room)
        await club.wait(15 * 60 + 2)
        assert "Bo wins by walkover" in table.last.content
        assert not club.overwrites(room)
