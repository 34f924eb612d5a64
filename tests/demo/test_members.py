import asyncio
from random import Random

import pytest

from triadbot.demo.actions import Actor
from triadbot.demo.chat import Chat
from triadbot.demo.furniture import LOUNGE
from triadbot.demo.members import LINES, Members
from triadbot.game.calls import read_calls
from triadbot.game.near_calls import near_call
from triadbot.language import speaking, tr
from triadbot.standin import StandIn


@pytest.mark.parametrize("language", ["en", "ko"])
async def test_the_others_chat_where_the_visitor_is_in_their_language_and_never_make_a_call(language):
    chat = Chat(StandIn(bot_id=5))
    ann, lounge = chat.people["Ann"], chat.discord.channels[LOUNGE]
    Actor(chat, ann).do({"type": "send", "channel": LOUNGE, "text": "hello"})
    with speaking(language):
        Actor(chat, ann).do({"type": "chatter", "on": True})
        lines = [tr(line) for line in LINES]
    with chat.playing(ann), chat.listening() as changed:
        chatter = asyncio.create_task(Members(chat, Random(1), speed=10_000).chatter())
        while len(lounge.messages) <= len(lines):
            changed.clear()
            await changed.wait()
        chatter.cancel()
    posts = list(lounge.messages.values())[1 : len(lines) + 1]
    assert [post.content for post in posts] == lines
    assert not {post.author.name for post in posts} & {"Ann", "Host"}
    assert [line for line in lines if read_calls(line, 9) or near_call(line, 9)] == []
