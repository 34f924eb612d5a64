"""A restored backup does not bring back anyone who has deleted their data since."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import discord
import pytest

from tests.club import new_bot
from tests.store.saving import ANN, BO, all_rows, beat, create_database, run
from triadbot.app import STORAGE_HOOKS, assemble
from triadbot.cli.main import run_command
from triadbot.errors import SetupError
from triadbot.features.privacy.deletion import Deletions
from triadbot.game.actions import DAY
from triadbot.store import deletions, games, people
from triadbot.store.backups import back_up
from triadbot.store.database import Database

NOON = datetime(2030, 1, 20, 12, tzinfo=UTC)


class Bot:
    """The bot's database and its deletions, on a clock that the test sets."""

    def __init__(self):
        self.file, self.list = Path("data/triadbot.db"), Path("data/triadbot-deletions.json")
        self.now = round(NOON.timestamp() * 1000)

    async def start(self):
        self.db = Database(str(self.file), Path("data/backups"))
        await self.db.open()
        self.deletions = Deletions(self.db, SimpleNamespace(now=lambda: self.now), STORAGE_HOOKS)
        await self.deletions.repeat_undone()
        await self.deletions.drop_expired()

    async def restart(self):
        await self.db.close()
        await self.start()

    async def back_up(self, name):
        # A process that reads the database's header while it has the database open would drop SQLite's locks.
        await self.db.close()
        back_up(self.file, Path(name))
        await self.start()

    async def restore(self, name):
        await self.db.close()
        assert run_command(["restore", name], assemble) == 0
        await self.start()

    async def knows(self, user_id):
        return str(user_id) in str(await self.db.read(all_rows))


@pytest.fixture
async def bot(home):
    bot = Bot()
    await create_database(bot.file)
    await bot.start()
    yield bot
    await bot.db.close()


async def test_the_bot_starts_on_a_backup_without_the_person_and_their_opponent_keeps_the_game(club):
    await club.solve(club.ann)
    await club.ann.slash(club.channel, "settings", language="ko", remind="21:00")
    table = await club.match(club.ann, club.bo)
    back_up(club.parts.db.file, Path("backup.db"))
    await club.ann.click((await club.ann.slash(club.channel, "mydata delete")).response, custom_id="forget")

    old = club.env.bot
    old.parts.agenda.stop()
    await club.env.restart_bot(discord.AutoShardedClient(intents=discord.Intents(guilds=True)))
    await old.parts.db.close()
    assert run_command(["restore", "backup.db"], assemble) == 0
    await club.env.restart_bot(new_bot(2))

    assert str(club.ann.id) not in str(await club.parts.db.read(all_rows))
    assert "Someone" in table.last.content
    await club.wait(10 * 60)
    assert [game["outcome"] for game in await club.games_of(club.bo)] == ["abandoned"]


@pytest.mark.parametrize("mishap", ["damaged", "lost", "copied over"])
async def test_a_deletion_outlasts_the_database(bot, mishap):
    match = await beat(bot.db, BO, ANN)
    await bot.back_up("backup.db")
    await bot.deletions.delete(ANN)
    await bot.db.close()
    if mishap == "copied over":
        shutil.copy("backup.db", bot.file)
        await bot.start()
    else:
        bot.file.write_text("rubbish " * 1000) if mishap == "damaged" else bot.file.unlink()
        await bot.restore("backup.db")
    assert (await bot.knows(ANN), await bot.db.read(games.ids_of, BO)) == (False, [match.id])
    assert str(ANN) not in bot.list.read_text()


async def test_someone_who_has_played_again_since_deleting_keeps_the_new_games(bot):
    await run(bot.db, ANN, 5)
    await bot.back_up("before.db")
    await bot.deletions.delete(ANN)
    again = await run(bot.db, ANN, 6)
    await bot.back_up("after.db")
    await bot.restore("before.db")
    assert not await bot.knows(ANN)
    await bot.restore("after.db")
    assert await bot.db.read(games.ids_of, ANN) == [again.id]


async def test_a_deletion_is_listed_until_it_is_14_days_old_and_no_backup_is_older(bot):
    await bot.db.write(people.set_colourblind, ANN, True)
    bot.db.backups.make_daily(NOON.date())
    await bot.deletions.delete(ANN)
    await bot.db.write(people.set_colourblind, ANN, True)

    bot.now += 15 * DAY
    await bot.restart()
    assert bot.list.exists()
    bot.db.backups.copies()[0].unlink()
    bot.now -= 2 * DAY
    await bot.restart()
    assert bot.list.exists()
    bot.now += 2 * DAY
    await bot.restart()
    assert (bot.list.exists(), await bot.db.read(deletions.since, 0), await bot.knows(ANN)) == (False, [], True)


async def test_a_list_that_could_not_be_written_is_written_at_the_next_start(bot):
    await run(bot.db, ANN, 5)
    await bot.back_up("backup.db")
    bot.list.mkdir()
    await bot.deletions.delete(ANN)
    assert not await bot.knows(ANN)
    bot.list.rmdir()
    await bot.restart()
    await bot.restore("backup.db")
    assert not await bot.knows(ANN)


async def test_a_damaged_list_stops_the_start_and_is_named(bot):
    bot.list.write_text("my notes")
    with pytest.raises(SetupError, match=r"triadbot-deletions.json can't be read \(it is damaged\)"):
        await bot.restart()
