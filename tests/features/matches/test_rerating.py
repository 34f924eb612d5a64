import pytest

from triadbot.features.matches import ratings
from triadbot.game.actions import Outcome
from triadbot.game.ratings import Rating, rate


@pytest.mark.parametrize("crash", [False, True])
async def test_a_long_rerating_is_done_in_short_writes_and_survives_a_crash(club, monkeypatch, crash):
    monkeypatch.setattr(ratings, "RATED_AT_ONCE", 1)
    ann, bo, cy, di = club.ann, club.bo, club.cy, club.join("Di")
    later = [(cy, di), (bo, cy), (di, ann), (cy, bo)]
    tables = []
    for winner, loser in [(ann, bo), *later]:
        tables.append(await club.match(winner, loser))
        await loser.slash(tables[-1].channel, "resign")
    if crash:
        club.parts.agenda.stop()
    await club.host.slash(tables[0].channel, "referee void")
    if crash:
        assert (await club.export(di))["ratings"][0]["mu"] != pytest.approx(ratings_after(later)[di.id].mu)
        await club.restart()
    await club.wait(0.01)
    for person in (ann, bo, cy, di):
        (stored,) = (await club.export(person))["ratings"]
        assert Rating(stored["mu"], stored["sigma"], stored["matches"]) == ratings_after(later)[person.id]


def ratings_after(matches):
    now = {}
    for winner, loser in matches:
        now[winner.id], now[loser.id] = rate(now.get(winner.id, Rating()), now.get(loser.id, Rating()), Outcome.WON)
    return now
