import asyncio
import math
from datetime import timedelta

import aiohttp
import discord
import pytest

from tests.standin.tiny_bot import PATIENCE


async def contents(bot, count):
    return [(await bot.hear()).content for _ in range(count)]


async def test_the_bot_hears_a_person_and_then_the_echo_of_its_own_reply(bot, general, ann):
    began = discord.utils.utcnow() - timedelta(milliseconds=2)
    call = ann.say(general, "ping")
    reply = await general.next_message()
    assert reply.content == "pong"
    assert reply.at > call.at
    heard, echo = await bot.hear(), await bot.hear()
    assert (heard.id, heard.author.id, heard.guild.id) == (call.id, ann.id, general.server.id)
    assert (echo.id, echo.author) == (reply.id, bot.user)
    assert began <= heard.created_at <= discord.utils.utcnow()


async def test_edits_and_deletes_reach_the_bot(bot, general, ann):
    message = ann.say(general, "159")
    ann.edit(message, "267")
    edited = (await bot.next_event("raw_message_edit")).message
    assert edited.content == "267"
    assert edited.edited_at is not None
    ann.delete(message)
    assert (await bot.next_event("raw_message_delete")).message_id == message.id


async def test_a_wrong_token_cannot_log_in(connect):
    with pytest.raises(discord.LoginFailure):
        await connect("wrong")


@pytest.mark.parametrize(("change", "code"), [({"token": "wrong"}, 4004), ({"shard": [2, 2]}, 4010)])
async def test_a_bad_identify_closes_the_socket(standin, change, code):
    async with aiohttp.ClientSession() as session, session.ws_connect(standin.gateway.url) as socket:
        await socket.receive_json()
        await socket.send_json({"op": 2, "d": {"token": standin.token, "intents": 1} | change})
        assert (await socket.receive(PATIENCE)).data == code


@pytest.mark.parametrize("options", [{"message_content": False}])
async def test_asking_for_message_content_without_the_switch_is_refused(connect):
    with pytest.raises(discord.PrivilegedIntentsRequired):
        await connect()


@pytest.mark.parametrize("options", [{"message_content": False}])
async def test_without_the_intent_only_dms_mentions_and_the_bots_own_words_are_readable(standin, connect, general, ann):
    bot = await connect(message_content=False)
    channel, mention = bot.get_channel(general.id), f"{standin.bot.mention} hap"
    ann.say(general, "hidden")
    ann.say(general, mention)
    ann.say(ann.dm, "direct")
    await channel.send("own")
    assert await contents(bot, 4) == ["", mention, "direct", "own"]
    assert [message.content async for message in channel.history()] == ["own", mention, ""]
    assert not bot.application.flags.gateway_message_content_limited


@pytest.mark.parametrize("options", [{"shard_count": 2}])
async def test_each_shard_gets_its_own_servers_and_dms_go_to_the_first(standin, connect):
    servers = [standin.add_server(shard=shard) for shard in (0, 1)]
    ann = standin.add_person("ann", *servers)
    bots = [await connect(shard_ids=[shard], shard_count=2) for shard in (0, 1)]
    assert [[guild.id for guild in bot.guilds] for bot in bots] == [[server.id] for server in servers]
    ann.say(ann.dm, "direct")
    for server, word in zip(servers[::-1], ("one", "zero"), strict=True):
        ann.say(standin.add_channel(server), word)
    assert await contents(bots[0], 2) == ["direct", "zero"]
    assert await contents(bots[1], 1) == ["one"]


@pytest.mark.parametrize("options", [{"shard_count": 3}])
async def test_servers_spread_over_the_recommended_shards(standin, connect):
    for _ in range(6):
        standin.add_server()
    bot = await connect()
    assert sorted(guild.shard_id for guild in bot.guilds) == [0, 0, 1, 1, 2, 2]


async def test_a_resume_replays_exactly_what_was_missed(standin, bot, general, ann):
    ann.say(general, "before")
    await bot.hear()
    standin.gateway.drop()
    ann.say(general, "first")
    ann.say(general, "second")
    await standin.gateway.connected()
    ann.say(general, "after")
    assert await contents(bot, 3) == ["first", "second", "after"]
    assert (standin.gateway.identifies[0], standin.gateway.resumes[0]) == (1, 1)


@pytest.mark.parametrize("end", [lambda gateway: gateway.drop(resume=False), lambda gateway: gateway.invalidate()])
async def test_events_are_lost_with_the_session(standin, bot, general, ann, end):
    end(standin.gateway)
    ann.say(general, "lost")
    await standin.gateway.connected()
    ann.say(general, "after")
    assert await contents(bot, 1) == ["after"]
    assert (standin.gateway.identifies[0], standin.gateway.resumes[0]) == (2, 0)


async def test_a_refused_bot_comes_back_when_it_is_let_in(standin, bot, monkeypatch):
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda _: 0.01)
    gateway = standin.gateway
    with gateway.refusing():
        gateway.drop()
        await gateway.changed.until(lambda: gateway.refusals >= 2, "two attempts", PATIENCE)
        assert gateway.identifies[0] == 1
    await gateway.connected()
    # After a failed attempt discord.py does not try to resume again.
    assert gateway.identifies[0] == 2


async def test_a_silent_gateway_delivers_late(standin, bot, general, ann):
    with standin.gateway.silent():
        ann.say(general, "late")
        await asyncio.sleep(0.1)
        assert bot.heard.empty()
    assert await contents(bot, 1) == ["late"]
    assert standin.gateway.resumes[0] == 0


@pytest.mark.parametrize("options", [{"heartbeat_interval": 0.05}])
async def test_heartbeats_are_answered_and_the_bot_resumes_when_the_answers_stop(standin, bot, general, ann):
    while not math.isfinite(bot.latency):  # noqa: ASYNC110 - discord.py has no event for an answered heartbeat
        await asyncio.sleep(0.01)
    assert standin.gateway.resumes[0] == 0
    with standin.gateway.silent():
        # Only this socket gets a short time-out, since a busy machine could cause one by chance.
        bot.shards[0]._parent.ws._keep_alive.heartbeat_timeout = 0.2
        ann.say(general, "replayed")
        assert await contents(bot, 1) == ["replayed"]
        assert standin.gateway.resumes[0] == 1


async def test_events_can_come_twice_or_out_of_order(standin, bot, general, ann):
    with standin.gateway.holding() as held:
        ann.say(general, "first")
    with standin.gateway.doubling():
        ann.say(general, "second")
    standin.gateway.deliver(held)
    assert await contents(bot, 3) == ["second", "second", "first"]


async def test_the_bot_can_be_removed_from_a_server_and_added_again(standin, bot, server, channel):
    standin.remove_bot(server)
    assert (await bot.next_event("guild_remove")).id == server.id
    with pytest.raises(discord.Forbidden, match="50001"):
        await channel.send("hello?")
    standin.add_bot(server)
    assert (await bot.next_event("guild_join")).get_channel(channel.id).name == "general"
    await channel.send("back")
