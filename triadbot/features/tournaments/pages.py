"""Writes a tournament's public message: its terms, what to do next, and one page of its entrants or results."""

from __future__ import annotations

from collections.abc import Mapping

from discord import ButtonStyle

from triadbot.chat.post import MOST_CHARACTERS, Button, Post, route
from triadbot.chat.words import fitted, lines, plain, stamp
from triadbot.features.matches.opening_page import summary
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.features.tournaments.results_pages import (
    BRACKET_PAGES,
    LONGEST_NAME,
    SIGN_UP_PAGES,
    SYSTEM_NAMES,
    TABLE_PAGES,
    MatchFacts,
    Names,
)
from triadbot.features.tournaments.round_pages import own_path, round_page, round_pages
from triadbot.game.actions import MINUTE
from triadbot.game.tournaments import entries
from triadbot.game.tournaments.standings import champion
from triadbot.game.tournaments.state import BEFORE_THE_START, LIVE, Pairing, Stage, System, Tournament
from triadbot.game.tournaments.systems import FEWEST_ENTRANTS
from triadbot.language import tr, tr_as, tr_count

# The rest of a message is for its page number.
_ROOM = MOST_CHARACTERS - 30


def tournament_page(
    record: TournamentRecord, page: int | None = None, viewer_id: int | None = None, facts: MatchFacts | None = None
) -> Post:
    """Returns one page of a tournament's message. The bracket or standings come first, and then each round.

    With `viewer_id` and no `page`, it returns the page that lists that person, with their own matches at the top.
    """
    state, facts = record.state, facts or MatchFacts()
    overview = TABLE_PAGES
    if not state.round:
        overview = SIGN_UP_PAGES
    elif state.system is System.KNOCKOUT:
        overview = BRACKET_PAGES
    seed = state.seed_of(viewer_id) if viewer_id else None
    rounds = dict(enumerate(round_pages(state), overview.count(state) + 1))
    count = overview.count(state) + len(rounds)
    number = max(1, min(page or overview.page_for(state, seed), count))
    heading = lines(f"## 🏆 {plain(record.name)}", _terms(record), _stage(record, _deadline(facts.closes, seed)))
    footer = f"-# {tr('Page {page} of {pages}', page=number, pages=count)}" if count > 1 else None
    for longest in (LONGEST_NAME, 20, 14, 8, 4):
        names = Names(state, longest)
        if number in rounds:
            body = round_page(record, rounds[number], names, facts)
        else:
            body = overview.page(record, number, names, facts)
        path = own_path(record, seed, names, facts) if seed and not page else None
        if len(text := lines(heading, path, body.text)) <= _ROOM:
            break
    rows = [entry_buttons(record), _page_buttons(record, number, count) + _round_buttons(record, number, rounds)]
    return Post(lines(fitted(text.splitlines(), _ROOM + 1, "…"), footer), body.drawings, [row for row in rows if row])


def _terms(record: TournamentRecord) -> str:
    state = record.state
    facts = [tr(SYSTEM_NAMES[state.system]), summary(record.match_terms(record.name))]
    if state.rounds and not state.round:
        facts.append(tr_count("{count} round", "{count} rounds", state.rounds))
    if record.hours:
        facts.append(tr_count("{count} hour for each round", "{count} hours for each round", record.hours))
    else:
        facts.append(tr("played live"))
    if record.role_id:
        facts.append(tr("for {role} only", role=f"<@&{record.role_id}>"))
    return " · ".join(facts)


def _deadline(closes: Mapping[Pairing, int], seed: int | None) -> int | None:
    """Returns when the entrant with this seed must be ready, or the earliest such time if no match waits for them."""
    own = [at for pairing, at in closes.items() if seed in pairing.seeds]
    return min(own or closes.values(), default=None)


def _stage(record: TournamentRecord, closes: int | None) -> str | None:
    state = record.state
    if state.stage in BEFORE_THE_START:
        return _start(record)
    if state.stage is not Stage.RUNNING:
        return ending_line(record)
    if not closes:
        return tr("Go to your match and press **Ready**.")
    return tr("Meet your opponent and press **Ready** by {time} ({wait}).", time=stamp(closes, "f"), wait=stamp(closes))


def _start(record: TournamentRecord) -> str:
    if record.starts_at is None:
        return tr("It starts when a host uses `/tournament start`.")
    when = tr("It starts {time} ({wait}).", time=stamp(record.starts_at, "F"), wait=stamp(record.starts_at))
    if record.state.stage is Stage.CHECK_IN:
        return lines(when, tr("Press **Check in** to confirm that you are here, or you will be left out."))
    if record.hours:
        return when
    return lines(when, tr("Check in here in the {minutes} minutes before that.", minutes=entries.CHECK_IN // MINUTE))


def ending_line(record: TournamentRecord) -> str:
    return lines(_outcome(record.state), _why_it_ended_early(record.state))


def _outcome(state: Tournament) -> str:
    if state.stage is Stage.CANCELLED:
        return tr("It has been cancelled.")
    if state.stage is Stage.TOO_FEW:
        return tr("It has closed with too few entrants: it needed at least {fewest}.", fewest=FEWEST_ENTRANTS)
    if winner := champion(state):
        return tr("👑 **{name}** is the champion.", name=Names(state)[winner])
    if any(map(state.is_dropped, state.seeds)):
        return tr("It is over, with no champion.")
    return tr("It is over, with no champion, since nobody scored.")


def _why_it_ended_early(state: Tournament) -> str | None:
    if state.system is not System.SWISS or state.stage is not Stage.FINISHED or state.round == state.rounds:
        return None
    rounds = {"round": state.round, "rounds": state.rounds}
    if len(state.still_in) < FEWEST_ENTRANTS:
        return tr("It ended after round {round} of {rounds}, since fewer than two players were left.", **rounds)
    return tr(
        "It ended after round {round} of {rounds}, since another round would have repeated a match or a bye.", **rounds
    )


def entry_buttons(record: TournamentRecord) -> list[Button]:
    state = record.state
    if state.stage not in LIVE:
        return []
    buttons = [Button(tr_as("button", "Leave"), route("tournament-leave", record.id))]
    if state.stage in BEFORE_THE_START or entries.takes_back_leavers(state):
        buttons.insert(0, Button(tr_as("button", "Join"), route("tournament-join", record.id), ButtonStyle.primary))
    if state.stage is Stage.CHECK_IN:
        check_in = route("tournament-join", record.id, "check-in")
        buttons.insert(0, Button(tr_as("button", "Check in"), check_in, ButtonStyle.success))
    return buttons


def _page_buttons(record: TournamentRecord, page: int, count: int) -> list[Button]:
    if count == 1:
        return []
    return [
        Button(tr_as("button", "Previous"), route("tournament-page", record.id, page - 1), disabled=page == 1),
        Button(tr_as("button", "Next"), route("tournament-page", record.id, page + 1), disabled=page == count),
        Button(tr_as("button", "Find me"), route("tournament-page", record.id)),
    ]


def _round_buttons(record: TournamentRecord, page: int, rounds: Mapping[int, list[Pairing]]) -> list[Button]:
    """Returns buttons that skip to a round's first page.

    Each button's id includes its round, since Discord refuses a message in which two buttons have the same id.
    """
    first_pages = {pairings[0].round: number for number, pairings in reversed(list(rounds.items()))}
    if page in rounds:
        shown = rounds[page][0].round
        labels = {round_: tr("Round {number}", number=round_) for round_ in (shown - 1, shown + 1)}
    else:
        labels = {min(first_pages, default=0): tr_as("button", "All rounds")}
    return [
        Button(label, route("tournament-page", record.id, first_pages[round_], round_))
        for round_, label in labels.items()
        if round_ in first_pages
    ]
