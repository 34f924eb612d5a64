from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.tables import DEATH_GRID, FIRST, NO_HAPS, OTHER, THREE_HAPS, TWO_HAPS, Table, match_on, refused
from triadbot.game.actions import DAY, HOUR, SECOND, Action, Ending, Kind, Outcome, Refusal, RefusedError, Verdict
from triadbot.game.ai import Level, ai_action
from triadbot.game.cards import Deck, DeckChoice
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.house import BUILT_IN, RANGES, After, House, Misfit, OptionError, Tie
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import Terms, Unfit, UnfitGridError, against_the_ai, match_terms, rematch_terms
from triadbot.game.grid import deal, trio_of


def playing(grid=THREE_HAPS, **options):
    terms = House(**options).terms("ours")
    return Table(terms.format, terms.rules).first("ready").other("ready").deal(grid)


def pass_out(match):
    match = match if match.in_round else match.deal(NO_HAPS)
    while match.in_round:
        match.say(match.on_turn, "pass")
    return match


def test_tv_and_tv4_are_the_shows_numbers_and_are_unrated():
    tv, tv4 = (House(base=name).terms(name).rules for name in ("tv", "tv4"))
    for rules in (tv, tv4):
        assert (rules.deck, rules.rounds, rules.turn, rules.naming) == (Deck.CLASSIC, 10, 10 * SECOND, 5 * SECOND)
        assert (rules.hap_keeps_turn, rules.passes, rules.extra_rounds, rules.rated) == (False, 6, 5, False)
    assert (tv.gyul_window, tv4.gyul_window) == (0, 5 * SECOND)
    assert House(base="tv4", naming=0).terms("ours").rules.naming == 0


@pytest.mark.parametrize("option", RANGES)
def test_a_value_out_of_range_is_refused_by_name(option):
    low, high = RANGES[option]
    for value in (low - 1, high + 1):
        with pytest.raises(OptionError) as caught:
            House(base="tv", **{option: value}).terms("ours")
        assert (caught.value.option, caught.value.misfit) == (option, Misfit.OUT_OF_RANGE)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("naming", 0),
        ("hap", 1),
        ("gyul", 3),
        ("wrong", 0),
        ("after", After.KEEP),
        ("passes", 4),
        ("tie", Tie.DRAW),
    ],
)
def test_what_a_death_match_does_not_have_is_refused_by_name(option, value):
    with pytest.raises(OptionError) as caught:
        House(base="deathmatch", **{option: value}).terms("ours")
    assert (caught.value.option, caught.value.misfit) == (option, Misfit.NOT_IN_THE_BASE)


def test_a_hap_a_gyul_and_a_wrong_call_score_what_the_house_rules_say():
    match = playing(TWO_HAPS, hap=2, gyul=0, wrong=7).first("hap 1-4-9", "gyul").other("hap 4-6-7", "gyul")
    assert match.scores == (-5, 2)


class TestNaming:
    def test_a_hap_at_the_end_of_the_turn_has_its_own_time_for_the_cards(self):
        match = playing(base="tv").after(9 * SECOND).first("press")
        assert match.deadline == match.now + 5 * SECOND
        assert match.after(4 * SECOND).first("hap 1-5-9").scores == (1, 0)
        assert (match.on_turn, match.deadline) == (OTHER, match.now + 10 * SECOND)

    def test_silence_is_a_wrong_hap_and_no_pass(self):
        match = playing(base="tv").first("pass").other("press").wait_out()
        assert (match.verdict, match.scores, match.passes, match.on_turn) == (Verdict.WRONG, (0, -1), 0, FIRST)

    @pytest.mark.parametrize("call", ["press", "gyul", "pass"])
    def test_nothing_else_gets_the_caller_out_of_it(self, call):
        with refused(Refusal.CARDS_DUE):
            playing(base="tv").first("press").first(call)

    def test_only_the_first_key_and_a_bare_hap_begin_it(self):
        match = playing(base="tv")
        assert match.actions_for_press(FIRST, 1) == match.bare_hap(1) == [Action(Kind.PRESS, 1)]
        assert match.first("press").actions_for_press(FIRST, 2) == []
        assert playing().bare_hap(1) == []

    def test_a_restart_gives_the_whole_turn_back(self):
        match = playing(base="tv").first("press").do(Kind.AFRESH).wait_out()
        assert (match.verdict, match.scores) == (Verdict.PASSED, (0, 0))


class TestTheGyulAfterAHap:
    def test_the_caller_has_five_seconds_for_it(self):
        match = playing(TWO_HAPS, base="tv4").first("hap 1-4-9", "pass").other("hap 4-6-7")
        assert (match.on_turn, match.deadline) == (OTHER, match.now + 5 * SECOND)
        assert match.other("gyul").scores == (1, 4)

    def test_another_hap_does_not_count_and_costs_nothing(self):
        match = playing(base="tv4").first("hap 1-5-9")
        with refused(Refusal.ONLY_GYUL):
            match.first("hap 1-2-3")
        with refused(Refusal.ONLY_GYUL):
            match.actions_for_press(FIRST, 1)

    def test_letting_it_go_is_free_and_no_pass(self):
        match = playing(base="tv4").first("hap 1-5-9").wait_out()
        assert (match.scores, match.passes, match.on_turn) == ((1, 0), 0, OTHER)
        assert match.deadline == match.now + 10 * SECOND


@pytest.mark.parametrize(("tie", "rounds"), [(Tie.DRAW, 2), (Tie.EXTRA, 3), (Tie.SUDDEN, 7)])
def test_a_tie_brings_the_chosen_extra_rounds_and_then_a_draw(tie, rounds):
    match = playing(NO_HAPS, rounds=2, tie=tie)
    while not match.ending:
        pass_out(match)
    assert (len(match.rounds), match.outcomes) == (rounds, (Outcome.DRAW,) * 2)


def test_a_sudden_death_ends_when_one_leads():
    match = pass_out(pass_out(playing(NO_HAPS, rounds=1, tie=Tie.SUDDEN))).deal(NO_HAPS).first("gyul")
    assert (len(match.rounds), match.winner) == (3, FIRST)


def test_someone_who_presses_keys_but_is_too_slow_is_playing():
    match = match_on(SHOW, NO_HAPS)
    for _ in range(15):
        if not match.in_round:
            match.deal(NO_HAPS)
        for press in match.actions_for_press(match.on_turn, match.now):
            assert match.do(press.kind, match.on_turn).step.quiet
        match.wait_out()
    assert (len(match.rounds), match.ending) == (3, None)


class TestByPost:
    def test_four_time_outs_in_a_row_abandon_the_match(self):
        match = playing(seconds=3600, passes=20).wait_out(3).other("pass").wait_out(3)
        assert match.ending is None
        assert match.wait_out().ending is Ending.IDLE

    def test_a_death_match_outlasts_half_an_hour_of_silence_but_not_four_time_outs(self):
        match = playing(DEATH_GRID, base="deathmatch", seconds=86_400).after(DAY).first("gyul").wait_out(4)
        assert match.ending is None
        assert match.wait_out().ending is Ending.IDLE

    def test_a_restart_keeps_the_turns_deadline_and_leaves_at_least_an_hour(self):
        match = playing(seconds=86_400)
        deadline = match.deadline
        assert (match.after(HOUR).do(Kind.AFRESH).deadline, match.step.quiet) == (deadline, True)
        assert match.after(DAY).do(Kind.AFRESH).deadline == match.now + HOUR


@pytest.mark.parametrize(
    "terms", [House(base="deathmatch").terms("ours"), Terms(DEATHMATCH, DEATHMATCH.usual).in_tournament("Cup")]
)
def test_twenty_failed_chances_draw_a_death_match(terms):
    match = Table(DEATHMATCH, terms.rules).first("ready").other("ready").deal(DEATH_GRID).first("gyul").wait_out()
    for _ in range(20):
        assert match.ending is None
        match.say(match.on_turn, "list 1-7-8")
    assert match.outcomes == (Outcome.DRAW,) * 2


class TestAHostsGrids:
    def test_they_are_dealt_in_order_never_twice_and_then_come_random_ones(self):
        terms = Terms(SHOW, SHOW.usual).on_grids([THREE_HAPS, NO_HAPS])
        match = Table(SHOW, terms.rules, *terms.grids).first("ready").other("ready").wait_out()
        assert (match.round.grid, terms.rules.rated) == (THREE_HAPS, False)
        assert match.do(Kind.REPLAY).wait_out().round.grid == NO_HAPS
        assert pass_out(match).wait_out().round.grid not in terms.grids

    def test_one_of_another_deck_or_a_death_matchs_with_no_hap_is_refused_by_number(self):
        for grid, flaw in ((THREE_HAPS, Unfit.OTHER_DECK), (deal(Deck.DEATHMATCH, range(1), Random(1)), Unfit.NO_HAP)):
            with pytest.raises(UnfitGridError) as caught:
                Terms(DEATHMATCH, DEATHMATCH.usual).on_grids([DEATH_GRID, grid])
            assert (caught.value.number, caught.value.flaw) == (2, flaw)


def maybe(option):
    return st.none() | st.integers(*RANGES[option]) | st.sampled_from(RANGES[option])


turn_houses = st.builds(
    House,
    base=st.sampled_from(["show", "finale", "tv", "tv4"]),
    deck=st.none() | st.sampled_from(Deck).map(DeckChoice),
    after=st.none() | st.sampled_from(After),
    tie=st.none() | st.sampled_from(Tie),
    **{option: maybe(option) for option in RANGES},
)
death_houses = st.builds(House, base=st.just("deathmatch"), rounds=maybe("rounds"), seconds=maybe("seconds"))


def do_something(match, rng):
    """Makes a random call by either player, a restart or a time-out."""
    haps = match.round.grid.haps
    any_trio = trio_of(rng.sample(range(1, match.deck.grid_size + 1), 3))
    kind = rng.choice([Kind.PRESS, Kind.HAP, Kind.LIST, Kind.GYUL, Kind.PASS, Kind.AFRESH, Kind.TIMEOUT])
    trios = {Kind.HAP: (rng.choice([*haps, any_trio]),), Kind.LIST: rng.choice([haps, (any_trio,)])}.get(kind, ())
    seat = rng.choice([match.on_turn] * 3 + [1 - match.on_turn])
    if kind is Kind.TIMEOUT:
        match.wait_out()
    elif match.format is DEATHMATCH or not match.is_ai(seat):
        with suppress(RefusedError):
            match.after(rng.randrange(SECOND)).do(kind, seat, trios=trios)


def play_to_the_end(terms, rng, calls):
    """Plays a match in which the people act `calls` times and then fall silent, while any AI plays on."""
    match = Table(terms.format, terms.rules, starter=rng.randrange(2))
    while match.is_waiting:
        match.say(min({FIRST, OTHER} - match.ready), "ready")
    for step in range(calls + 3000):
        if match.ending:
            break
        if move := terms.format.ai and ai_action(match.state, match.log, match.announced_at):
            assert match.announced_at < move.at < match.deadline
            match.now = move.at
            match.apply(move)
        elif step < calls and match.in_round:
            do_something(match, rng)
        else:
            assert match.wait != match.wait_out().wait
    assert match.ending
    assert terms.format.replay(terms.rules, match.log) == match.state
    assert not any(result.ranked for result in match.results())
    return match


@settings(max_examples=60)
@given(turn_houses | death_houses, st.integers(), st.integers(0, 400))
def test_any_allowed_rules_give_a_match_that_ends_and_replays_to_the_same_result(house, seed, calls):
    play_to_the_end(house.terms("ours"), Random(seed), calls)


@settings(max_examples=30)
@given(turn_houses, st.sampled_from(Level), st.integers(), st.integers(0, 100))
def test_the_ai_plays_any_allowed_rules_with_legal_moves_in_time(house, level, seed, calls):
    play_to_the_end(against_the_ai(house.terms("ours"), level, Random(seed)), Random(seed), calls)


def test_under_tv4_the_ai_calls_hap_names_its_cards_and_takes_a_gyul_after_one():
    told = ""
    for seed in range(8):
        terms = against_the_ai(House(base="tv4").terms("tv4"), Level.HARD, Random(seed))
        log = play_to_the_end(terms, Random(seed), 60).log
        told += " ".join(f"{entry.action.kind}{entry.action.seat}" for entry in log)
    assert told.count("hap1") == told.count("press1 hap1") > 0
    assert "hap1 gyul1" in told


@pytest.mark.parametrize("hours", [None, 24])
@pytest.mark.parametrize("terms", [match_terms(DEATHMATCH), BUILT_IN["tv"].terms("tv")], ids=["deathmatch", "tv"])
def test_a_rematch_drops_a_tournaments_times(terms, hours):
    played = terms.in_tournament("Cup", hours=hours)
    assert rematch_terms(terms.format, played.rules, Random(1)).rules == terms.rules


@pytest.mark.parametrize("tie", Tie)
def test_a_rematch_of_a_knockout_match_settles_a_tie_as_its_house_rules_say(tie):
    terms = House(tie=tie).terms("Friday")
    played = terms.in_tournament("Cup", knockout=True)
    assert rematch_terms(terms.format, played.rules, Random(1)).rules == terms.rules
