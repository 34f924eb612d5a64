"""Tests what `/setup check` does when the admin or Discord is slow. Its trials are tested in `faults/`."""

import asyncio

import pytest
import simcord

from tests.club import said
from tests.simulator import is_parked
from triadbot.features.check import CheckFeature


@pytest.fixture(autouse=True)
def _waiting_for_a_press(monkeypatch):
    """Tells SimCord that a check which waits for its press has nothing to do meanwhile."""

    def is_waiting(bot, future):
        running = bot.parts.feature(CheckFeature).checks._running.values()
        return is_parked(bot, future) or future in [each._press for each in running]

    monkeypatch.setattr(simcord._dpy_internals, "is_listener_future", is_waiting)
    # SimCord's application does not say that it has the intent.
    monkeypatch.setattr("triadbot.features.check.trials.is_granted", lambda _flags: True)


def report_in(club):
    return "\n".join(each.content for each in club.posts(viewer=club.host) if each.flags.ephemeral)


async def test_the_report_comes_within_a_minute_though_the_admin_does_nothing(club):
    await club.host.slash(club.channel, "setup check")
    await club.ann.send(club.channel, "check")
    await club.host.send(club.channel, "one moment")
    assert "## Check" not in report_in(club)
    await club.wait(55)
    assert "picture_after_press: not tried (no press came)" in report_in(club)
    assert "typed_message: not tried (no word came)" in report_in(club)
    assert not club.parts.gateway.channels.watched


async def test_the_report_does_not_wait_for_a_slow_request_and_what_that_makes_is_removed(club, monkeypatch):
    send = club.parts.sender.send

    async def slow_send(*arguments):
        monkeypatch.setattr(club.parts.sender, "send", send)
        await asyncio.sleep(70)
        return await send(*arguments)

    monkeypatch.setattr(club.parts.sender, "send", slow_send)
    await club.host.slash(club.channel, "setup check")
    await club.wait(55)
    assert "nonce: FAILED (no answer in time)" in report_in(club)
    assert "I will keep trying" in report_in(club)
    await club.wait(30)
    assert (club.posts(), club.channel.threads) == ([], [])


async def test_a_server_has_one_check_at_a_time(club):
    await club.host.slash(club.channel, "setup check")
    assert "running in this server already" in said(await club.host.slash(club.channel, "setup check"))


async def test_the_button_of_a_check_that_a_crash_cut_short_says_so(club):
    await club.host.slash(club.channel, "setup check")
    prompt = next(each for each in club.posts(viewer=club.host) if each.components)
    await club.restart()
    assert "its check is over" in said(await club.host.click(prompt, label="Press me"))


async def test_a_bar_does_not_refuse_an_admins_press_on_the_checks_button(club):
    await club.host.slash(club.channel, "setup bar", player=club.host)
    await club.host.slash(club.channel, "setup check")
    prompt = next(each for each in club.posts(viewer=club.host) if each.components)
    await club.restart()
    assert "its check is over" in said(await club.host.click(prompt, label="Press me"))
