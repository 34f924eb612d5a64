import discord
import pytest

from tests.features.tournaments.events import create

MINUTE = 60


def open_tables(club, parent=None):
    threads = (club.env.backend.get_channel(each.id) for each in (parent or club.channel).threads)
    return sorted(each.name for each in threads if not each.thread_metadata.archived)


async def checked_in(club, count, **options):
    event = await create(club, count, start=False, at="in 1 hour", **options)
    assert open_tables(club) == []
    await club.wait(50 * MINUTE + 1)
    return event


@pytest.mark.parametrize("in_forum", [False, True])
async def test_public_tables_are_made_in_the_check_in_and_serve_every_round(club, in_forum):
    parent = club.guild.create_forum_channel("arena") if in_forum else club.channel
    if in_forum:
        await club.host.slash(club.channel, "setup matches", forum=parent)
    event = await checked_in(club, 4, system="swiss")
    assert open_tables(club, parent) == ["Cup, table 1", "Cup, table 2"]
    made = {each.id for each in parent.threads}
    await event.host("tournament start")
    for winners in ((club.ann, club.bo), (club.ann, club.cy)):
        assert {event.table_of(each).channel.id for each in winners} == made
        table = event.table_of(club.ann)
        assert club.notified(table.last) == sorted(each.id for each in table.players)
        await event.win(*winners)
    assert "**Ann** is the champion" in event.text
    assert {each.id for each in parent.threads} == made


async def test_a_private_table_is_made_a_round_ahead_and_is_never_passed_on(club):
    await club.host.slash(club.channel, "setup matches", private=True)
    event = await create(club, 3)
    semi_final, made = event.table_of(club.bo).channel.id, {each.id for each in club.channel.threads}
    await event.win(club.bo)
    first_final = event.table_of(club.ann).channel.id
    assert {semi_final, first_final} == made
    await event.host("referee award", player=club.cy, game=int((await event.sheet("matches"))[1]["game"]))
    assert event.table_of(club.ann).channel.id not in made


@pytest.mark.parametrize("may_delete", [True, False])
async def test_a_cancel_deletes_unused_tables_or_else_archives_them(club, may_delete):
    club.deny_bot(club.channel, manage_threads=not may_delete)
    event = await checked_in(club, 4)
    assert len(open_tables(club)) == 2
    await club.restart()
    await event.host("tournament cancel")
    assert (open_tables(club), len(club.channel.threads)) == ([], 0 if may_delete else 2)


async def test_an_unused_table_where_people_have_talked_is_archived_and_not_deleted(club):
    event = await checked_in(club, 4)
    table = club.channel.threads[0]
    talk = await club.ann.send(table, "good luck, all")
    await event.host("tournament cancel")
    assert (open_tables(club), [each.id for each in club.channel.threads]) == ([], [table.id])
    assert club.still_has(talk)


async def test_tables_of_those_who_did_not_check_in_are_removed_at_the_start(club):
    event = await checked_in(club, 4)
    for player in (club.ann, club.bo):
        await event.press(player, "Check in")
    await club.wait(10 * MINUTE)
    assert open_tables(club) == ["Cup, table 1"]


async def test_a_round_with_hours_gets_its_tables_just_before_the_start(club):
    await checked_in(club, 2, hours=24)
    assert open_tables(club) == ["Cup, table 1"]


async def test_public_tables_are_not_used_once_the_server_wants_its_matches_private(club):
    event = await checked_in(club, 2)
    await club.host.slash(club.channel, "setup matches", private=True)
    await event.host("tournament start")
    (thread,) = club.channel.threads
    assert club.env.backend.get_channel(thread.id).type == discord.ChannelType.private_thread.value
