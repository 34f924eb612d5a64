"""Reads the options of `/race` and `/referee race`, and refuses what does not fit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random
from typing import Any

import discord

from triadbot.card_words import deck_name
from triadbot.chat.words import plain
from triadbot.errors import PlayerError
from triadbot.features.races.queries import MOST_RACERS
from triadbot.game.cards import Deck, DeckChoice
from triadbot.game.formats.races import MOST_GRIDS, RACE
from triadbot.game.grid import SOLO_HAPS, Grid, deal
from triadbot.language import tr, tr_count
from triadbot.store.records import LARGEST_ID, Player

_MENTION = re.compile(r"<@!?([1-9][0-9]{0,18})>")
_BETWEEN_MENTIONS = re.compile(r"[\s,;&+]+|\band\b")


def named_players(raw: discord.Interaction, text: str | None) -> list[Player]:
    """Returns the people mentioned in a `players` option. A name is empty unless Discord sent it with the command."""
    if text is None:
        return []
    user_ids = list(dict.fromkeys(map(int, _MENTION.findall(text))))
    rest = _BETWEEN_MENTIONS.sub(" ", _MENTION.sub(" ", text)).strip()
    if rest or not user_ids or max(user_ids) > LARGEST_ID:
        raise PlayerError(
            tr(
                "`players` takes only mentions of people, and “{text}” is none. Type @ and pick each from the list.",
                text=plain((rest or text)[:40]),
            )
        )
    if len(user_ids) >= MOST_RACERS:
        raise PlayerError(tr("A race has at most {limit} racers.", limit=MOST_RACERS))
    data: Any = raw.data
    return [_player(raw, data.get("resolved", {}), user_id) for user_id in user_ids]


def _player(raw: discord.Interaction, resolved: dict[str, Any], user_id: int) -> Player:
    user, member = (resolved.get(key, {}).get(str(user_id), {}) for key in ("users", "members"))
    if user.get("bot") or (raw.client.user and user_id == raw.client.user.id):
        raise PlayerError(tr("{player} is a bot, and can't race.", player=f"<@{user_id}>"))
    username = user.get("username", "")
    return Player(user_id, member.get("nick") or user.get("global_name") or username, username=username)


def grids_for(given: Sequence[Grid], count: int | None, choice: DeckChoice | None, rng: Random) -> tuple[Grid, ...]:
    """Returns a race's grids: first those that a host has `given`, and then random ones until there are `count`."""
    count = count or len(given) or RACE.grids
    if len(given) > MOST_GRIDS:
        raise PlayerError(
            tr("A race has at most {most} grids, and you gave {given}.", most=MOST_GRIDS, given=len(given))
        )
    if len(given) > count:
        raise PlayerError(tr("`count` is {count}, but you gave {given} grids.", count=count, given=len(given)))
    chosen = choice.deck if choice else given[0].deck if given else RACE.deck
    for number, grid in enumerate(given, 1):
        _check_grid(number, grid, chosen)
    return (*given, *(deal(chosen, SOLO_HAPS, rng) for _ in range(count - len(given))))


def _check_grid(number: int, grid: Grid, deck: Deck) -> None:
    if grid.deck is not deck:
        raise PlayerError(
            tr(
                "This race uses the {deck} deck, but grid {number} is from another.",
                deck=deck_name(deck),
                number=number,
            )
        )
    if len(grid.haps) not in SOLO_HAPS:
        raise PlayerError(
            tr_count(
                "Grid {number} has {count} Hap, but a race's grids have {fewest} to {most}.",
                "Grid {number} has {count} Haps, but a race's grids have {fewest} to {most}.",
                len(grid.haps),
                number=number,
                fewest=SOLO_HAPS[0],
                most=SOLO_HAPS[-1],
            )
        )
