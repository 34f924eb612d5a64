"""The lines that a tournament's pages and announcements share."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from triadbot.art import drawn_names
from triadbot.art.picture import shorten
from triadbot.art.text import Style
from triadbot.game.tournaments import systems
from triadbot.game.tournaments.state import Pairing, PairingResult, System, Tournament
from triadbot.language import tr, tr_later
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.words import plain

SYSTEM_NAMES = {
    System.KNOCKOUT: tr_later("Knockout"),
    System.SWISS: tr_later("Swiss"),
    System.LEAGUE: tr_later("League"),
}
LONGEST_NAME = 32

_RESULTS = {
    PairingResult.PLAYING: tr_later("{first} vs {second}"),
    PairingResult.PLAYED: tr_later("**{first}** beat {second}"),
    PairingResult.WALKOVER: tr_later("**{first}** beat {second} by walkover"),
    PairingResult.AWARDED: tr_later("**{first}** beat {second} by a ruling"),
    PairingResult.BYE: tr_later("{first} has a bye"),
    PairingResult.DRAW: tr_later("{first} and {second} drew"),
    PairingResult.NEVER_TOGETHER: tr_later("{first} and {second} were never ready together"),
    PairingResult.NOBODY_CAME: tr_later("Neither {first} nor {second} came"),
    PairingResult.ABANDONED: tr_later("{first} vs {second} was abandoned"),
    PairingResult.VOID: tr_later("{first} vs {second} is void"),
}


@dataclass(frozen=True)
class Names:
    """The entrants' names, cut to a length at which a page fits one message. A shared name gives way to usernames."""

    state: Tournament
    longest: int = LONGEST_NAME

    def __getitem__(self, seed: int | None) -> str:
        return plain(self._bare(seed)) if seed else ""

    def with_seed(self, seed: int | None) -> str:
        return f"{self[seed]} ({seed})"

    @cached_property
    def _holders(self) -> Counter[str]:
        return Counter(each.name for each in self.state.entrants)

    def _bare(self, seed: int) -> str:
        entrant = self.state.entrant(seed)
        if not entrant.user_id:
            return tr("A former player")
        shared = self._holders[entrant.name] > 1
        return shorten(entrant.username if shared and entrant.username else entrant.name, self.longest)

    def drawn(self, seeds: list[int], width: int, style: Style) -> dict[int, str]:
        entrants = map(self.state.entrant, seeds)
        named = [(each.name, each.username) if each.user_id else ("?", "?") for each in entrants]
        return dict(zip(seeds, drawn_names(named, width=width, style=style), strict=True))


def round_name(state: Tournament, round_: int) -> str:
    to_go = (state.rounds or 0) - round_
    if state.system is System.KNOCKOUT and to_go < 3:
        return (tr("Final"), tr("Semi-finals"), tr("Quarter-finals"))[to_go]
    return tr("Round {number} of {rounds}", number=round_, rounds=state.rounds)


def pairing_line(record: TournamentRecord, pairing: Pairing, names: Names) -> str:
    first = pairing.winner or pairing.first
    named = names.with_seed if record.state.system is System.KNOCKOUT else names.__getitem__
    parts = [tr(_RESULTS[pairing.result], first=named(first), second=named(pairing.opponent_of(first)))]
    if pairing.pending:
        parts += [f"<#{record.pairings[pairing.key].channel_id}>"] if pairing.game_id else []
    elif record.state.system is System.KNOCKOUT and pairing.second:
        going_on = systems.named_to_go_on(record.state, pairing)
        parts += [tr("**{name}** goes on", name=names[going_on])] if going_on not in (None, pairing.winner) else []
    return f"- {' · '.join(parts)}"


def points(amount: float) -> str:
    return f"{amount:g}"
