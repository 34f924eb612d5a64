"""Posts as people write them on a forum, with trios among words: a Death Match's lists, and spoilers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from triadbot.game.call_text import Token, TokenKind, as_number, own_words, scan, without_quote_marks
from triadbot.game.calls import MAX_CALLS, Call, Calls, Unclear, Word, groups_of, read_calls
from triadbot.game.causes import Cause, Flaw
from triadbot.game.grid import Trio
from triadbot.game.near_calls import near_call
from triadbot.game.number_groups import Group, group
from triadbot.game.trio_text import is_attempt, is_figure, read_trio

_AFTER_A_CLAIM = re.compile(r"[ *_|`\"')~]*[!.,\n]")
_SENTENCE_END = re.compile(r"[.!] |\n")
_OPENS_A_QUESTION = re.compile("is|isnt|are|arent|was|wasnt|does|do|did|would|why|what|how")
_BETWEEN_NUMBERS = re.compile("then|with|plus|cards?|numbers?|n|x|[^\\w@]")


def read_post(text: str, grid_size: int, *, may_list: bool) -> Calls | Unclear | None:
    """A Death Match player's post. Trios among words are a list if they `may_list`, or if the post claims Gyul."""
    whole = read_calls(text, grid_size)
    if isinstance(whole, Calls):
        return whole
    tokens = list(scan(own_words(text)))
    claim: tuple[Call, ...] = (Word.GYUL,) if _claims_gyul(tokens, grid_size) else ()
    if whole and whole.cause.flaw is Flaw.ONE_NUMBER and _opens_with_a_count(tokens):
        whole = None
    listed = whole or (_list_among_words(tokens, grid_size) if claim or may_list else None)
    if listed is None:
        return Calls(claim, bare=False) if claim else None
    return replace(listed, calls=(*claim, *listed.calls))


def holds_trio(text: str, grid_size: int) -> bool:
    """Whether a reader could take three cards from the post, though they be quoted, struck out or asked about."""
    text = re.sub(r"~~|\?", " ", without_quote_marks(text))
    reading = read_calls(text, grid_size) or near_call(text, grid_size)
    if isinstance(reading, Calls) and not all(isinstance(call, Word) for call in reading.calls):
        return True
    tokens = [
        as_number(token)
        for token in scan(text)
        if token.kind is not TokenKind.OTHER or not _BETWEEN_NUMBERS.fullmatch(token.word)
    ]
    return any(
        not isinstance(read_trio(each[start : start + 3], grid_size), Cause)
        for stretch in _stretches(tokens)
        for each in stretch
        for start in range(len(each) - 2)
    )


def _opens_with_a_count(tokens: Sequence[Token]) -> bool:
    """Like "2 haps: …" and "Haps (2): …"."""
    after = next((following for token, following in pairwise(tokens) if token.is_card), None)
    return after is not None and (after.kind is TokenKind.HAP or ":" in after.gap)


def _claims_gyul(tokens: Sequence[Token], grid_size: int) -> bool:
    said = [token for token in tokens if token.kind is not TokenKind.EMOJI]
    if len(said) < 2 or said[0].kind is not TokenKind.GYUL or said[1].text == "?":
        return False
    following = tokens[tokens.index(said[0]) + 1 :]
    if _AFTER_A_CLAIM.match("".join(token.gap for token in following[: following.index(said[1]) + 1])):
        return True
    first = next(_stretches(following), []) if said[1].kind is TokenKind.NUMBER else []
    return any(not isinstance(read_trio(each, grid_size), Cause) for each in first)


def _list_among_words(tokens: Sequence[Token], grid_size: int) -> Calls | Unclear | None:
    """A flaw makes the whole list unclear, which is free, since a list judged without that Hap would fail."""
    if _asks_about_trios(tokens):
        return None
    readings: list[Trio | Cause] = []
    is_list = False
    for stretch in _stretches(tokens):
        has_trio = any(len(each) > 1 and is_attempt(each, grid_size) for each in stretch)
        is_list |= has_trio
        for each in stretch:
            # A lone number is a count or a round's, and a pair away from the list is a score.
            if (has_trio or "\n" in each[0].gap) and (len(each) > 1 or is_attempt(each, grid_size)):
                readings.append(read_trio(each, grid_size))
    if not is_list:
        return None
    if len(readings) > MAX_CALLS:
        return Unclear(Cause(Flaw.LONG_LIST, {"limit": MAX_CALLS}), bare=False)
    flaw = next((each for each in readings if isinstance(each, Cause)), None)
    trios = tuple(each for each in readings if not isinstance(each, Cause))
    return Unclear(flaw, bare=False) if flaw else Calls(trios, bare=False)


def _asks_about_trios(tokens: Sequence[Token]) -> bool:
    """True for "4 7 12, right?", and false for "4 7 12. Did I win?"."""
    numbers, opens_question = 0, False
    for place, token in enumerate(tokens):
        if token.text == "?" and numbers >= 3:
            return True
        starts_sentence = token.kind is not TokenKind.NUMBER and _SENTENCE_END.search(token.gap)
        if place == 0 or starts_sentence or tokens[place - 1].text == "?":
            numbers, opens_question = 0, bool(_OPENS_A_QUESTION.fullmatch(token.word))
        elif ":" in token.gap or "\n" in token.gap:
            opens_question = False
        numbers += token.is_card
        if opens_question and numbers >= 3:
            return True
    return False


def _stretches(tokens: Sequence[Token]) -> Iterator[list[Group]]:
    """The groups of numbers between one word and the next, without times, dates and scores."""
    for is_numbers, stretch in groupby(tokens, lambda token: token.kind in (TokenKind.NUMBER, TokenKind.EMOJI)):
        if is_numbers:
            yield [each for each in groups_of(list(group(list(stretch)))) if not _is_other_figure(each)]


def _is_other_figure(numbers: Group) -> bool:
    gaps = {token.gap for token in numbers[1:]}
    # "It's 2-1, 3 to go"
    is_score_and_count = len(numbers) == 3 and bool(gaps & {"-", ":"}) and bool(gaps & {", ", ". "})
    return is_score_and_count or is_figure(numbers)
