"""More silent matches than Discord's limit can serve. `--full-size` has 700 of them, at the real 50 a second."""

import asyncio
from collections import defaultdict

from tests.rig.playing import WatchedBot, shown_at
from tests.rig.reading import is_in_play
from triadbot.standin.limits import Rate

SETTING = "TRIADBOT_REQUESTS_A_SECOND"


async def begin(discord, channel, players, seconds):
    first, second = players
    challenge = await first.run(channel, "challenge", opponent=second, format="finale", seconds=seconds).answer()
    second.press(challenge, "Accept")
    opening = await channel.next_message(lambda each: "Ready" in [button.label for button in each.buttons])
    await first.press(opening, "Ready").answer()
    return opening


async def test_silent_matches_and_a_restart_only_slow_the_games(stage, full_size):
    discord, count = stage.discord, 700 if full_size else 16
    rate, seconds = (50, 10) if full_size else (count // 4, 3)
    servers = [discord.add_server() for _ in range(count)]
    # In a thread, a match is played in place.
    tables = {
        discord.add_thread(discord.add_channel(server)): [discord.add_person(name, server) for name in ("ann", "bo")]
        for server in servers
    }
    shown = defaultdict(list)

    def note(message):
        if is_in_play(message):
            shown[message.channel.id].append(shown_at(message))

    discord.listeners.append(note)
    discord.limits.enabled = False
    async with WatchedBot(discord, env={SETTING: "100000"}) as stage.bot:
        openings = {channel: await begin(discord, channel, players, seconds) for channel, players in tables.items()}
        for channel, (_, second) in tables.items():
            await second.press(openings[channel], "Ready").answer()
        await stage.bot.kill()
        before = stage.stored("SELECT max(at) FROM actions")[0][0]

        discord.limits.enabled, discord.limits.overall, stage.bot.env[SETTING] = True, Rate(rate, 1), str(rate)
        discord.traffic.clear()
        await asyncio.sleep(1)  # The last process's requests leave Discord's count.
        await stage.bot.start()
        longest_wait, timed_out = 0, "SELECT count(DISTINCT game_id) FROM actions WHERE kind = 'timeout' AND at > ?"
        async with asyncio.timeout(120 + count / 4):
            while stage.stored(timed_out, before) != [(count,)]:
                longest_wait = max(longest_wait, (await stage.bot.metrics())["triadbot_limiter_wait_seconds"])
                await asyncio.sleep(0.25)
        await stage.bot.kill()

        assert discord.traffic.invalid <= 10
        assert longest_wait > count / rate / 3
        assert (discord.gateway.identifies[0], discord.gateway.resumes[0]) == (2, 0)
        assert stage.stored("SELECT count(*) FROM games WHERE ended_at IS NULL") == [(count,)]
        turns = stage.stored(
            """SELECT channel_id, last.at, this.at FROM games JOIN actions this ON this.game_id = id
            JOIN actions last ON last.game_id = id AND last.seq = this.seq - 1
            WHERE this.kind = 'timeout' AND this.at > ?""",
            before,
        )
        # Each turn was on show for all its seconds. The bot's clock may be a moment behind Discord's.
        for channel_id, began, ended in turns:
            assert any(began - 1000 <= at <= ended - seconds * 1000 for at in shown[channel_id])
        assert " ERROR " not in stage.bot.log
        requests, refusals = discord.traffic.count(), discord.traffic.invalid
        print(f"{len(turns)} whole turns, {requests} requests, {refusals} refusals, waits up to {longest_wait:.1f} s")
