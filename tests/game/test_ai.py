from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random
from statistics import median
from types import SimpleNamespace

import pytest

from benchmarks.calibrate import PAIRINGS, measure
from tests.game.tables import FIRST, NO_HAPS, OTHER, THREE_HAPS, Table, ai_match, ai_match_rules
from triadbot.game import ai
from triadbot.game.actions import DAY, HOUR, MINUTE, SECOND, Kind, Outcome, Verdict
from triadbot.game.ai import Level, choose_move
from triadbot.game.cards import completing_card
from triadbot.game.formats.show import FINALE, SHOW

SEEDS = range(300)
LOOK_ALIKE, ALL_DIFFERENT = (2, 4, 6), (1, 5, 9)

every_level = pytest.mark.parametrize("level", Level)


def move_of(match, **options):
    return choose_move(match.state, match.log, match.now, **options)


def take_turn(match):
    move = move_of(match)
    match.after(move.delay).do(move.kind, match.on_turn, trios=move.trios)
    return move


def turns_of_a_match(format_, level, seed):
    """Yields each turn of a match in which the AI plays both seats: the state, log and time, and the AI's move."""
    match = Table(format_, ai_match_rules(format_, level, Random(seed), quick=True)).first("ready")
    match.rng = Random(seed)
    while not match.ending:
        if match.in_round:
            before = {"state": match.state, "log": match.log.copy(), "now": match.now}
            yield SimpleNamespace(**before, move=take_turn(match))
        else:
            match.wait_out()


@cache
def many_turns(level):
    return [turn for format_ in (SHOW, FINALE) for seed in range(8) for turn in turns_of_a_match(format_, level, seed)]


def alone_with(grid, level, seed):
    """Returns the AI's calls in one round that no number of passes ends, against someone who always passes."""
    numbers = replace(ai_match_rules(SHOW, level, Random(seed)), passes=1000)
    match = Table(SHOW, numbers, starter=OTHER).first("ready").deal(grid)
    while match.in_round and match.now < match.round.dealt_at + 20 * MINUTE:
        if match.on_turn == FIRST:
            match.after(10 * SECOND).first("pass")
        else:
            take_turn(match)
    return [entry for entry in match.log if entry.action.kind in (Kind.HAP, Kind.GYUL)]


@pytest.fixture(scope="module")
def easy_rounds():
    return [alone_with(THREE_HAPS, Level.EASY, seed) for seed in range(100)]


@pytest.fixture
def faultless(monkeypatch):
    monkeypatch.setitem(ai.SKILLS, Level.HARD, replace(ai.SKILLS[Level.HARD], overlook=0, slip=0))


@every_level
def test_it_moves_inside_its_turn_and_never_in_the_first_two_seconds(level):
    for turn in many_turns(level):
        assert 2 * SECOND <= turn.move.delay <= turn.state.wait.millis - SECOND


def test_it_fits_a_clock_shorter_than_its_patience():
    for seed in SEEDS:
        numbers = replace(ai_match_rules(SHOW, "easy", Random(seed)), turn=3 * SECOND)
        match = Table(SHOW, numbers, starter=OTHER).first("ready").deal(THREE_HAPS)
        assert move_of(match).delay == 2 * SECOND


def test_with_nothing_to_call_it_passes_long_before_the_easy_clock_runs_out():
    moves = [move_of(ai_match(NO_HAPS, "easy", seed=seed, starter=FIRST).first("pass")) for seed in SEEDS]
    assert max(move.delay for move in moves if move.kind is Kind.PASS) <= 7 * SECOND


def test_it_looks_longer_before_a_pass_that_would_end_the_round():
    matches = (ai_match(NO_HAPS, "easy", seed=seed) for seed in SEEDS)
    moves = [move_of(match.other("pass").first("pass").other("pass").first("pass")) for match in matches]
    assert min(move.delay for move in moves if move.kind is Kind.PASS) > 7 * SECOND


@every_level
def test_it_never_looks_at_the_haps_of_the_grid_or_at_how_many_are_left(level):
    for turn in many_turns(level):
        grid, dealt_at = turn.state.round.grid, turn.state.round.dealt_at
        # Only the cards and the time of the deal are there to be read: anything else is an AttributeError.
        bare = SimpleNamespace(grid=SimpleNamespace(cards=grid.cards, card=grid.card), dealt_at=dealt_at)
        assert choose_move(replace(turn.state, rounds=(bare,)), turn.log, turn.now) == turn.move


def test_it_works_out_only_the_pairs_that_it_has_had_time_for(monkeypatch):
    pairs = []
    monkeypatch.setattr(ai, "completing_card", lambda *pair: pairs.append(pair) or completing_card(*pair))

    def pairs_reached(seed, millis):
        pairs.clear()
        move_of(ai_match(NO_HAPS, "easy", seed=seed).after(millis))
        return len(set(pairs))

    assert max(pairs_reached(seed, 0) for seed in SEEDS) < 18
    assert median(pairs_reached(seed, HOUR) for seed in range(21)) == 36


def test_a_match_rebuilt_from_its_log_brings_the_same_move():
    for turn in turns_of_a_match(SHOW, Level.NORMAL, seed=1):
        assert choose_move(SHOW.replay(turn.state.rules, turn.log), turn.log, turn.now) == turn.move


def test_each_match_deal_and_seat_has_a_search_of_its_own(faultless):
    def first_haps(**changes):
        matches = (ai_match(THREE_HAPS, seed=seed).after(HOUR) for seed in range(30))
        return [choose_move(replace(each.state, **changes), each.log, each.now).trios for each in matches]

    assert len(set(first_haps())) > 1
    assert first_haps(deals=2) != first_haps() != first_haps(on_turn=FIRST)


def test_what_it_has_seen_does_not_change_from_turn_to_turn():
    for seed in range(30):
        match = ai_match(THREE_HAPS, seed=seed).after(MINUTE)
        seen = move_of(match).trios
        assert move_of(match.other("pass").after(10 * SECOND).first("pass")).trios == seen


def test_it_searches_on_the_other_players_time():
    def quick_haps(persons_time):
        matches = (ai_match(THREE_HAPS, "easy", seed=seed, starter=FIRST) for seed in SEEDS)
        moves = (move_of(match.after(persons_time).first("pass")) for match in matches)
        return sum(move.kind is Kind.HAP and move.delay < 3 * SECOND for move in moves)

    assert quick_haps(20 * SECOND) > 3 * quick_haps(0)


def test_a_higher_level_finds_a_hap_in_its_first_turn_more_often():
    matches = [ai_match(THREE_HAPS, seed=seed) for seed in SEEDS]
    easy, normal, hard = (sum(move_of(each, level=level).kind is Kind.HAP for each in matches) for level in Level)
    assert easy < normal < hard


def test_it_finds_look_alike_haps_sooner_than_all_different_ones(faultless):
    firsts = Counter(move_of(ai_match(THREE_HAPS, seed=seed).after(HOUR)).trios[0] for seed in SEEDS)
    assert firsts[LOOK_ALIKE] > firsts[1, 2, 3] > firsts[ALL_DIFFERENT]
    assert firsts[1, 2, 3] > len(SEEDS) / 10


def test_it_overlooks_some_haps_and_catches_them_on_another_sweep(easy_rounds):
    fooled = [
        calls
        for calls in easy_rounds
        if any(entry.action.kind is Kind.GYUL and entry.verdict is Verdict.WRONG for entry in calls)
    ]
    recovered = [calls for calls in fooled if (calls[-1].action.kind, calls[-1].verdict) == (Kind.GYUL, Verdict.RIGHT)]
    assert 0 < len(fooled) < len(easy_rounds)
    assert len(recovered) > len(fooled) / 2


def test_now_and_then_it_slips_and_a_slip_is_wrong_on_one_feature_only(easy_rounds):
    haps = [entry for calls in easy_rounds for entry in calls if entry.action.kind is Kind.HAP]
    slips = [entry.action.trios[0] for entry in haps if entry.verdict is Verdict.WRONG]
    assert 0 < len(slips) < len(haps) / 5
    assert {(len(set(trio)), len(THREE_HAPS.spoilers(trio))) for trio in slips} == {(3, 1)}


@every_level
def test_it_never_calls_a_trio_that_either_player_has_called_in_the_round(level):
    called = {}
    for turn in many_turns(level):
        heard = called.setdefault((turn.state.deck, turn.state.rules.ai_seed, turn.state.deals), set())
        for trio in turn.move.trios:
            assert trio not in heard
            heard.add(trio)


def test_the_calls_of_an_earlier_round_are_forgotten(faultless):
    match = ai_match(THREE_HAPS, starter=FIRST).first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6", "gyul").deal(THREE_HAPS)
    match.after(HOUR)
    assert [take_turn(match).kind for _ in range(4)] == [Kind.HAP, Kind.HAP, Kind.HAP, Kind.GYUL]


def test_it_does_not_call_gyul_until_its_own_sweep_is_done_even_with_no_hap_left(faultless):
    for seed in range(50):
        match = ai_match(THREE_HAPS, seed=seed, starter=FIRST).first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6", "pass")
        assert move_of(match).kind is Kind.PASS
        assert move_of(match.after(2 * MINUTE)).kind is Kind.GYUL


@pytest.mark.parametrize("seat", [FIRST, OTHER])
def test_after_anyones_wrong_gyul_it_calls_none_until_another_hap_is_found(monkeypatch, seat):
    monkeypatch.setitem(ai.SKILLS, Level.HARD, replace(ai.SKILLS[Level.HARD], overlook=1, slip=0))
    match = ai_match(THREE_HAPS, starter=seat).after(HOUR)
    assert move_of(match).kind is Kind.GYUL
    match.say(seat, "gyul")
    if match.on_turn == FIRST:
        match.first("pass")
    assert take_turn(match).kind is Kind.PASS
    assert move_of(match.first("hap 1-2-3", "pass")).kind is Kind.GYUL


def test_a_wrong_gyul_makes_it_sweep_once_more_before_its_own(faultless):
    def gyuls(opening):
        matches = (ai_match(THREE_HAPS, seed=seed, starter=FIRST).first(opening).other("pass") for seed in SEEDS)
        cleared = (match.first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6", "pass") for match in matches)
        return sum(move_of(match.after(40 * SECOND)).kind is Kind.GYUL for match in cleared)

    assert 0 < gyuls("gyul") < gyuls("pass")


def test_a_pause_of_a_day_brings_no_more_work_than_a_few_sweeps(monkeypatch, faultless):
    pairs = []
    monkeypatch.setattr(ai, "completing_card", lambda *pair: pairs.append(pair) or completing_card(*pair))
    assert move_of(ai_match(NO_HAPS).after(DAY)).kind is Kind.GYUL
    assert len(pairs) == 4 * 36


def test_it_has_no_move_when_no_turn_is_running():
    for match in ai_match(NO_HAPS).do(Kind.PAUSE), ai_match(NO_HAPS).other("gyul"), ai_match(NO_HAPS).first("resign"):
        with pytest.raises(ValueError, match="No turn"):
            move_of(match)


@pytest.mark.parametrize("pairing", PAIRINGS[:3], ids=lambda pairing: f"{pairing.name} against {pairing.level}")
def test_the_stronger_player_wins_most_of_a_short_calibration(pairing):
    assert measure(SHOW, pairing, matches=30, seed=0).share(Outcome.WON) > 0.6
