"""The pages that list each round's results, and the summary of one entrant's own matches."""

from __future__ import annotations

from datetime import UTC, datetime

from discord.utils import time_snowflake

from triadbot.chat.post import Post
from triadbot.chat.words import lines
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.features.tournaments.results_pages import MatchFacts, Names, pairing_line, round_name, score_text
from triadbot.game.actions import SECOND
from triadbot.game.tournaments.state import DRAWS, Pairing, PairingResult, Stage, System, Tournament
from triadbot.game.tournaments.systems import SYSTEMS, goes_on
from triadbot.language import tr

_MATCHES_A_PAGE = 8


def round_pages(state: Tournament) -> list[list[Pairing]]:
    """Returns the pairings to list on each page of results, from round 1 on.

    A round gets its pages once one of its matches is over.
    """
    pages = []
    for round_ in range(1, state.round + 1):
        pairings = state.in_round(round_)
        if any(each.second and not each.pending for each in pairings):
            pages += [pairings[start : start + _MATCHES_A_PAGE] for start in range(0, len(pairings), _MATCHES_A_PAGE)]
    return pages


def round_page(record: TournamentRecord, pairings: list[Pairing], names: Names, facts: MatchFacts) -> Post:
    results = (" · ".join([pairing_line(record, each, names, facts), *_game(record, each, facts)]) for each in pairings)
    return Post(lines(f"**{round_name(record.state, pairings[0].round)}**", *results))


def _game(record: TournamentRecord, pairing: Pairing, facts: MatchFacts) -> list[str]:
    """Returns a match's final score, and its game number as a link to where the match began in its thread."""
    if not pairing.game_id:
        return []
    number = tr("Game {number}", number=pairing.game_id)
    if pairing.pending or not (match := facts.stored.get(pairing.game_id)):
        return [number]
    # A thread may hold several matches. Discord opens it at the message that is nearest to this id.
    began = time_snowflake(datetime.fromtimestamp(match.started_at / SECOND, UTC))
    place = f"{record.place.guild_id}/{record.pairings[pairing.key].channel_id}/{began}"
    link = f"[{number}](https://discord.com/channels/{place})"
    # The line names the winner first.
    scores = match.scores[::-1] if pairing.winner == pairing.second else match.scores
    if not (pairing.played and scores):
        return [link]
    was_behind = pairing.result is PairingResult.PLAYED and scores[0] < scores[1]
    return [tr("by resignation at {score}", score=score_text(scores)) if was_behind else score_text(scores), link]


def own_path(record: TournamentRecord, seed: int, names: Names, facts: MatchFacts) -> str:
    """Returns the summary for one entrant: their current match or next opponent, and then their results so far."""
    state = record.state
    own = [each for each in state.pairings if seed in each.seeds]
    open_matches = [pairing_line(record, each, names, facts) for each in own if each.pending]
    steps = [_step(each, seed, names) for each in own if not each.pending]
    return lines(
        lines(f"**{tr('Your match')}**", *open_matches) if open_matches else _next_opponent(state, seed, names),
        tr("**Your path:** {results}", results=" · ".join(steps)) if steps else None,
    )


def _step(pairing: Pairing, seed: int, names: Names) -> str:
    values = {"round": pairing.round, "name": names[pairing.opponent_of(seed)]}
    if pairing.result is PairingResult.BYE:
        return tr("R{round} bye", round=pairing.round)
    if pairing.result in DRAWS:
        return tr("R{round} drew with {name}", **values)
    if pairing.winner == seed:
        return tr("R{round} beat {name}", **values)
    return tr("R{round} lost to {name}", **values) if pairing.winner else tr("R{round} no result with {name}", **values)


def _next_opponent(state: Tournament, seed: int, names: Names) -> str | None:
    if state.stage is not Stage.RUNNING or state.round == state.rounds or not state.entrant(seed).is_in:
        return None
    if state.system is System.SWISS:
        return tr("**Your next opponent** is paired when this round ends.")
    if state.system is System.LEAGUE:
        rivals = [each for pair in SYSTEMS[state.system].pair(state) if seed in pair for each in pair if each]
    elif won := next((each for each in state.in_round(state.round) if goes_on(each) == seed), None):
        beside = [each for each in state.in_round(state.round) if each.number == won.number ^ 1]
        rivals = [rival for each in beside for rival in each.seeds if goes_on(each) in (None, rival)]
    else:
        return None
    match [names[each] for each in rivals if each != seed]:
        case [name]:
            return tr("**Your next opponent:** {name}", name=name)
        case [first, second]:
            return tr("**Your next opponent:** {first} or {second}", first=first, second=second)
    return tr("You have a bye in the next round.") if state.system is System.LEAGUE else None
