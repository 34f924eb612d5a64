import asyncio
import re
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from itertools import cycle
from random import Random
from typing import NamedTuple

import pytest

from tests.rig.entrants import Entrants
from tests.rig.playing import WatchedBot, next_board
from tests.rig.reading import haps_in, is_in_play, wrongs_in
from tests.rig.standin import StandIn
from triadbot.game.actions import SECOND
from triadbot.game.formats.races import RACE
from triadbot.game.formats.registry import FORMATS
from triadbot.play.outages import HARMLESS_OUTAGE
from triadbot.standin.permissions import BOT, Permission
from triadbot.store import games
from triadbot.store.database import Database

VERDICTS = {"is a Hap": "right", "is not a Hap": "wrong", "was already found": "repeated", "was taken": "beaten"}
GYUL_VERDICT = re.compile(r"[✅❌] \W*Gyul[^·\n]*")
LONG_OUTAGE_EVERY = 20

# A racer's run is played through the race that it belongs to.
PLAYED = set(FORMATS) - {RACE.key}


class Told(NamedTuple):
    format: str
    kind: str
    verdict: str | None
    calls: list[int]
    """The verdict is on one of these calls. A call that a kill left unanswered has its verdict in the next answer."""


class Regulars:
    """Two people who play one format for ever, and note each verdict that they are sent."""

    def __init__(self, discord, server, format_, told):
        self.discord, self.server, self.format, self.told = discord, server, format_, told
        self.rng, self.channel, self.people = Random(format_), None, ()
        self.called, self.unanswered_gyuls = Counter(), []

    async def play(self):
        while True:
            with suppress(TimeoutError):
                # Not `wait_for`, which in Python 3.11 can swallow the cancellation that ends this loop.
                async with asyncio.timeout(3):
                    await self.step()
            await asyncio.sleep(self.rng.uniform(0, 0.1))

    async def step(self):
        # A break starts afresh after each kill and would never end, so a match that reaches one is left there.
        messages = self.channel.messages.values() if self.channel else ()
        shown = [each for each in messages if each.buttons or " is over\n" in each.content]
        labels = {button.label for button in shown[-1].buttons} if shown else set()
        if "Ready" in labels:
            for person in self.people:
                await person.run(self.channel, "ready").acknowledged()
        elif shown and is_in_play(shown[-1]):
            await self.call(shown[-1])
        else:
            await self.begin()

    async def begin(self):
        if self.format == "race":
            # A server may have only five open races.
            self.server = self.discord.add_server()
        # New people each time, since a Daily has one attempt. In a thread, a match is played in place.
        self.channel = self.discord.add_thread(self.discord.add_channel(self.server))
        self.called, self.unanswered_gyuls = Counter(), []
        self.people = first, second = [self.discord.add_person(name, self.server) for name in ("ann", "bo")]
        if FORMATS[self.format].pace.has_turns:
            challenge = await first.run(self.channel, "challenge", opponent=second, format=self.format).answer()
            await second.press(challenge, "Accept").answer()
            await self.channel.next_message()
        elif self.format in ("daily", "race"):
            await first.press(await first.run(self.channel, self.format).answer(), "Start").answer()
        else:
            await first.run(self.channel, self.format).answer()

    async def call(self, shown):
        on_turn = [each for each in self.people if f"<@{each.id}>" in shown.content]
        person = self.rng.choice(self.people) if self.format == "hunt" else (on_turn or self.people)[0]
        # A board repeats earlier verdicts, so no call is made whose verdict could be worded like an earlier one's.
        found = "".join(re.findall(r"Found: .*", shown.content))
        haps = [hap for hap in haps_in(shown) if self.called[hap] == (hap in found)]
        if not (trios := haps * 10 + [each for each in wrongs_in(shown) if not self.called[each]][:10]):
            await self.begin()
            return
        trio = self.rng.choice(trios)
        if self.format == "puzzle":
            # An answer that changes nothing is not stored again.
            self.called[trio] += 1
            call = person.run(self.channel, "answer", grid=1, cards=trio)
            if f"Grid 1: {trio}" in (await call.answer()).content:
                self.told.append(Told(self.format, "answer", None, [call.id]))
            # The receipt has a button, but no grid.
            await person.run(self.channel, "puzzle").answer()
        elif self.format == "deathmatch":
            call = person.run(self.channel, "hap", cards=f"gyul {trio}")
            if re.search(r"fails|wins the round", (await call.answer()).content):
                verdict = "right" if haps_in(shown) == [trio] else "wrong"
                self.told.append(Told(self.format, "list", verdict, [call.id]))
        elif self.rng.random() < 0.1:
            await self.gyul(person, shown)
        else:
            self.called[trio] += 1
            call = person.say(self.channel, f"hap {trio}")
            verdicts = {
                f"**{trio}** {words}": verdict
                for words, verdict in VERDICTS.items()
                if (verdict in ("right", "wrong")) == (self.called[trio] == 1)
            }

            def is_the_reply(each):
                is_a_refusal = each.id > call.id and f"**{person.name}**:" in each.content
                return is_a_refusal or any(words in each.content for words in verdicts)

            reply = await next_board(self.channel, is_the_reply, within=60)
            for words, verdict in verdicts.items():
                if words in reply.content:
                    self.told.append(Told(self.format, "hap", verdict, [call.id]))

    async def gyul(self, person, shown):
        call = person.run(self.channel, "gyul")
        self.unanswered_gyuls.append(call.id)
        answer = await call.answer()
        calls, self.unanswered_gyuls = self.unanswered_gyuls, []
        # After an outage a call only shows the board again, which may still hold the verdict on an earlier Gyul.
        if new := list(Counter(GYUL_VERDICT.findall(answer.content)) - Counter(GYUL_VERDICT.findall(shown.content))):
            self.told.append(Told(self.format, "gyul", "right" if "✅" in new[-1] else "wrong", calls))


class Season:
    """Tournaments of each system, which follow one another for as long as the kills go on."""

    def __init__(self, discord, server, entrants):
        self.discord, self.server, self.entrants = discord, server, entrants
        self.events, self.playing, self.systems = [], None, cycle(("knockout", "swiss", "league"))

    async def go_on(self):
        """Starts the next tournament if the last has ended. The bot must stay up meanwhile."""
        if self.playing and not self.playing.done():
            return
        await self.finish()
        event = Entrants(self.discord, self.server, f"cup{len(self.events)}", self.entrants)
        await event.host.run(event.channel, "rules save", name="one", base="show", rounds=1).answer()
        await event.sign_up(system=next(self.systems), rules="one")
        await event.start()
        self.events.append(event)
        self.playing = asyncio.create_task(event.play())

    async def finish(self):
        if self.playing:
            await asyncio.wait_for(self.playing, 120)


async def test_kill_9_during_play_in_every_format_loses_and_repeats_nothing(request, full_size):
    rng, told = Random(9), []
    async with StandIn(rate_limits=False) as discord:
        server = discord.add_server(with_bot=False)
        discord.add_bot(server, BOT | Permission.MANAGE_MESSAGES)
        regulars = [Regulars(discord, server, key, told) for key in sorted(PLAYED)]
        season = Season(discord, discord.add_server(), 5 if full_size else 2)
        async with WatchedBot(discord) as bot:
            for kill in range(request.config.getoption("kills") or (200 if full_size else 5)):
                if kill:
                    # After a long outage, runs lose their rank and a racer's grid starts again.
                    await asyncio.sleep(0 if kill % LONG_OUTAGE_EVERY else HARMLESS_OUTAGE / SECOND + 2)
                    await bot.start()
                await season.go_on()
                playing = [asyncio.create_task(each.play()) for each in regulars]
                # Each life lasts for some verdicts and not for some time, so a slow machine tests as much.
                enough = len(told) + rng.randint(5, 60)
                async with asyncio.timeout(60):
                    while len(told) < enough or {each.format for each in told} != PLAYED:
                        assert not (await asyncio.wait(playing, timeout=0.02))[0], playing
                await bot.kill()
                # What was sent just before the kill must be noted too.
                await asyncio.sleep(0.1)
                for task in playing:
                    task.cancel()
                assert {type(each) for each in await asyncio.gather(*playing, return_exceptions=True)} == {
                    asyncio.CancelledError
                }
            await check_stored(bot.database, told)
            await bot.start()
            await season.finish()
            matches = [await event.check_results(bot.database) for event in season.events]
            assert " ERROR triadbot" not in bot.log
            print(f"{sum(matches)} matches in {len(matches)} tournaments, each played once")


async def check_stored(file, told):
    with closing(sqlite3.connect(file)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        calls = db.execute("SELECT source_id, kind, trios, verdict FROM actions WHERE source_id").fetchall()
        ids = [game_id for (game_id,) in db.execute("SELECT id FROM games")]
    assert {each.format for each in told} == PLAYED
    stored = {(source, kind, verdict) for source, kind, _, verdict in calls}
    assert [each for each in told if not stored & {(call, each.kind, each.verdict) for call in each.calls}] == []
    assert max(Counter(call[:3] for call in calls).values()) == 1

    db = Database(str(file))
    for record in await db.read(games.load_many, ids):
        state = record.format.begin(record.rules, record.log[0].action)
        for entry in record.log[1:]:
            step = state.apply(entry.action)
            state = step.state
            assert step.verdict == entry.verdict
    await db.close()
    print(f"{len(told)} verdicts in {len(ids)} games, all stored once")


@pytest.mark.parametrize("signal", ["terminate", "interrupt"])
async def test_a_signal_ends_the_process_cleanly_within_five_seconds_even_in_mid_send(scene, signal):
    # A fork skips the interpreter's own ending, where some warnings are printed.
    await scene.bot.kill()
    scene.bot.forked = False
    await scene.bot.start()
    scene.bot.forked = True
    shown = await scene.practice()
    hang = scene.discord.faults.hang("POST /channels/*/messages")
    scene.ann.say(scene.channel, haps_in(shown)[0])
    await hang.struck()
    assert await getattr(scene.bot, signal)(within=5) == 0
    assert "Traceback" not in scene.bot.log
    assert "Unclosed" not in scene.bot.log
    await scene.bot.start()
    assert f"Found: {haps_in(shown)[0]}" in (await scene.ann.run(scene.channel, "grid").answer()).content


async def test_a_signal_ends_the_process_while_the_gateway_is_down(scene):
    with scene.discord.gateway.refusing():
        scene.discord.gateway.drop()
        await scene.bot.until_health(503)
        assert await scene.bot.terminate(within=5) == 0


async def test_a_result_that_was_saved_but_never_sent_is_told_after_the_restart(scene):
    shown = await scene.practice()
    hang = scene.discord.faults.hang("POST /channels/*/messages")
    scene.ann.say(scene.channel, " ".join([*haps_in(shown), "gyul"]))
    await hang.struck()
    await scene.bot.kill()
    await scene.bot.start()
    await next_board(scene.channel, lambda each: "Solved" in each.content)
