"""Reads the options shared by the commands that start a match. If an option does not apply, the user is told."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from triadbot.card_words import deck_name
from triadbot.chat.causes import hosts_grids
from triadbot.chat.times import clock_time, read_at
from triadbot.chat.words import lines, plain
from triadbot.errors import PlayerError
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.planning import check_start
from triadbot.game.actions import MINUTE
from triadbot.game.designs import Design
from triadbot.game.formats.match import GRACE
from triadbot.game.formats.terms import MOST_GRIDS, Terms, Unfit, UnfitGridError
from triadbot.language import tr, tr_count
from triadbot.store.records import NO_SERVER

if TYPE_CHECKING:
    from triadbot.chat.bot import TriadBot


@dataclass(slots=True)
class MatchOptions:
    """Applies a command's options to a match's terms, and collects remarks on them for the reply."""

    terms: Terms
    starts_at: int | None = None
    _notes: list[Callable[[], str]] = field(default_factory=list)

    def note(self) -> str:
        """Returns the remarks for the reply, such as that an option does not apply, in the current language."""
        return lines(*(f"-# {word()}" for word in self._notes))

    def take_prep(self, minutes: int | None) -> None:
        if minutes is not None and self.terms.alternates_calls:
            self._notes.append(lambda: tr("`prep` does not apply: only a Death Match has a preparation."))
        self.terms = self.terms.with_preparation(minutes)

    def take_time(self, at: str | None, zone: str | None, usual: tzinfo, now: int, grace: int | None = None) -> None:
        """Applies the options `at`, `timezone` and `grace`.

        `usual` is the time zone to use if none is given. `grace` is the minutes that a player has to get ready.
        """
        if at is not None:
            moment = read_at(at, zone, usual, now)
            check_start(moment.at, now)
            self.starts_at = moment.at
            if read_in := moment.zone:
                # The post already shows the start in each reader's own zone, so this names only the zone used.
                self._notes.append(
                    lambda: tr("That is {time} in {zone}.", time=clock_time(moment.at, read_in), zone=read_in)
                )
            elif zone:
                self._notes.append(lambda: moment.understood)
        elif zone is not None:
            raise PlayerError(tr("`timezone` does not apply without `at`."))
        if self.starts_at or grace:
            self.terms = self.terms.with_grace(grace * MINUTE if grace else GRACE)

    async def take_grids(self, codes: str | None, file: discord.Attachment | None, design: Design | None) -> None:
        if not (grids := await hosts_grids(codes, file, design, self.terms.deck)):
            return
        try:
            self.terms = self.terms.on_grids(grids)
        except UnfitGridError as error:
            own = self.terms.rules.own_deck
            deck = plain(own.name) if own else deck_name(self.terms.deck)
            why = {
                Unfit.TOO_MANY: tr("That is too many grids: the limit is {most}.", most=MOST_GRIDS),
                Unfit.OTHER_DECK: tr(
                    "Grid {number} is not from the {deck} deck, which this match uses. Check `format` and `rules`.",
                    number=error.number,
                    deck=deck,
                ),
                Unfit.NO_HAP: tr("Grid {number} has no Hap, and a Death Match grid needs one.", number=error.number),
            }
            raise PlayerError(why[error.flaw]) from error
        self._notes.append(
            lambda: tr_count(
                "Your {count} grid is dealt first, and random ones after it.",
                "Your {count} grids are dealt in order, and random ones after them.",
                len(grids),
            )
        )


async def rules_choices(raw: discord.Interaction[TriadBot], typed: str) -> list[app_commands.Choice[str]]:
    """Suggests the server's house rules while someone types the option `rules`."""
    sets = await raw.client.parts.feature(MatchesFeature).house_rules.of_server(raw.guild_id or NO_SERVER)
    names = [terms.rules.house or key for key, terms in sets.items() if typed.strip().casefold() in key]
    return [app_commands.Choice(name=name, value=name) for name in names[:25]]
