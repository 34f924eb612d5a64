"""Stores and lists a server's house rules, and works out a match's terms from a command's options."""

from __future__ import annotations

from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, select

from triadbot.chat.post import MOST_CHARACTERS
from triadbot.chat.words import in_parts, lines, name_key, name_to_save, plain
from triadbot.errors import PlayerError
from triadbot.features.matches.opening_page import rules_text, summary, title
from triadbot.features.matches.plans import read_terms, write_terms
from triadbot.features.matches.tables import house_rules
from triadbot.game.cards import DeckChoice
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.house import BUILT_IN, RANGES, House, Misfit, OptionError
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.terms import USUAL_MATCH, Terms, match_terms
from triadbot.language import tr, tr_count
from triadbot.store import decks
from triadbot.store.database import Database
from triadbot.store.tables import upsert

MOST_SETS = 25


def save(db: Connection, guild_id: int, key: str, terms: Terms, most: int) -> bool:
    """Stores a server's house rules under `key`. Returns False instead if it has `most` other sets already."""
    others = select(func.count()).where(house_rules.c.guild_id == guild_id, house_rules.c.key != key)
    if (db.scalar(others) or 0) >= most:
        return False
    decks.keep(db, terms.rules.own_deck)
    text = write_terms(terms)
    upsert(db, house_rules, {"guild_id": guild_id, "key": key, "terms": text})
    return True


def of_server(db: Connection, guild_id: int) -> dict[str, Terms]:
    rows = db.execute(select(house_rules).filter_by(guild_id=guild_id).order_by(house_rules.c.key))
    return {row.key: read_terms(row.terms) for row in rows}


def remove(db: Connection, guild_id: int, key: str) -> None:
    db.execute(delete(house_rules).filter_by(guild_id=guild_id, key=key))


class HouseRules:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def save(self, guild_id: int, name: str, house: House) -> Terms:
        """Saves house rules under a name, replacing any of that name. Games that use the old rules are not changed."""
        name = name_to_save(name)
        if name_key(name) in BUILT_IN:
            raise PlayerError(
                tr("`{name}` is built in. Give another `name`, and use it as the `base`.", name=name_key(name))
            )
        try:
            terms = house.terms(name)
        except OptionError as error:
            raise PlayerError(_explain(error)) from error
        if not await self._db.write(save, guild_id, name_key(name), terms, MOST_SETS):
            raise PlayerError(
                tr_count(
                    "This server has {count} set of rules, which is the limit. Delete one with `/rules delete`.",
                    "This server has {count} sets of rules, which is the limit. Delete one with `/rules delete`.",
                    MOST_SETS,
                )
            )
        return terms

    async def delete(self, guild_id: int, name: str) -> Terms:
        if name_key(name) in BUILT_IN:
            raise PlayerError(tr("`{name}` is built in, and can't be deleted.", name=name_key(name)))
        terms = await self.named(guild_id, name)
        await self._db.write(remove, guild_id, name_key(name))
        return terms

    async def of_server(self, guild_id: int) -> dict[str, Terms]:
        """Returns the house rules that a server can use, by name: first its own, then the built-in ones."""
        own = await self._db.read(of_server, guild_id)
        return own | {name: house.terms(name) for name, house in BUILT_IN.items()}

    async def named(self, guild_id: int, name: str) -> Terms:
        if terms := (await self.of_server(guild_id)).get(name_key(name)):
            return terms
        raise PlayerError(tr("There are no `rules` of that name here. `/rules show` lists them."))

    async def terms(
        self,
        guild_id: int,
        format_key: str | None,
        *,
        rules: str | None = None,
        quick: bool = False,
        seconds: int | None = None,
        deck: DeckChoice | None = None,
        usual: AnyFormat = USUAL_MATCH,
    ) -> Terms:
        """Returns the terms that a command's options ask for. Raises PlayerError if the options conflict.

        `rules` is the name of a set of house rules. `usual` is the format to play if the options name no format.
        """
        if rules is None:
            terms = match_terms(FORMATS[format_key] if format_key else usual, quick=quick, seconds=seconds)
            if quick and not terms.alternates_calls:
                raise PlayerError(tr("`quick` does not apply: a Death Match has no Quick mode."))
            return terms.on_deck(deck)
        terms = await self.named(guild_id, rules)
        if format_key not in (None, terms.format.key):
            raise PlayerError(tr("`format` does not apply: those `rules` are for another format."))
        for option, given in (("quick", quick), ("seconds", seconds)):
            if given:
                raise PlayerError(
                    tr("`{option}` does not apply: `rules` sets the rounds and the clock.", option=option)
                )
        return terms.on_deck(deck)


def _explain(error: OptionError) -> str:
    if error.misfit is Misfit.NOT_IN_THE_BASE:
        return tr(
            "`{option}` does not fit a Death Match, which takes `deck`, `rounds` and `seconds`.", option=error.option
        )
    low, high = RANGES[error.option]
    return tr("`{option}` must be from {low} to {high}.", option=error.option, low=low, high=f"{high:,}")


def one_set(terms: Terms) -> str:
    how = tr("-# Play by them with the option `rules`. Such a match is unrated.")
    return lines(f"### {plain(title(terms))}", rules_text(terms), how)


def all_sets(sets: Iterable[Terms]) -> list[str]:
    """Returns a one-line summary of each set of house rules, split into as many messages as that takes."""
    note = tr("-# “tv” is the show's own timing, and “tv4” its fourth season's. Give a `name` to see a set in full.")
    return in_parts([*(f"- {summary(terms)}" for terms in sets), note], MOST_CHARACTERS)
