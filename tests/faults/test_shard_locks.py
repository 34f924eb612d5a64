from tests.rig.playing import WatchedBot
from triadbot.store.database import Database
from triadbot.store.records import Shards


async def test_a_second_process_on_a_shard_is_refused_before_it_reaches_discord(stage, postgres):
    first = Database(postgres)
    await first.writer.hold(Shards())
    async with WatchedBot(stage.discord, database=postgres, autostart=False) as second:
        await second.spawn()
        assert await second.wait(within=60) == 2
        assert second.log.strip().endswith("serves shard 0 from this database, so stop it first.")
    assert not stage.discord.gateway.identifies
    await first.close()
