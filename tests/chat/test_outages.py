"""Faults that take minutes, on SimCord's virtual clock. The rest are in tests/faults, on the real process."""

from tests.club import said


async def test_no_clock_runs_while_a_message_cannot_be_sent(club):
    table = await club.match()
    first, posts = table.on_turn, len(club.posts(table.channel))
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=7)
    await first.send(table.channel, "pass")
    while len(club.posts(table.channel)) == posts:
        await club.wait(1)
    await club.wait(9)
    assert len(club.posts(table.channel)) == posts + 1
    assert table.on_turn is not first


async def test_after_ten_minutes_of_failure_the_game_is_abandoned(club):
    table = await club.match()
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    before = len(club.env.http_requests)
    await table.on_turn.send(table.channel, "pass")
    await club.wait(570)
    assert (await club.games_of(club.ann))[0]["outcome"] == "playing"
    await club.wait(3600)
    assert (await club.games_of(club.ann))[0]["outcome"] == "abandoned"
    assert len(club.env.http_requests) - before < 35
    assert "no game here" in said(await club.ann.slash(table.channel, "grid"))
