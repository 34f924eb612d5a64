import asyncio

import pytest

from triadbot.play.budget import REQUESTS_A_SECOND, Budget


@pytest.mark.parametrize(("share", "live"), [(1, 0), (1, 20), (0.5, 0), (0.5, 10)])
async def test_scheduled_posts_get_what_live_turns_leave_of_a_processs_share(monkeypatch, share, live):
    now, budget = [0.0], Budget(share)

    async def sleep(seconds):
        while seconds > 0:
            step = min(seconds, 0.001)
            for _ in range(int((now[0] + step) * live) - int(now[0] * live)):
                budget.note_request()
            now[0], seconds = now[0] + step, seconds - step

    with monkeypatch.context() as patch:
        patch.setattr(asyncio.get_running_loop(), "time", lambda: now[0])
        patch.setattr(asyncio, "sleep", sleep)
        for _ in range(500):
            await budget.wait_for_room()
            budget.note_request()
    assert 500 / now[0] + live == pytest.approx(REQUESTS_A_SECOND * share, rel=0.05)
