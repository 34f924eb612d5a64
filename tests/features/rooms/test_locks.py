"""Member rooms are locked during a Death Match, and afterwards only the lock is taken back."""

import discord
import pytest
from sqlalchemy import insert

from tests.club import said
from tests.game.tables import NOON
from tests.rig.reading import is_in_play
from tests.store.saving import ANN, BO, SERVER, act, begin
from triadbot.features.rooms import queries
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.terms import match_terms

VIEW = discord.Permissions(view_channel=True).value
MUTE = discord.Permissions(
    send_messages=True, send_messages_in_threads=True, create_public_threads=True, create_private_threads=True
).value
REACT = discord.Permissions(add_reactions=True).value


class TestRooms:
    @pytest.fixture
    async def room(self, club):
        room = club.guild.create_text_channel("allies")
        # Bit 62 stands for a permission that Discord adds after this release.
        club.overwrite(room, club.ann, allow=VIEW | 1 << 62, deny=discord.Permissions(attach_files=True).value)
        await club.host.slash(club.channel, "setup room", channel=room)
        return room

    @staticmethod
    def shut_out(club, room):
        people = (club.ann, club.bo, club.cy)
        return [
            each.name
            for each in people
            if not club.env.backend.compute_permissions(club.guild.id, each.id, room.id) & VIEW
        ]

    async def test_they_lock_for_the_two_players_when_the_preparation_ends(self, club, room):
        table = await club.match(format="deathmatch", prep=1, ready=False)
        assert self.shut_out(club, room) == []
        await club.wait(61)
        assert self.shut_out(club, room) == ["Ann", "Bo"]
        assert "rooms are locked" in table.last.content

    @pytest.mark.parametrize("ending", ["win", "resign", "idle", "void", "crash", "deleted thread"])
    async def test_every_permission_is_put_back(self, club, room, ending):
        before = club.overwrites(room)
        table = await club.match(format="deathmatch")
        assert club.overwrites(room) != before
        match ending:
            case "win":
                for _ in range(5):
                    await table.win_list_round(club.ann)
            case "resign":
                await club.restart()
                await club.bo.slash(table.channel, "resign")
            case "idle":
                await club.wait(1802)
            case "void":
                await club.host.slash(table.channel, "referee void")
            case "crash":
                club.env.inject_error("PUT", "/channels/*/permissions/*", status=503)
                await club.bo.slash(table.channel, "resign")
                assert club.overwrites(room) != before
                await club.restart()
            case "deleted thread":
                club.env.backend.delete_channel(table.channel.id)
                await club.env.settle()
        assert club.overwrites(room) == before

    async def test_overlapping_matches_hold_the_lock_until_the_last_ends(self, club, room):
        before = club.overwrites(room)
        first, second = await club.match(format="deathmatch"), await club.match(club.ann, club.cy, format="deathmatch")
        await club.ann.slash(first.channel, "resign")
        assert self.shut_out(club, room) == ["Ann", "Cy"]
        await club.ann.slash(second.channel, "resign")
        assert club.overwrites(room) == before

    async def test_a_category_locks_all_that_is_in_it_but_never_the_match(self, club):
        category = club.guild.create_category("Members")
        lounge, club.channel = (club.guild.create_text_channel(name, category=category) for name in ("lounge", "arena"))
        await club.host.slash(club.channel, "setup room", channel=category)
        table = await club.match(format="deathmatch")
        assert (self.shut_out(club, lounge), self.shut_out(club, club.channel)) == (["Ann", "Bo"], [])
        assert f"{club.channel.mention} stays open" in table.last.content

    async def test_a_room_is_not_locked_over_a_match_whose_thread_has_archived_itself(self, club):
        await club.host.slash(club.channel, "setup room", channel=club.channel)
        table = await club.match(format="deathmatch", prep=1, ready=False)
        club.env.backend.edit_channel(table.channel.id, {}, thread_metadata={"archived": True})
        await club.wait(61)
        assert self.shut_out(club, club.channel) == []
        assert "stays open" in table.last.content

    async def test_what_cannot_be_locked_is_said_and_play_goes_on(self, club, room):
        club.deny_bot(room, manage_roles=True)
        table = await club.match(club.ann, club.join("Boss", administrator=True), format="deathmatch")
        assert "**Boss** is an administrator" in table.last.content
        assert f"I can't lock {room.mention}: I need Manage Roles" in table.last.content
        assert is_in_play(table.last)

    async def test_a_lock_that_the_bot_may_not_lift_is_reported_and_lifted_once_it_may(self, club, room):
        table = await club.match(format="deathmatch")
        club.deny_bot(room, manage_roles=True)
        await club.bo.slash(table.channel, "resign")
        assert "still locked" in said(await club.host.slash(club.channel, "setup show"))
        club.deny_bot(room)
        await club.env.settle()
        assert self.shut_out(club, room) == []

    async def test_a_room_that_is_dropped_is_not_locked(self, club, room):
        await club.host.slash(club.channel, "setup room", channel=room, locked=False)
        await club.match(format="deathmatch")
        assert self.shut_out(club, room) == []


class TestUnlocking:
    @pytest.fixture
    async def room(self, club):
        """Gives a member room that Ann may see through an overwrite of her own."""
        room = club.guild.create_text_channel("allies")
        club.overwrite(room, club.ann, allow=VIEW)
        await club.host.slash(club.channel, "setup room", channel=room)
        return room

    async def test_a_mute_added_during_the_match_stands(self, club, room):
        table = await club.match(format="deathmatch")
        for player in table.players:
            allow, deny = club.overwrites(room)[player.id]
            club.overwrite(room, player, allow, deny | MUTE)
        await club.bo.slash(table.channel, "resign")
        assert club.overwrites(room) == {club.ann.id: (VIEW, MUTE), club.bo.id: (0, MUTE)}

    @pytest.mark.parametrize("locked_again", [False, True])
    async def test_someone_removed_from_a_private_room_is_not_let_back_in(self, club, room, locked_again):
        table = await club.match(format="deathmatch")
        club.env.backend.delete_overwrite(room.id, club.ann.id)
        if locked_again:
            await club.restart()
        await club.bo.slash(table.channel, "resign")
        assert club.overwrites(room) == {}

    async def test_someone_who_was_shut_out_before_stays_out(self, club, room):
        club.overwrite(room, club.bo, deny=VIEW)
        await club.bo.slash((await club.match(format="deathmatch")).channel, "resign")
        assert club.overwrites(room)[club.bo.id] == (0, VIEW)

    async def test_a_lock_of_an_earlier_release_is_lifted_whole(self, club, room):
        row = {"guild_id": club.guild.id, "channel_id": room.id, "user_id": club.ann.id, "allow": VIEW, "deny": 0}
        await club.parts.db.write(lambda db: db.execute(insert(queries.room_locks), row))
        club.overwrite(room, club.ann, deny=VIEW | MUTE | REACT)
        await club.restart()
        assert club.overwrites(room) == {club.ann.id: (VIEW, REACT)}


async def test_a_room_keeps_its_first_state_until_the_last_match_ends(db):
    first, second = [await begin(db, DEATHMATCH, match_terms(DEATHMATCH).rules, ANN, BO) for _ in range(2)]
    original = queries.Lock(SERVER, 8, ANN, 1 << 62, 0, 1024)
    await db.write(queries.hold, first.id, [original])
    await db.write(queries.hold, second.id, [queries.Lock(SERVER, 8, ANN, 0, 1024, 1024)])
    await act(db, first, Action(Kind.RESIGN, NOON, 0))
    assert await db.read(queries.unheld) == []
    await act(db, second, Action(Kind.RESIGN, NOON, 0))
    assert await db.read(queries.unheld, SERVER) == [original]
