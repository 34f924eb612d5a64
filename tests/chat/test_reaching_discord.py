"""The sender, the limiter and the gateway's checks, in this process and over the stand-in's sockets."""

import asyncio
import time
from dataclasses import replace
from types import SimpleNamespace

import aiohttp
import discord
import pytest

from tests.rig.forking import PATIENT_SECONDS
from tests.rig.standin import StandIn
from triadbot.app import assemble
from triadbot.chat import interaction, internals, limiter
from triadbot.chat.failures import reaching_discord
from triadbot.chat.post import Attachment, KeptPictures, Post
from triadbot.features.matches.queries import MatchSettings
from triadbot.features.matches.venues import open_venue
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.settings import load_settings
from triadbot.standin.limits import Rate
from triadbot.standin.waiting import PATIENCE

SEND = "POST /channels/*/messages"


class Connected:
    def __init__(self, standin):
        self.discord, self.server = standin, standin.add_server()
        self.channel, self.ann = standin.add_channel(self.server), standin.add_person("ann", self.server)
        self.bot = assemble(load_settings())
        self.sender, self.gateway = self.bot.parts.sender, self.bot.parts.gateway

    async def hear_all(self):
        assert await self.gateway.confirm(self.server.id, self.bot.parts.clock.now())


@pytest.fixture
async def live(home, monkeypatch):
    # The bot sets these for the whole process.
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    socket = discord.gateway.DiscordWebSocket
    monkeypatch.setattr(socket, "DEFAULT_GATEWAY", socket.DEFAULT_GATEWAY)
    monkeypatch.setattr(interaction, "DEFER_AFTER_SECONDS", PATIENT_SECONDS)
    async with StandIn() as standin:
        monkeypatch.setenv("TRIADBOT_API_URL", standin.api_url)
        monkeypatch.setenv("TRIADBOT_REQUESTS_A_SECOND", "50")
        live = Connected(standin)
        await live.bot.login(standin.token)
        connection = asyncio.create_task(live.bot.connect())
        await live.bot.wait_until_ready()
        yield live
        await live.bot.close()
        await connection


async def test_an_edit_keeps_the_picture_is_timed_by_discord_and_is_heard(live):
    channel, deleted = live.channel, []
    live.gateway.channels.on_delete.append(lambda *ids: deleted.append(ids))
    board = await live.sender.send(channel.id, Post("one", attachments=[Attachment("a.png", b"png")], silent=True))
    before = channel.messages[board]
    edited_at = await live.sender.edit(channel.id, board, Post("two"), same_pictures=True)
    after = channel.messages[board]
    assert (before.silent, after.content, after.attachments) == (True, "two", before.attachments)
    assert edited_at == round(discord.utils.parse_time(after.edited).timestamp() * 1000)

    talk = live.ann.say(channel, "hello")
    live.discord.delete_message(after)
    await live.bot.wait_for("raw_message_delete", timeout=PATIENCE)
    assert (live.gateway.channels.newest(channel.id), deleted) == (talk.id, [(channel.id, board)])
    with pytest.raises(GoneError):
        await live.sender.edit(channel.id, board, Post("three"))


async def test_the_echo_of_an_edit_is_proof_for_its_own_server_alone(live):
    other = live.discord.add_server()
    await live.bot.wait_for("guild_join", timeout=PATIENCE)
    board = await live.sender.send(live.channel.id, Post("one"))
    await asyncio.sleep(0.01)
    edited_at = await live.sender.edit(live.channel.id, board, Post("two"))
    live.discord.delete_message(live.channel.messages[board])
    await live.bot.wait_for("raw_message_delete", timeout=PATIENCE)
    assert (live.gateway.hears(live.server.id, edited_at), live.gateway.hears(other.id, edited_at)) == (True, False)


async def test_nothing_is_sent_to_a_server_that_the_bot_has_left_until_it_is_added_again(live):
    thread = live.discord.add_thread(live.channel)
    board = await live.sender.send(live.channel.id, Post("one"))
    live.discord.remove_bot(live.server)
    await live.bot.wait_for("guild_remove", timeout=PATIENCE)
    await asyncio.sleep(0)  # The cog's listener has a task of its own.
    for request in (live.sender.edit(live.channel.id, board, Post("two")), live.sender.send(thread.id, Post("two"))):
        with pytest.raises(GoneError, match="not in the server"):
            await request
    assert live.discord.traffic.invalid == 0

    live.discord.add_bot(live.server)
    await live.bot.wait_for("guild_join", timeout=PATIENCE)
    await live.sender.edit(live.channel.id, board, Post("three"))
    assert live.channel.messages[board].content == "three"


async def test_each_of_the_librarys_own_retries_passes_the_limiter(live):
    before = live.bot.limiter.requests
    live.discord.faults.throttle(SEND, 0.01, times=2)
    await live.sender.send(live.channel.id, Post("one"))
    assert (live.bot.limiter.requests - before, live.bot.limiter.refusals, len(live.channel.messages)) == (3, 2, 1)


async def test_a_routes_limit_draws_no_refusal_and_is_waited_out_by_those_who_can_wait(live):
    live.discord.limits.threads = Rate(2, 300)
    channel = live.bot.get_channel(live.channel.id)
    made = [await open_venue(channel, MatchSettings(), [], "match", [], Post("hi")) for _ in range(3)]
    assert list(map(bool, made)) == [True, True, False]

    live.discord.limits.threads = Rate(2, 0.5)
    live.discord.add_channel(live.server)
    other = await live.bot.wait_for("guild_channel_create", timeout=PATIENCE)
    assert all(await asyncio.gather(*(other.create_thread(name=name) for name in "abcd")))
    assert live.discord.traffic.rate_limited == 0


@pytest.mark.parametrize("mishap", ["dropped", "refused", "forgotten"])
async def test_a_picture_that_cannot_be_kept_is_uploaded_again(live, mishap):
    post, messages = Post("one", attachments=[Attachment("a.png", b"png", "A grid")]), live.channel.messages
    board = await live.sender.send(live.channel.id, post)
    if mishap == "dropped":
        messages[board] = replace(messages[board], attachments=())
    elif mishap == "refused":
        live.discord.faults.fail("PATCH *", 400, code=50035)
    else:
        live.sender.pictures = KeptPictures()
    await live.sender.edit(live.channel.id, board, replace(post, text="two"), same_pictures=True)
    (picture,) = messages[board].attachments
    assert (messages[board].content, picture.data, picture.alt) == ("two", b"png", "A grid")
    await live.sender.edit(live.channel.id, board, replace(post, text="three"), same_pictures=True)
    assert messages[board].attachments == (picture,)


async def test_a_press_whose_picture_is_gone_brings_it_back(live):
    shown = await live.ann.run(live.channel, "practice").answer()
    kept = await live.ann.press(shown, "1").answer()
    assert kept.attachments == shown.attachments
    live.channel.messages[shown.id] = replace(kept, attachments=())
    press = live.ann.press(kept, "2")
    await press.answer()
    assert [each.alt for each in (await press.answer()).attachments] == [shown.attachments[0].alt]


async def test_only_discords_own_403_is_a_lost_permission(live):
    faults = live.discord.faults
    faults.cloudflare(SEND)
    faults.fail(SEND, 403, code=40333)
    faults.fail(SEND, 403)
    for error in (UndeliveredError, UndeliveredError, GoneError):
        with pytest.raises(error):
            await live.sender.send(live.channel.id, Post("one"))


def through_a_token(live):
    """Returns a request of the kind that an interaction makes."""
    hook = discord.Webhook.partial(1, "token", client=live.bot)
    return hook.send("one")


@pytest.fixture
def limiter_clock(live, monkeypatch):
    """Stops the limiter's clock, so that it moves only when the test adds to `now`."""
    clock = SimpleNamespace(now=time.monotonic())
    monkeypatch.setattr(limiter, "_now", lambda: clock.now)
    return clock


async def test_nothing_is_sent_for_as_long_as_cloudflare_asks(live, limiter_clock):
    live.discord.faults.cloudflare(SEND, 429, retry_after=10)
    live.discord.traffic.clear()
    for request in (*(live.sender.send(live.channel.id, Post("one")) for _ in range(2)), through_a_token(live)):
        with pytest.raises(UndeliveredError), reaching_discord():
            await request
        limiter_clock.now += 4
    assert live.discord.traffic.count() == 1
    assert await live.sender.send(live.channel.id, Post("two")) in live.channel.messages


async def test_refused_interaction_requests_are_counted_and_stop_short_of_a_ban(live, limiter_clock):
    live.discord.faults.cloudflare("POST /webhooks/*", times=None)
    for _ in range(100):
        with pytest.raises(UndeliveredError), reaching_discord():
            await through_a_token(live)
    assert 50 < live.bot.limiter.refusals == live.discord.traffic.invalid < 60


async def test_a_long_wait_for_an_interaction_is_not_slept_through(live):
    live.discord.faults.throttle("POST /webhooks/*", 600)
    with pytest.raises(discord.RateLimited):
        await through_a_token(live)


async def test_a_hung_send_gives_up(live):
    session = internals._session_of(live.bot)
    assert session.timeout.sock_read == internals.HANG_SECONDS
    # The limit is shortened only now, since a stall during the login could outlast it.
    session._timeout = aiohttp.ClientTimeout(sock_read=0.1)
    with live.discord.faults.hang(SEND, times=None), pytest.raises(UndeliveredError, match="Timeout"):
        await live.sender.send(live.channel.id, Post("one"))
