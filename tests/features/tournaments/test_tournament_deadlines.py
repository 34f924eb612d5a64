"""A tournament shows the deadline that its matches really have."""

import re
from unittest.mock import Mock

import discord
import pytest
from simcord.backend.serializers import guild_create_payload

from tests.features.tournaments.events import create
from triadbot.features.tournaments import messages

HOUR = 3600


def deadline(text):
    return int(re.search(r"by <t:(\d+):f>", text)[1])


async def time_left(event):
    """Returns the seconds until the deadline on the public message, and checks that a private copy agrees."""
    own = (await event.club.host.slash(event.club.channel, "tournament show")).response
    assert deadline(own.content) == deadline(event.text)
    return deadline(event.text) - discord.utils.snowflake_time(own.id).timestamp()


@pytest.mark.parametrize("down_for", [2.5 * HOUR, 30 * HOUR])
async def test_after_downtime_it_shows_the_later_deadline_and_that_one_holds(club, down_for, monkeypatch):
    event = await create(club, 2, hours=3)
    await club.bo.slash(event.table_of(club.bo).channel, "ready")
    await club.restart(down_for=down_for)
    await club.wait(6)
    await club.wait(61)
    left = await time_left(event)
    assert left == pytest.approx(HOUR - 67, abs=2)
    # From here on no deadline moves by itself, so the test need not sit through a look at it every minute.
    monkeypatch.setattr("triadbot.features.tournaments.messages.CHECK_DEADLINES_EVERY", HOUR * 1000)
    assert f"<t:{deadline(event.text) + HOUR}:F>" in await event.host("tournament extend", hours=1)
    await club.wait(left + HOUR - 5)
    assert await event.results() == ["playing"]
    await club.wait(10)
    assert await event.results() == ["walkover"]


async def test_a_match_that_opens_late_is_shown_with_its_own_deadline(club):
    event = await create(club, 2, hours=3, start=False)
    club.deny_bot(club.channel, attach_files=True)
    await event.host("tournament start")
    await club.wait(5 * 60)
    club.deny_bot(club.channel)
    await club.wait(61)
    await club.wait(600)
    assert await time_left(event) == pytest.approx(3 * HOUR - 600, abs=62)


async def test_a_check_in_during_its_servers_outage_leaves_nobody_out(club):
    event = await create(club, 2, start=False, at="in 20 minutes")
    await club.wait(11 * 60)
    backend = club.env.backend
    backend.emit("GUILD_DELETE", {"id": str(club.guild.id), "unavailable": True})
    await club.wait(20 * 60)
    backend.emit("GUILD_CREATE", guild_create_payload(backend, backend.get_guild(club.guild.id)))
    await club.wait(1)
    await club.wait(4 * 60)
    for player in event.players:
        assert "checked in" in await event.press(player, "Check in")
    await club.wait(61)
    assert "Ann vs Bo" in event.text


async def test_a_waiting_round_is_looked_at_only_in_its_last_hour_and_then_once_a_minute(club, monkeypatch):
    await create(club, 2, hours=3)
    looks = Mock(wraps=messages.announcements)
    monkeypatch.setattr(messages, "announcements", looks)
    await club.wait(2 * HOUR - 30)
    assert looks.call_count == 0
    await club.wait(5 * 60)
    assert looks.call_count == 5
