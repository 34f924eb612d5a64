"""How `games.db` and `games.json` were made. It runs only on the first release, af2febb, and never again.

`PYTHONPATH=<a checkout of af2febb> python record.py`
"""

import asyncio
import json
import os
import tempfile
from pathlib import Path

from tests.club import open_club
from tests.rig.reading import haps_in, wrong_in
from triadbot.store import upkeep

HERE = Path(__file__).resolve().parent


class Recorder:
    def __init__(self, club):
        self.club, self.messages, self.forms, self.cases = club, {}, {}, {}
        self.di, self.ed = club.join("Di"), club.join("Ed")

    def keep(self, name, message):
        channel_id = getattr(message, "channel_id", None) or message.channel.id
        stored = self.club.env.backend.get_message(channel_id, message.id)
        fields = ("id", "channel_id", "content", "timestamp", "flags", "components", "attachments")
        kept = {field: getattr(stored, field) for field in (*fields, "interaction_metadata")}
        self.messages[name] = json.loads(json.dumps(kept))
        return message

    async def name_game(self, name):
        newest = await self.club.parts.db.read(lambda db: db.exec_driver_sql("SELECT max(id) FROM games").scalar())
        self.cases[name] = newest

    async def match(self, name, *players, **options):
        await self.club.wait(5)
        table = await self.club.match(*players, **options)
        await self.name_game(name)
        return table

    async def solo_games(self):
        club, ann, here = self.club, self.club.ann, self.club.channel
        await ann.slash(here, "settings", colourblind=True)
        self.keep("practice result", await club.solve(ann, deck="finale"))
        run = (await ann.slash(here, "practice")).response
        await ann.slash(here, "hint")
        for cards in (wrong_in(run), haps_in(run)[0], ", ".join(haps_in(run))):
            await ann.send(here, f"hap {cards}")
        await ann.send(here, "gyul")
        await club.bo.slash(here, "practice", deck="deathmatch")
        await club.bo.slash(here, "resign")
        await club.bo.slash(here, "practice")
        await club.bo.slash(here, "gyul")
        await club.wait(1)
        await club.cy.slash(here, "practice")
        await club.wait(1802)
        await club.solve(ann, "daily")
        await club.solve(club.bo, "daily", seconds=25)

    async def channel_games(self):
        club, here = self.club, self.club.channel
        puzzle = (await club.ann.slash(here, "puzzle")).response
        await club.bo.slash(here, "answer", grid=1, cards=f"{haps_in(puzzle)[0]}, {wrong_in(puzzle)}")
        await club.ann.slash(here, "answer", grid=2, cards=", ".join(haps_in(puzzle, 1)))
        hunt = (await club.ann.slash(here, "hunt")).response
        await self.name_game("own Hap repeated in a hunt")
        first, *others = haps_in(hunt)
        for person, cards in ((club.ann, wrong_in(hunt)), (club.ann, first), (club.ann, first), (club.bo, first)):
            await person.send(here, f"hap {cards}")
        await club.wait(6)
        await club.cy.send(here, f"hap {first}")
        await club.bo.send(here, f"hap {', '.join(others)} gyul")
        self.keep("hunt result", club.last())
        await club.host.slash(here, "setup schedule", channel=here, time="23:00", post="hunt")
        await club.host.click(club.last(viewer=club.host), label="Post now")
        await club.host.slash(here, "setup unschedule")
        await club.wait(602)

    async def turn_matches(self):
        club = self.club
        for name, options in {"show": {}, "finale": {"format": "finale"}, "20 s turns": {"seconds": 20}}.items():
            table = await self.match(name, quick=True, **options)
            await table.type(table.on_turn, f"hap {wrong_in(table.shown)}")
            while not table.is_over:
                await table.play_round(club.ann)
            self.show_result = self.keep("match result", table.last)
        await club.bo.slash((await self.match("resigned before any grid", ready=False)).channel, "resign")
        await self.match("never ready", ready=False)
        table = await self.match("idle rounds")
        while not table.is_over:
            await club.wait(11.1)
        await club.wait(302)
        table = await self.match("replayed and awarded")
        await table.play_round(club.ann)
        await club.host.slash(table.channel, "referee replay")
        await club.wait(6.01)
        await table.play_round(club.bo)
        await club.host.slash(table.channel, "referee award", player=club.bo)
        table = await self.match("voided after its end", format="finale")
        await club.ann.slash(table.channel, "resign")
        await club.host.slash(table.channel, "referee void")
        club.env.backend.delete_channel((await self.match("abandoned")).channel.id)
        await club.env.settle()
        await self.match("opponent deleted their data", club.cy, self.di)
        await self.di.click((await self.di.slash(club.channel, "mydata delete")).response, label="Delete")
        await club.host.slash(club.channel, "setup exclude", player=self.ed)

    async def death_matches(self):
        club = self.club
        await club.host.slash(club.channel, "setup room", channel=club.guild.create_text_channel("allies"))
        table = await self.match("stale ready", format="deathmatch", prep=300, ready=False)
        await club.ann.click(table.last, label="Ready")
        await club.wait(4 * 3600)
        await club.bo.send(table.channel, "ready")
        await club.wait(0.01)
        while not table.is_over:
            await table.win_list_round(club.bo)
        table = await self.match("prep 0, and an edit in a pause", format="deathmatch", prep=0)
        post = await club.ann.send(table.channel, "thinking")
        await club.host.slash(table.channel, "referee pause")
        await club.wait(1)
        await club.ann.edit(post, "still thinking")
        await club.host.slash(table.channel, "referee resume")
        await club.wait(6.01)
        await club.bo.delete(await club.bo.send(table.channel, "hm"))
        await club.wait(6.01)
        await club.ann.send(table.channel, f"gyul {wrong_in(table.shown)}")
        await club.wait(1.01)
        await club.wait(62)
        await club.restart(down_for=86400)
        await club.ann.send(table.channel, ", ".join(haps_in(table.shown)))
        await club.bo.slash(table.channel, "resign")

    async def pages(self):
        club, ann, here = self.club, self.club.ann, self.club.channel
        await club.solve(ann, "daily")
        self.keep("daily result", (await ann.slash(here, "daily")).response)
        await club.host.slash(here, "setup schedule", channel=here, time="23:00")
        await club.host.click(club.last(viewer=club.host), label="Post now")
        self.keep("daily post", club.last())
        schedule = await club.host.slash(here, "setup schedule", channel=here, time="23:00", post="hunt")
        self.keep("schedule", schedule.response)
        review = await ann.click(self.show_result, label="Review")
        self.keep("review", review.response)
        commands = {"help": "help", "drill": "drill", "ranking": "leaderboard", "deletion": "mydata delete"}
        for name, command in commands.items():
            self.keep(name, (await ann.slash(here, command)).response)
        lesson = (await ann.click((await ann.slash(here, "help")).response, label="First lesson")).response
        self.keep("lesson", lesson)
        for label in ("Next", "Shape", "Colour", "Background", *map(str, range(1, 10)), "Gyul"):
            if any(key["label"] == label for row in lesson.components for key in row["components"]):
                await ann.click(lesson, label=label)
        self.keep("lesson's end", lesson)

    async def games_left_in_play(self):
        club = self.club
        for name, person in {"practice": club.bo, "daily": club.cy, "hunt": club.ann, "puzzle": club.ann}.items():
            channel = club.guild.create_text_channel(name)
            self.keep(f"live {name}", (await person.slash(channel, name)).response)
            await self.name_game(f"live {name}")
        self.forms["puzzle"] = (await club.bo.click(club.last(channel), label="Answer")).modal
        table = await self.match("live deathmatch", format="deathmatch")
        await table.win_list_round(club.bo)
        self.keep("live deathmatch", table.last)
        table = await self.match("live chance", club.cy, self.ed, format="deathmatch")
        await club.cy.send(table.channel, "gyul")
        await club.wait(1.01)
        self.forms["list"] = (await club.cy.click(self.keep("live chance", table.last), label="Answer")).modal
        self.keep("live ready", (await self.match("live ready", ready=False)).last)
        for name in ("show", "finale"):
            table = await club.match(format=name)
            await self.name_game(f"live {name}")
            self.keep(f"live {name}", table.last)
        await club.cy.slash(club.channel, "play", level="hard")
        await self.name_game("live against the AI")
        await club.cy.send(club.channel.threads[-1], "ready")
        await club.wait(0.01)
        self.keep("live against the AI", club.last(club.channel.threads[-1]))
        asked = await club.ann.slash(club.channel, "challenge", opponent=club.cy, format="finale", seconds=30)
        self.keep("challenge", asked.response)

    async def world(self):
        club, backend = self.club, self.club.env.backend
        people = (club.ann, club.bo, club.cy, club.host, self.di, self.ed)
        return {
            "elapsed": backend.clock.elapsed,
            "guild": club.guild.id,
            "people": {each.name: each.id for each in people},
            "channels": [
                {"id": each.id, "name": each.name, "parent": each.parent_id}
                | {"overwrites": [[one.target_id, one.allow, one.deny] for one in each.overwrites]}
                for each in backend.channels.values()
            ],
            "routes": sorted(club.env.bot.routes),
            "cases": self.cases,
            "messages": self.messages,
            "forms": self.forms,
            "exports": {each.name: await club.export(each) for each in people},
        }


async def record():
    async with open_club() as club:
        recorder = Recorder(club)
        await recorder.solo_games()
        await recorder.channel_games()
        await recorder.turn_matches()
        await recorder.death_matches()
        await recorder.pages()
        await recorder.games_left_in_play()
        upkeep.back_up(club.parts.db.file, HERE / "games.db")
        return await recorder.world()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        os.environ["TRIADBOT_DATABASE"] = "made.db"
        (HERE / "games.json").write_text(json.dumps(asyncio.run(record())) + "\n", "utf-8")
