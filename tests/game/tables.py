"""Readable grids, a table that drives any engine as the live layer does, and the invariants of every match."""

import re
from contextlib import contextmanager
from copy import copy
from random import Random

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from triadbot.game.actions import CALLS, SECOND, Action, Ending, Entry, Kind, Outcome, RefusedError, Start
from triadbot.game.cards import Deck
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import against_the_ai, match_terms
from triadbot.game.grid import Grid, trio_of
from triadbot.play.live import GRACE

NOON = 1_700_049_600_000
FIRST, OTHER = 0, 1
INTERRUPTIONS = (Kind.RESUME, Kind.AFRESH, Kind.REPLAY, Kind.PAUSE)
ENDINGS = (Kind.RESIGN, Kind.AWARD, Kind.VOID, Kind.ABANDON)

# These are the characters of a plain `st.text()`, which would first spend seconds on working them out.
CHARACTERS = st.characters(exclude_categories=["Cs"])
typed_trios = st.lists(st.integers(1, 12), min_size=3, max_size=3, unique=True)


def grid(deck, picture, *, haps):
    """Returns the grid of these cards, after checking that `haps` lists its Haps."""
    cards = {str(card): card for card in deck.cards}
    made = Grid(tuple(cards[name.strip()] for name in re.split(r"[|\n]", picture.strip())))
    assert made.haps == trios(haps)
    return made


def trios(text):
    return tuple(trio_of(map(int, word.split("-"))) for word in text.split())


# The cards of 2-4-6 differ on one feature, those of 1-2-3 on two, and those of 1-5-9 on all three.
THREE_HAPS = grid(
    Deck.CLASSIC,
    """
    yellow triangle on white | red triangle on black | blue triangle on grey
    blue triangle on black   | blue circle on black  | yellow triangle on black
    red circle on grey       | red circle on black   | red square on grey
    """,
    haps="1-2-3 1-5-9 2-4-6",
)
TWO_HAPS = grid(
    Deck.CLASSIC,
    """
    blue circle on grey     | yellow square on grey  | yellow triangle on black
    yellow triangle on grey | blue triangle on black | yellow circle on black
    yellow square on white  | red circle on black    | red square on grey
    """,
    haps="1-4-9 4-6-7",
)
NO_HAPS = grid(
    Deck.CLASSIC,
    """
    yellow triangle on grey | blue circle on black  | blue square on black
    blue triangle on grey   | yellow square on grey | yellow square on white
    red triangle on black   | blue square on grey   | yellow triangle on black
    """,
    haps="",
)
FINALE_GRID = grid(
    Deck.FINALE,
    """
    green UFO on black  | grey UFO on white  | grey moon on white
    red UFO on black    | green UFO on white | red UFO on white
    green moon on white | red moon on white  | grey UFO on black
    """,
    haps="1-4-9 2-5-6 3-7-8",
)
DEATH_GRID = grid(
    Deck.DEATHMATCH,
    """
    two red clear diamonds | three green lined squiggles | three green solid diamonds | two red lined ovals
    one red lined diamond  | three blue lined ovals      | two blue clear squiggles   | two green clear ovals
    one green solid oval   | one red solid squiggle      | two red lined diamonds     | one red solid oval
    """,
    haps="1-7-8 2-7-10 6-8-12",
)


class Table:
    """A game, its log and its clock. Each step returns the table, and other names are looked up on the state."""

    def __init__(self, format_, rules, *grids, starter=FIRST):
        start = Action(Kind.START, NOON, starter, grids=grids)
        self.format = format_
        self.state = format_.begin(rules, start)
        self.log = [Entry(start)]
        self.now = self.announced_at = NOON
        self.step = None
        self.rng = Random(0)

    def __getattr__(self, name):
        return getattr(self.state, name)

    @property
    def verdict(self):
        return self.step.verdict

    @property
    def outcomes(self):
        return tuple(result.outcome for result in self.state.results())

    @property
    def deadline(self):
        wait = self.state.wait
        return (self.announced_at if isinstance(wait.since, Start) else wait.since) + wait.millis

    def apply(self, action):
        before = self.state.wait
        self.step = self.state.apply(action)
        self.state = self.step.state
        self.log.append(Entry(action, self.step.verdict))
        if self.state.wait != before:
            self.announced_at = self.now
        return self

    def after(self, millis):
        self.now += millis
        return self

    def do(self, kind, seat=None, **fields):
        return self.apply(Action(kind, fields.pop("at", self.now), seat, **fields))

    def say(self, seat, *calls, **fields):
        """Makes these calls. Each is a kind and its trios, such as "gyul" or "hap 1-5-9"."""
        for call in calls:
            kind, _, rest = call.partition(" ")
            self.do(Kind(kind), seat, trios=trios(rest), **fields)
        return self

    def first(self, *calls, **fields):
        return self.say(FIRST, *calls, **fields)

    def other(self, *calls, **fields):
        return self.say(OTHER, *calls, **fields)

    def deal(self, grid):
        return self.do(Kind.DEAL, grids=(grid,))

    def wait_out(self, times=1):
        """Lets the deadline pass."""
        for _ in range(times):
            wait = self.state.wait
            if wait.millis:
                self.now = max(self.now, self.deadline + GRACE * wait.on_a_person)
            self.apply(self.state.due(self.now, self.rng))
        return self


@contextmanager
def refused(refusal):
    with pytest.raises(RefusedError) as caught:
        yield
    assert caught.value.refusal is refusal


def ai_match_rules(format_, level, rng, **options):
    return against_the_ai(match_terms(format_, **options), level, rng).rules


def new_match(format_, *, starter=FIRST, **options):
    return Table(format_, match_terms(format_, **options).rules, starter=starter)


def match_on(format_, grid, **options):
    """Returns a match between two people, with round 1 just dealt."""
    return new_match(format_, **options).first("ready").other("ready").after(SECOND).deal(grid)


def ai_match(grid, level="hard", *, seed=0, format_=SHOW, starter=OTHER):
    """Returns a match against the AI, which has the other seat, with round 1 just dealt."""
    return Table(format_, ai_match_rules(format_, level, Random(seed)), starter=starter).first("ready").deal(grid)


class MatchMachine(RuleBasedStateMachine):
    """Does anything that can happen to a match, in any order. A format adds its calls and its own invariants."""

    seats = st.sampled_from([FIRST, OTHER])

    def gain(self, entry):
        """Returns the seat that a line of the log gives points to, and how many, without asking the rules."""
        raise NotImplementedError

    def sit_down(self, table, *, ready):
        self.table = table
        self.rounds_kept = []
        # Most runs skip the wait for round 1, to spend their steps on play.
        if ready:
            self.attempt(Kind.READY, FIRST)
            self.attempt(Kind.READY, OTHER)
            table.wait_out()

    def attempt(self, kind, seat=None, **fields):
        """Tries an action, and says whether it was accepted. A refused action must change nothing."""
        before = copy(self.table.state)
        try:
            self.table.after(1).do(kind, seat, **fields)
        except RefusedError:
            assert self.table.state == before
            return False
        if kind is Kind.REPLAY:
            self.rounds_kept.append(max(0, sum(each.over for each in before.rounds) - 1))
        if kind in CALLS:
            assert before.in_round
            assert not before.paused
        return True

    @precondition(lambda self: self.table.wait)
    @rule(times=st.integers(1, 8))
    def let_the_clock_run(self, times):
        for _ in range(times):
            if wait := self.table.wait:
                # Were the wait the same afterwards, no new timer would be set and the match would hang.
                assert self.table.wait_out().wait != wait

    @rule(seat=seats, kind=st.sampled_from([Kind.READY] * 3 + [Kind.UNREADY, Kind.PRESS]))
    def show_up(self, seat, kind):
        self.attempt(kind, seat)

    # The repeats keep most runs from stopping before much has been played.
    @rule(kind=st.sampled_from(INTERRUPTIONS * 4 + ENDINGS), seat=seats)
    def interrupt(self, kind, seat):
        self.attempt(kind, seat)

    @invariant()
    def the_scores_are_the_points_in_the_log(self):
        rounds, kept = [], iter(self.rounds_kept)
        for entry in self.table.log:
            seat, gain = self.gain(entry)
            if entry.action.kind is Kind.DEAL:
                rounds.append([0, 0])
            elif entry.action.kind is Kind.REPLAY:
                del rounds[next(kept) :]
            elif gain:
                rounds[-1][seat] += gain
        assert [list(each.points) for each in self.table.rounds] == rounds
        assert self.table.scores == tuple(sum(each[seat] for each in rounds) for seat in (FIRST, OTHER))

    @invariant()
    def a_match_has_a_deadline_exactly_while_it_is_live(self):
        assert (self.table.wait is not None) == (self.table.ending is None)

    @invariant()
    def only_the_last_round_can_be_unfinished_and_no_hap_is_found_twice(self):
        assert all(each.over for each in self.table.rounds[:-1])
        for each in self.table.rounds:
            assert sorted([*(find.hap for find in each.found), *each.missed]) == sorted(each.grid.haps)

    @invariant()
    def the_two_results_agree(self):
        outcomes = set(self.table.outcomes)
        assert (outcomes == {Outcome.PLAYING}) == (self.table.ending is None)
        assert outcomes == {Outcome.WON, Outcome.LOST} if self.table.winner is not None else len(outcomes) == 1
        if any(result.ranked for result in self.table.results()):
            assert self.table.ending in (Ending.PLAYED_OUT, Ending.RESIGNED)

    def teardown(self):
        """Checks that the log replays to the same state, and that the match ends if it is left alone."""
        if not (table := getattr(self, "table", None)):
            return
        assert table.format.replay(table.rules, table.log) == table.state
        for _ in range(100):
            if table.wait:
                table.wait_out()
        assert table.ending
