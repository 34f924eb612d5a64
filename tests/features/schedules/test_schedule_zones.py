from datetime import UTC, datetime

import pytest

from tests.club import said
from tests.features.daily.dailies import DAY, HOUR, dailies, schedule, set_up


def stamp(day, hour):
    return f"<t:{int(datetime(2026, 1, day, hour, tzinfo=UTC).timestamp())}:f>"


async def shown(club):
    return said(await club.host.slash(club.channel, "setup show")).replace("\u200b", "").replace("\\", "")


async def test_a_schedule_with_no_zone_of_its_own_follows_the_servers(club):
    await schedule(club, "9am")
    await set_up(club, timezone="New York")
    assert f"09:00 America/New_York. Next post: {stamp(1, 14)}" in await shown(club)
    await club.wait(14 * HOUR - 1)
    assert dailies(club) == []
    await club.wait(2)
    assert len(dailies(club)) == 1
    await club.restart(down_for=DAY - HOUR)
    assert f"Next post: {stamp(2, 14)}" in await shown(club)


@pytest.mark.parametrize("options", [{"time": "9am UTC"}, {"timezone": "UTC"}, {"time": stamp(1, 9)}])
async def test_a_schedule_that_was_given_a_zone_or_an_instant_keeps_it(club, options):
    await schedule(club, post="hunt", **options)
    await set_up(club, timezone="New York")
    assert f"09:00 UTC. Next post: {stamp(1, 9)}" in await shown(club)


async def test_a_daily_that_sets_the_servers_zone_moves_the_other_schedules(club):
    await schedule(club, "9am", post="puzzle")
    await schedule(club, "7am", timezone="Berlin")
    assert f"09:00 Europe/Berlin. Next post: {stamp(1, 8)}" in await shown(club)


async def test_a_change_of_zone_does_not_post_the_day_again(club):
    await schedule(club, "9am")
    await club.wait(10 * HOUR)
    await set_up(club, timezone="New York")
    assert f"Next post: {stamp(2, 14)}" in await shown(club)
    assert len(dailies(club)) == 1
