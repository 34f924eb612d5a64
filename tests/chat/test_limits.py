import gc

import discord

from tests.club import said
from tests.rig.reading import haps_in, wrong_in
from triadbot.chat.boards import ChannelBoard, PrivateBoard
from triadbot.chat.ids import Recent, SeenEvents
from triadbot.play import limits
from triadbot.play.live import LiveGame


def watch_memory(*kinds):
    """Returns a function that lists the live objects of these types that were made after this call."""
    earlier = {id(each): each for each in gc.get_objects() if type(each) in kinds}

    def new_objects():
        gc.collect()
        return [each for each in gc.get_objects() if type(each) in kinds and id(each) not in earlier]

    return new_objects


async def test_a_person_may_start_thirty_games_a_minute(club):
    for _ in range(30):
        assert not (await club.ann.slash(club.channel, "practice")).ephemeral
    assert "more than 30 new games in a minute" in said(await club.ann.slash(club.channel, "practice"))
    await club.wait(60)
    assert not (await club.ann.slash(club.channel, "practice")).ephemeral


async def test_a_flood_of_calls_is_refused_once(club):
    wrong = wrong_in((await club.ann.slash(club.channel, "practice")).response)
    with club.as_the_bot():
        club.parts.calls.calls_a_minute.spend(club.ann.id, limits.CALLS_A_MINUTE - 1)
    for _ in range(10):
        await club.ann.send(club.channel, wrong)
    verdict, refusal = club.posts()
    assert "is not a Hap" in verdict.content
    assert "more than 300 calls" in refusal.content


async def test_a_flood_of_unclear_calls_stops_being_answered(club):
    await club.ann.slash(club.channel, "practice")
    before = len(club.posts())
    for _ in range(30):
        await club.ann.send(club.channel, "hap")
    assert len(club.posts()) - before == limits.NOTICES_A_MINUTE


async def test_a_list_has_a_longest_length(club):
    await club.ann.slash(club.channel, "practice")
    assert "at most 40" in said(await club.ann.slash(club.channel, "hap", cards="159, " * 41))


async def test_a_person_and_a_server_have_only_so_many_games_going(club, monkeypatch):
    for _ in range(limits.LIVE_GAMES_A_PERSON):
        await club.ann.slash(club.channel, "play")
    assert "has 10 games going" in said(await club.ann.slash(club.channel, "play"))
    monkeypatch.setattr("triadbot.play.lobby.LIVE_GAMES_A_SERVER", 10)
    assert "This server has 10 games going" in said(await club.bo.slash(club.channel, "hunt"))


async def test_finished_games_leave_nothing_in_memory(club):
    new_objects = watch_memory(LiveGame, ChannelBoard, PrivateBoard)
    await club.solve(club.ann)
    await club.solve(club.ann, "daily")
    await club.bo.slash((await club.match(format="deathmatch")).channel, "resign")
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    assert new_objects()
    await club.ann.send(club.channel, f"hap {', '.join(haps_in(hunt))} gyul")
    # For a moment, a late Gyul is still taken to be for that hunt.
    await club.wait(31)
    assert new_objects() == []


async def test_commands_and_presses_are_freed_after_their_games_with_no_garbage_collection(club, request):
    gc.disable()
    request.addfinalizer(gc.enable)
    await club.solve(club.ann)
    page = (await club.ann.slash(club.channel, "help")).response
    await club.ann.click(page, label="First lesson")
    await club.wait(31)
    assert [
        each for each in gc.get_objects() if type(each) is discord.Interaction and each.client is club.env.bot
    ] == []


def test_only_the_keys_that_were_set_last_are_kept():
    recent = Recent(2)
    for number, key in enumerate("abac"):
        recent[key] = number
    assert recent == {"a": 2, "c": 3}


def test_an_event_is_new_only_once():
    seen = SeenEvents()
    assert [seen.is_new(each) for each in (1, 2, 1)] == [True, True, False]
