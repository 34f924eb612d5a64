"""A change of a server's zone can move its date on by a day or two."""

import pytest

from tests.club import said
from tests.features.daily.dailies import A_CHANGE, DAY, HOUR, dailies, set_up


@pytest.mark.parametrize(
    ("old", "new", "hours", "today"), [("UTC", "Auckland", 13, 3), ("UTC-12", "Kiritimati", 35, 4)]
)
async def test_the_dailies_that_a_new_zone_passes_over_break_no_streak(club, old, new, hours, today):
    await set_up(club, timezone=old)
    await club.wait(13 * HOUR)
    await club.solve(club.ann, "daily")
    await club.wait(DAY + (hours - 13) * HOUR)
    await set_up(club, timezone=new)
    assert "Daily streak: 1 day" in said(await club.ann.slash(club.channel, "stats"))
    assert "Ann · 1 day" in said(await club.bo.slash(club.channel, "leaderboard", board="streak"))
    result = (await club.solve(club.ann, "daily")).content
    assert f"Daily #{today}" in result
    assert "Streak: 2 days" in result
    await club.wait(A_CHANGE)
    assert "Server streak: 2 days" in dailies(club)[-1].content
    assert [each["day"] for each in (await club.export(club.ann))["excused_dailies"]] == [*range(2, today)]


async def test_a_new_zone_excuses_no_day_that_was_missed_before_and_nobody_who_plays_elsewhere(club):
    await club.solve(club.ann, "daily")
    await club.wait(DAY)
    guild = club.env.create_guild("Other")
    await club.solve(guild.add_member(club.bo.user), "daily", guild.create_text_channel("general"))
    await club.wait(DAY + 13 * HOUR)
    await set_up(club, timezone="Auckland")
    for person in (club.ann, club.bo):
        assert "Streak: 1 day" in (await club.solve(person, "daily")).content
