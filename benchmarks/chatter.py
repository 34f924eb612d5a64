"""What the bot leaves behind in a channel where people are talking about other things."""

from __future__ import annotations

import asyncio
from itertools import cycle, zip_longest

from benchmarks.rig import SETTLING_SECONDS, Figure, distant_discord, real_bot
from tests.rig.chat import CHAT
from tests.rig.playing import next_board
from tests.rig.reading import haps_in, is_in_play, wrong_in
from triadbot.game.calls import read_calls
from triadbot.standin import Channel, Message, Person

LINES, MOST_LEFT = 100, 3
_WAITS_SECONDS = 30


async def chatter(*, quick: bool) -> list[Figure]:
    """Five people play a hunt and two practice runs in one channel, and all of them chat between the calls."""
    # From someone who is playing, a line such as "3-2-1" is a call and not talk.
    lines = [line for line in CHAT if not read_calls(line, 9)][: LINES // 10 if quick else LINES]
    async with distant_discord() as discord, real_bot(discord):
        server = discord.add_server()
        channel = discord.add_channel(server)
        people = [discord.add_person(name, server) for name in ("ann", "bo", "cy", "di", "ed")]
        ann, bo, *hunters = people
        await asyncio.sleep(SETTLING_SECONDS)
        greeting, posted = set(channel.messages), set()
        discord.listeners.append(lambda message: posted.add(message.id) if message.author.bot else None)

        hunt = await hunters[0].run(channel, "hunt").answer()
        games = [list(zip(cycle(hunters), _calls_for(hunt)))]
        for person in (ann, bo):
            games.append([(person, call) for call in _calls_for(await person.run(channel, "practice").answer())])
        calls = [call for turn in zip_longest(*games) for call in turn if call]
        talk = list(zip(cycle(people), lines))
        for number, (person, call) in enumerate(calls):
            for talker, line in talk[number :: len(calls)]:
                talker.say(channel, line)
            await _call(channel, person, call, typed=person is not bo)
        await asyncio.sleep(SETTLING_SECONDS)
        left = [each for each in channel.messages.values() if _is_the_bots(each) and each.id not in greeting]
    pictures = [each for each in left if each.attachments]
    only_answers = ["The hunt is over" in each.content and not is_in_play(each) for each in pictures] == [True]
    return [
        Figure(
            f"The bot's messages left by a hunt and two practice runs amid {len(lines)} lines of chat",
            f"{len(left)}, of which {len(pictures)} with a picture",
            f"{len(posted)} were posted, for {len(calls)} calls",
            f"at most {MOST_LEFT}, and no grid but the hunt's answers",
            len(left) <= MOST_LEFT and only_answers,
        )
    ]


def _calls_for(board: Message) -> list[str]:
    return [*(f"hap {trio}" for trio in (wrong_in(board), *haps_in(board))), "gyul"]


def _is_the_bots(message: Message) -> bool:
    return message.author.bot and not message.ephemeral


async def _call(channel: Channel, person: Person, call: str, *, typed: bool) -> None:
    """Makes a call by typing or by command, and waits for its verdict."""
    name, _, cards = call.partition(" ")
    if typed:
        said = person.say(channel, call)
        verdict = f"**{cards}**" if cards else "Game "
        await next_board(channel, lambda each: each.id > said.id and verdict in each.content, within=_WAITS_SECONDS)
    else:
        await person.run(channel, name, **({"cards": cards} if cards else {})).answer(within=_WAITS_SECONDS)
