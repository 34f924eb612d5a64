from tests.club import said
from triadbot.play import limits


async def test_exports_are_limited_by_their_size_for_each_person(club, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_EXPORTED", 4)
    monkeypatch.setattr(limits, "SMALLEST_EXPORT", 1)
    await club.restart()
    for _ in range(2):
        await club.solve(club.ann, seconds=1)
    for _ in range(2):
        assert len(await club.games_of(club.ann)) == 2
    assert "export again <t:" in said(await club.ann.slash(club.channel, "mydata export"))
    assert await club.games_of(club.bo) == []
    await club.wait(600)
    assert len(await club.games_of(club.ann)) == 2
