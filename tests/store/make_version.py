"""Plays every format, and keeps the database and its exports: `python -m tests.store.make_version NNNN`."""

import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path

from tests.club import open_club
from tests.features.decks.test_decks import USUAL
from tests.rig.reading import haps_in, wrong_in
from triadbot.store import backups, once, thread_limits
from triadbot.store.thread_limits import ThreadLimit


async def plan(club):
    """What a host and an admin set up, with a row left in each of their tables."""
    host, channel, events = club.host, club.channel, club.guild.create_text_channel("events")
    await club.bo.slash(channel, "settings", timezone="Seoul", remind="21:00", language="ko")
    await host.slash(channel, "setup language", language="en")
    await host.slash(channel, "rules save", name="Blitz", base="tv", seconds=5)
    await host.slash(channel, "referee start", first=club.ann, second=club.cy, rules="Blitz", at="in 20 days")
    await host.slash(channel.threads[-1], "referee adjust", player=club.ann, points=2, reason="Won the main match")
    await host.slash(channel, "setup bar", player=club.join("Troll"))
    await host.slash(channel, "setup matches", role=club.guild.create_role("Players"))
    await host.slash(channel, "settings", challenges=False)
    await club.cy.slash(channel, "challenge", opponent=club.bo)
    race = (await club.ann.slash(events, "race", count=1, hours=72)).response
    await club.ann.click(race, label="Start")
    await host.slash(events, "referee puzzle", title="Week 1", hours=72)
    await host.slash(events, "tournament create", name="Cup", system="swiss", hours=72)
    for player in (club.ann, club.bo, club.cy):
        await host.slash(events, "tournament add", player=player)
    await host.slash(events, "tournament start")
    await club.wait(10)
    await club.parts.db.write(once.claim, f"hello:{club.guild.id}", club.parts.clock.now())
    await club.parts.db.write(thread_limits.save, ThreadLimit(channel.id, 49, club.parts.clock.now() + 300_000))
    leaver = club.join("Leaver")
    await leaver.click((await leaver.slash(channel, "mydata delete")).response, label="Delete")


async def play(club):
    await club.host.slash(club.channel, "setup daily", timezone="UTC", champion=club.guild.create_role("Champion"))
    await club.ann.slash(club.channel, "settings", colourblind=True)
    await club.host.slash(club.channel, "setup room", channel=club.guild.create_text_channel("allies"))
    await club.bo.slash(club.channel, "play")
    await club.host.slash(club.channel, "setup matches", private=True)
    await club.solve(club.ann, deck="finale")
    await club.solve(club.ann, "daily")
    for zone in ("UTC-12", "UTC+14", "UTC"):
        await club.host.slash(club.channel, "setup daily", timezone=zone)
    puzzle = (await club.ann.slash(club.channel, "puzzle")).response
    await club.bo.slash(club.channel, "answer", grid=1, cards=f"{haps_in(puzzle)[0]}, {wrong_in(puzzle)}")
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    await club.ann.send(club.channel, f"hap {wrong_in(hunt)}")
    await club.bo.send(club.channel, f"hap {', '.join(haps_in(hunt))} gyul")
    await club.host.slash(club.channel, "deck save", name="Season 2", **USUAL)
    await club.cy.slash(club.channel, "practice", deck="Season 2")
    await club.cy.slash(club.channel, "resign")
    rush = (await club.cy.slash(club.channel, "rush")).response
    await club.cy.slash(club.channel, "hap", cards=haps_in(rush)[0])
    await club.wait(200)
    show = await club.match(quick=True)
    while not show.is_over:
        await show.play_round(club.ann)
    await club.host.slash((await club.match(format="finale")).channel, "referee void")
    await club.cy.slash(club.channel, "play", level="hard")
    await club.cy.send(club.channel.threads[-1], "ready")
    await club.wait(40)
    await club.host.slash(club.channel, "setup schedule", channel=club.channel, time="0:01")
    practice = (await club.games_of(club.ann))[0]
    await club.host.slash(club.channel, "setup strike", game=practice["id"])
    await club.restart(down_for=4 * 86400 + 60)
    await club.wait(60)
    await plan(club)
    await (await club.match(format="deathmatch")).win_list_round(club.bo)


async def exports(file):
    async with open_club() as club:
        await play(club)
        backups.back_up(club.parts.db.file, file)
        return {each.id: await club.export(each) for each in (club.ann, club.bo, club.cy, club.host)}


if __name__ == "__main__":
    kept = Path(__file__).resolve().with_name("versions") / f"{sys.argv[1]}.db"
    if kept.exists():
        sys.exit(f"{kept.name} exists, and a released version's database is never made again.")
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        os.environ["TRIADBOT_DATABASE"] = "made.db"
        kept.with_suffix(".json").write_text(json.dumps(asyncio.run(exports(kept)), indent=1) + "\n", "utf-8")
