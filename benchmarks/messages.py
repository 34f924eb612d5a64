"""What a whole keypad match costs in messages, requests and upload."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat

from benchmarks.rig import Figure, real_bot
from tests.rig.reading import haps_in, is_in_play, wrong_in
from tests.rig.standin import StandIn
from tests.rig.traffic import Request
from triadbot.standin import Channel, Message, Person

_MATCH_SECONDS = 240
_PRESS_EVERY = 0.1


@dataclass(frozen=True, slots=True)
class Cost:
    rounds: int
    messages: int
    """In the match's thread, private notices included."""
    requests: list[Request]
    """With the bot's token, from the first press on."""
    uploads: list[int]
    """The size of each request that changed a board and left its grid in play."""
    moves: int
    time_outs: int


async def messages() -> list[Figure]:
    against_the_ai, between_people = await asyncio.gather(_play(ai=True), _play(ai=False))
    figures = []
    for name, cost in (("between people", between_people), ("against the AI", against_the_ai)):
        most, upload = 2 * cost.rounds + 2, max(cost.uploads)
        figures += [
            Figure(
                f"A keypad match {name}: new messages",
                str(cost.messages),
                f"{cost.rounds} rounds, {cost.moves} calls and passes by people, {cost.time_outs} time-out",
                f"{most}: 2 a round, and 2 more",
                cost.messages <= most,
            ),
            Figure("… bot-token requests after its first press", str(len(cost.requests)), "", "0", not cost.requests),
            Figure("… the largest upload for a move", f"{upload / 1000:.1f} kB", "", "4 kB", upload <= 4000),
        ]
    return figures


async def _play(*, ai: bool) -> Cost:
    async with StandIn() as discord, real_bot(discord), asyncio.timeout(_MATCH_SECONDS):
        server = discord.add_server()
        parent, people = discord.add_channel(server), [discord.add_person(name, server) for name in ("ann", "bo")]
        if ai:
            people.pop()
            people[0].run(parent, "play", level="easy", quick=True)
        else:
            people[1].press(await people[0].run(parent, "challenge", opponent=people[1]).answer(), "Accept")
        thread = await parent.next_thread()
        opening = await thread.next_message()
        await asyncio.sleep(1)
        discord.traffic.clear()
        boards: list[Message] = []
        discord.listeners.append(lambda message: boards.append(message) if message.channel is thread else None)
        for person in people:
            await person.press(opening, "Ready").answer()
        moves = await _take_turns(people, boards)
        await asyncio.sleep(2)
    return _cost(discord, thread, boards, moves)


async def _take_turns(people: list[Person], boards: list[Message]) -> int:
    """The first turn runs out. Then each round has a wrong Hap, every Hap that is left, and Gyul."""
    moves, plan, board_id = 0, iter(()), None
    while not any(button.label == "Rematch" for button in boards[-1].buttons):
        await asyncio.sleep(_PRESS_EVERY)
        board = boards[-1]
        player = next((each for each in people if f"<@{each.id}>, your turn" in board.content), None)
        if not player or not any("ran out of time" in each.content for each in boards):
            continue
        if board.id != board_id:
            board_id, plan = board.id, chain([wrong_in(board)], haps_in(board), repeat("Gyul"))
        found = board.content.partition("Found:")[2].partition("\n")[0]
        for label in next(call for call in plan if call not in found).split("-"):
            with suppress(LookupError):
                await player.press(board, label).answer()
        moves += 1
    return moves


def _cost(discord: StandIn, thread: Channel, boards: list[Message], moves: int) -> Cost:
    log = list(discord.traffic.log)
    exempt = (" /interactions/", " /webhooks/", f" /channels/{thread.parent.id}/messages/")
    requests = [each for each in log if not any(part in each.line for part in exempt)]
    # A request reaches the stand-in just before the board that it makes.
    edits = (board for board in boards if board.edited and is_in_play(board))
    uploads = [max((each for each in log if each.at <= edit.at), key=lambda each: each.at).size for edit in edits]
    rounds = len({board.attachments[0].alt for board in boards if is_in_play(board)})
    time_outs = max(board.content.count("ran out of time") for board in boards)
    return Cost(rounds, len(thread.messages), requests, uploads, moves, time_outs)
