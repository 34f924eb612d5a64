import asyncio
from random import Random

import pytest

from tests.game.test_own_words import named
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn
from triadbot.demo.actions import Actor
from triadbot.demo.chat import Chat
from triadbot.demo.members import LINES, Members, grid_from, trios_among
from triadbot.demo.server import GAMES, LOUNGE
from triadbot.game.calls import read_calls
from triadbot.game.cards import Deck
from triadbot.game.grid import SOLO_HAPS, deal, write_trio
from triadbot.game.near_calls import near_call
from triadbot.language import speaking, tr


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


SHARED_WORDS = [
    named("cat,dog,owl", "dark red,dark blue,gold", "black,white,grey"),
    named("lightning bolt,heart,cloud", "dark red,red,dark blue", "dark grey,white,red"),
    named("cat,dog,owl", "light green,light grey,gold", "black,white,snow"),
    named("orange,heart,cloud", "orange,purple,blue", "sky blue,blue,snow"),
]


@pytest.mark.parametrize(
    ("deck", "design"), [*((deck, None) for deck in Deck), *((Deck.CLASSIC, design) for design in SHARED_WORDS)]
)
def test_a_member_finds_every_hap_from_the_cards_words(deck, design):
    for seed in range(30):
        grid = deal(deck, SOLO_HAPS, Random(seed))
        seen = grid_from("; ".join(grid.lines(design)))
        assert {"-".join(hap) for hap in trios_among(seen, flaws=0)} == set(map(write_trio, grid.haps))


def test_a_member_does_not_guess_at_words_that_can_be_read_in_two_ways():
    design = named("big star,big moon,star", "dark red,red,dark blue", "dark grey,white,red")
    grids = [deal(Deck.CLASSIC, SOLO_HAPS, Random(seed)) for seed in range(30)]
    seen = [grid_from("; ".join(grid.lines(design))) for grid in grids]
    assert {each and each.haps == grid.haps for each, grid in zip(seen, grids, strict=True)} == {None, True}


async def test_members_run_a_race_to_its_end_and_leave_the_visitors_run_alone():
    async with StandIn(rate_limits=False) as discord:
        chat = Chat(discord)
        ann, bo, cy, *_ = chat.people.values()
        async with BotProcess(discord) as bot:
            with chat.playing(ann), chat.listening() as changed:
                racing = asyncio.create_task(Members(chat, Random(1), speed=200).join_races())
                Actor(chat, ann).do({"type": "send", "channel": GAMES, "text": "/race count:2 players:@Bo @Cy"})
                async with asyncio.timeout(60):
                    while {each.viewer for each in chat.messages() if "Finished in" in each.text} != {bo, cy}:
                        changed.clear()
                        await changed.wait()
                racing.cancel()
            assert not [each for each in chat.messages() if each.viewer is ann]
            assert " ERROR " not in bot.log
