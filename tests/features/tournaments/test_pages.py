import re
from dataclasses import replace

import pytest

from tests.game.tournaments.fields import favourites_win, signed_up, started
from triadbot.chat.post import MOST_CHARACTERS
from triadbot.features.tournaments.messages import announcements
from triadbot.features.tournaments.pages import tournament_page
from triadbot.features.tournaments.records import PairingRecord, TournamentRecord
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import match_terms
from triadbot.game.tournaments.state import Stage, System
from triadbot.store.records import Place

LONG_ID = 10**18


def record_of(state, name="Cup"):
    state = replace(state, pairings=tuple(replace(each, game_id=1) for each in state.pairings))
    terms = match_terms(SHOW)
    pairings = {each.key: PairingRecord(1, LONG_ID) for each in state.pairings}
    return TournamentRecord(name, Place(1, 1), 1, terms, state, 24, LONG_ID, 1, pairings=pairings)


def pages_of(record):
    count = re.search(r"Page \d+ of (\d+)", tournament_page(record).text)
    return [tournament_page(record, number) for number in range(1, int(count[1]) + 1 if count else 2)]


@pytest.mark.parametrize(("system", "count"), [(System.KNOCKOUT, 128), (System.SWISS, 127), (System.LEAGUE, 19)])
def test_a_full_field_is_paged_so_that_every_match_and_name_is_shown_and_fits(system, count):
    assert f"Player {count}" in pages_of(record_of(signed_up(system, count)))[-1].text
    state = started(system, count)
    for _ in range(5):
        text = "\n".join(page.text for page in pages_of(record_of(state)))
        linked = re.findall(r"- Player (\d+).* vs Player (\d+).* · <#", text)
        assert {(int(first), int(second)) for first, second in linked} == {each.seeds for each in state.pending}
        marked = tuple(replace(each, name="*" * 32) for each in state.entrants)
        worst = pages_of(record_of(replace(state, entrants=marked), "*" * 50))
        assert max(len(page.text) for page in worst) <= MOST_CHARACTERS
        state = favourites_win(state)
    first, *_, last = (page for page in worst if page.drawings)
    assert all(page.drawn_now().attachments[0].data.startswith(b"\x89PNG") for page in (first, last))


@pytest.mark.parametrize("system", [System.KNOCKOUT, System.SWISS])
def test_a_persons_own_copy_opens_at_their_page(system):
    text = tournament_page(record_of(started(system, 64)), viewer_id=62).text
    assert "Page 1 of" not in text
    assert text.count("Player 62") > 1


def test_a_call_to_check_in_is_split_to_fit_discords_limits():
    state = signed_up(System.SWISS, 128)
    entrants = tuple(replace(each, user_id=LONG_ID + each.user_id) for each in state.entrants)
    posts = [each.post for each in announcements(record_of(replace(state, stage=Stage.CHECK_IN, entrants=entrants)))]
    assert [len(post.notify.users) for post in posts] == [64, 64]
    assert all(len(post.text) <= MOST_CHARACTERS for post in posts)


def test_two_people_with_one_name_are_told_apart():
    state = started(System.LEAGUE, 2)
    twins = tuple(replace(each, name="Ann", username=f"ann{each.user_id}") for each in state.entrants)
    assert "ann1 vs ann2" in tournament_page(record_of(replace(state, entrants=twins))).text
