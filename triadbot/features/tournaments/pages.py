"""The one message that is a tournament: its terms, where it stands, and one page of its entrants or results."""

from __future__ import annotations

from collections.abc import Mapping

from discord import ButtonStyle

from triadbot.chat.post import MOST_CHARACTERS, Button, Post, route
from triadbot.chat.words import lines, plain, stamp
from triadbot.features.matches.opening_page import summary
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.features.tournaments.results_pages import (
    BRACKET_PAGES,
    LONGEST_NAME,
    SIGN_UP_PAGES,
    SYSTEM_NAMES,
    TABLE_PAGES,
    Names,
    pairing_line,
)
from triadbot.game.actions import MINUTE
from triadbot.game.tournaments import entries
from triadbot.game.tournaments.standings import champion
from triadbot.game.tournaments.state import BEFORE_THE_START, LIVE, Pairing, Stage, System
from triadbot.game.tournaments.systems import FEWEST_ENTRANTS
from triadbot.language import tr, tr_as, tr_count


def tournament_page(
    record: TournamentRecord,
    page: int | None = None,
    viewer_id: int | None = None,
    closes: Mapping[Pairing, int] | None = None,
) -> Post:
    """Returns a tournament's message. With `viewer_id`, it opens at that person's page and names their match.

    `closes` has the deadline of each match that waits for its players.
    """
    state = record.state
    pages = TABLE_PAGES
    if not state.round:
        pages = SIGN_UP_PAGES
    elif state.system is System.KNOCKOUT:
        pages = BRACKET_PAGES
    seed = state.seed_of(viewer_id) if viewer_id else None
    count = pages.count(state)
    page = max(1, min(page or pages.page_for(state, seed), count))
    stage = _stage(record, _deadline(closes or {}, seed))
    heading = lines(f"## 🏆 {plain(record.name)}", _terms(record), stage, _own_match(record, seed))
    footer = f"-# {tr('Page {page} of {pages}', page=page, pages=count)}" if count > 1 else None
    for longest in (LONGEST_NAME, 20, 14, 8, 4):
        body = pages.page(record, page, Names(state, longest))
        if len(text := lines(heading, body.text, footer)) <= MOST_CHARACTERS:
            break
    rows = [entry_buttons(record), _page_buttons(record, page, count)]
    return Post(text, body.drawings, [row for row in rows if row])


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
    """Returns the deadline of the reader's own match, or else the earliest deadline."""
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
    state = record.state
    if state.stage is Stage.CANCELLED:
        return tr("It has been cancelled.")
    if state.stage is Stage.TOO_FEW:
        return tr("It has closed with too few entrants: it needed at least {fewest}.", fewest=FEWEST_ENTRANTS)
    if winner := champion(state):
        return tr("👑 **{name}** is the champion.", name=Names(state)[winner])
    if any(map(state.is_dropped, state.seeds)):
        return tr("It is over, with no champion.")
    return tr("It is over, with no champion, since nobody scored.")


def _own_match(record: TournamentRecord, seed: int | None) -> str | None:
    own = [pairing_line(record, each, Names(record.state)) for each in record.state.pending if seed in each.seeds]
    return lines(f"**{tr('Your match')}**", *own) if own else None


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
