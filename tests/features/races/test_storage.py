from functools import partial

from tests.game.tables import NOON, TWO_HAPS
from triadbot.app import STORAGE_HOOKS
from triadbot.features.coach.careers import career
from triadbot.features.races import queries
from triadbot.features.rankings import checks, leaderboards
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.cards import Deck
from triadbot.game.formats.races import RACE, RACE_RUN, RUSH
from triadbot.store import games
from triadbot.store.records import Line, Place, Player, Record

HERE = Place(1, 2)
ANN, BO = Player(10, "Ann"), Player(11, "Bo")


def begin(db, format_, players, link=None):
    start = Line(Entry(Action(Kind.START, NOON, grids=(TWO_HAPS,) * (2 if format_ is RUSH else 1))))
    return games.create(db, Record(format_, format_.usual, HERE, players, [start]), link)


def play(db, record, *actions):
    before = record.replay()
    after = before.after(actions)
    games.extend(db, record, [Line(Entry(each)) for each in actions], [], before, after, STORAGE_HOOKS)
    return after


def solving(millis):
    haps = (Action(Kind.HAP, NOON + millis, 0, (hap,)) for hap in TWO_HAPS.haps)
    return *haps, Action(Kind.GYUL, NOON + millis, 0)


def race_and_rush(db):
    race, runs = begin(db, RACE, []), []
    for player, millis in ((ANN, 5000), (BO, 9000)):
        runs.append(begin(db, RACE_RUN, [player], partial(queries.enter, race=race, user_id=player.user_id, at=NOON)))
        assert queries.is_awaited(db, race.id, starters=False)
        play(db, runs[-1], *solving(millis))
        play(db, begin(db, RUSH, [player]), *solving(millis), Action(Kind.RESIGN, NOON + millis, 0))
    queries.settle(db, race.id, play(db, race, Action(Kind.CLOSE, NOON + 9000)))
    return runs[0].id


async def names(db, ranking):
    return [(each.name, each.value) for each in (await db.read(leaderboards.page, ranking)).places]


async def test_results_reach_the_rankings_and_a_strike_passes_the_win_on(db):
    anns_run = await db.write(race_and_rush)
    period = range(NOON, NOON + 10_000)
    assert await names(db, leaderboards.race_wins(1)) == [("Ann", 1)]
    assert await names(db, leaderboards.rush(1, Deck.CLASSIC, period)) == [("Ann", 5), ("Bo", 5)]
    assert await db.read(queries.rush_standing, 1, BO.user_id, Deck.CLASSIC, period) == (2, 2, 5)
    totals = (await db.read(career, ANN.user_id, 1, 1, everywhere=False)).totals
    assert [(each.format, each.won, each.best_score) for each in totals] == [(RUSH, 0, 5), (RACE_RUN, 1, None)]
    run = await db.read(checks.ranked_run, 1, anns_run)
    assert run.millis == 5000
    await db.write(checks.strike, 1, run, checks.Check(checks.Act.STRUCK, 99, NOON, anns_run))
    assert await names(db, leaderboards.race_wins(1)) == [("Bo", 1)]
