from pathlib import Path

import pytest

from tests.club import open_club
from triadbot.cli.data import check_backups
from triadbot.errors import SetupError
from triadbot.settings import load_settings
from triadbot.store.backups import DAYS_KEPT

HOUR, DAY = 3600, 86400


@pytest.fixture
def folder(home, monkeypatch):
    monkeypatch.delenv("TRIADBOT_BACKUPS")
    return home / "data" / "backups"


async def test_a_copy_is_made_each_day_by_default_and_expires(folder):
    assert "The first is made when the bot starts" in check_backups(load_settings())
    async with open_club() as club:
        (first,) = folder.iterdir()
        await club.wait(DAY + 1)
        assert len(list(folder.iterdir())) == 2
        await club.restart(down_for=DAYS_KEPT * DAY)
        (last,) = folder.iterdir()
    assert last.name > first.name
    assert last.name in check_backups(load_settings())


async def test_none_is_made_when_they_are_off(club, home):
    await club.wait(DAY + 1)
    assert not (home / "data" / "backups").exists()


async def test_a_failed_copy_is_reported_and_tried_again_while_play_goes_on(folder, monkeypatch, caplog):
    monkeypatch.setenv("TRIADBOT_METRICS_ADDRESS", "127.0.0.1:0")
    folder.parent.mkdir()
    folder.touch()
    with pytest.raises(SetupError, match="can't be written"):
        check_backups(load_settings())
    async with open_club() as club:

        def metrics():
            samples = {each.name: each.value for metric in club.env.bot.monitor.collect() for each in metric.samples}
            return samples["triadbot_failed_backups_total"], samples["triadbot_last_backup_timestamp_seconds"] > 0

        assert "The daily backup to" in caplog.text
        assert metrics() == (1, False)
        assert (await club.ann.slash(club.channel, "practice")).response.attachments
        folder.unlink()
        with pytest.raises(SetupError, match=r"failed \(File exists\)"):
            check_backups(load_settings())
        await club.wait(HOUR + 1)
        assert metrics() == (1, True)
        assert "The newest is" in check_backups(load_settings())


def test_the_privacy_policy_says_how_long_copies_are_kept():
    policy = (Path(__file__).parents[3] / "data" / "help" / "privacy.md").read_text("utf-8")
    assert f"for {DAYS_KEPT} days" in policy
