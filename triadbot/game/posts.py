"""Finds trios in a message that also has other words, to read a Death Match's list of Haps or to spot spoilers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from triadbot.game.call_text import Token, TokenKind, as_number, own_words, scan, without_quote_marks
from triadbot.game.calls import MAX_CALLS, Call, Calls, Unclear, Word, groups_of, read_calls, read_tokens
from triadbot.game.causes import Cause, Flaw
from triadbot.game.grid import Trio
from triadbot.game.near_calls import near_call
from triadbot.game.number_groups import Group, group
from triadbot.game.trio_text import is_attempt, is_figure, read_trio

_AFTER_A_CLAIM = re.compile(r"[ *_|`\"')~]*[!.,\n]")
_SENTENCE_END = re.compile(r"[.!] |\n")
# Questions with no question mark, with # for a card: "is # # # a hap", "what about # # #" and "# # # 맞나요".
_ASKS = re.compile(
    r"(why |how )?(is|are|was|were|does|do|did|would)(nt)? (# ){3,}\w.*"
    r"|((is|are|was|were)(nt)? (it|they)|what about)( #){3,}.*"
    r"|.*(# ){3}(\w+ )?(맞나요?|맞습니까|\w*인가요?|아닌가요?)"
)
# What people put in front of a puzzle's answers: "Grid 1:", "grid 2 is" and "3번 판:", or less surely "My answers:".
_GRID_LABEL = re.compile(
    r"(?<![^\W_])((grid|board|puzzle|그리드) ?#?[1-5]|(first|second|third|last|1st|2nd|3rd) (grid|board)"
    r"|([1-5]|[첫두세]) ?번째? ?(판|그리드)[은는]?)( is| are| has| ?=)?(?![^\W_])",
    re.IGNORECASE,
)
_OTHER_LABEL = re.compile(
    r"(?<![^\W_])((my )?answers?( is| are| for| to)?|정?답[은안]?|g[1-5]|[1-5]번(?=:| 문제)( 문제)?)(?![^\W_])"
    r"|^#?[1-5][:)] ",
    re.IGNORECASE | re.MULTILINE,
)
_BETWEEN_NUMBERS = re.compile("then|with|plus|cards?|numbers?|n|x|[^\\w@]")


def read_post(text: str, grid_size: int, *, may_list: bool) -> Calls | Unclear | None:
    """Returns the calls in a Death Match player's message, Unclear if they can't be read, or None if it is talk.

    Trios among other words count as a list of Haps only if the message starts by calling Gyul, or if `may_list` says
    that the player may list Haps now.
    """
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


def is_only_an_answer(text: str, grid_size: int) -> bool:
    """Whether a message holds only answers and no talk: card numbers with "hap" or "gyul", or two or more trios."""
    text, names_a_grid = _GRID_LABEL.subn("\n", own_words(text))
    text = _OTHER_LABEL.sub("\n", text)
    tokens = list(scan(text))
    if any(token.kind is TokenKind.OTHER for token in tokens):
        return False
    if not (reading := read_tokens(tokens, grid_size, expected=bool(names_a_grid))):
        return False
    trios = [each for each in groups_of(list(group(tokens))) if not isinstance(read_trio(each, grid_size), Cause)]
    if reading.bare:
        return len(trios) >= 2 and (bool(names_a_grid) or (isinstance(reading, Calls) and _is_plainly_a_list(trios)))
    numbers = [token for token in tokens if token.kind is TokenKind.NUMBER]
    return bool(trios) or (sum(token.is_card for token in numbers) >= 2 and not is_figure(numbers))


def holds_trio(text: str, grid_size: int) -> bool:
    """Whether a message names three of a grid's cards together, even in a quote, a question or struck-out text."""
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


def _is_plainly_a_list(trios: Sequence[Group]) -> bool:
    """Whether the numbers are written as a list of trios, unlike "125,487", "3.9.1, 3.9.2" or "1 2 3 4 5 6"."""
    inside = {token.gap for trio in trios for token in trio[1:]}
    between = {trio[0].gap for trio in trios[1:]}
    is_one_figure = not any(sign.isspace() for gap in between for sign in gap)
    return not is_one_figure and "." not in inside and between != inside


def _opens_with_a_count(tokens: Sequence[Token]) -> bool:
    """Whether a message's first number says how many Haps follow, as in "2 haps: …" and "Haps (2): …"."""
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
    """Returns the trios that a message lists among other words, or None if it has no list.

    If any trio can't be read, the whole list is Unclear, which costs the player nothing. A Death Match list must hold
    every Hap, so skipping the unreadable trio would cost the player their chance.
    """
    if _asks_about_trios(tokens):
        return None
    readings: list[Trio | Cause] = []
    is_list = False
    for stretch in _stretches(tokens):
        has_trio = any(len(each) > 1 and is_attempt(each, grid_size) for each in stretch)
        is_list |= has_trio
        for each in stretch:
            # A single number is a count or a round's number. Two numbers apart from the list are a score.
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
    """Whether a sentence asks about a trio, as in "4 7 12, right?" but not in "4 7 12. Did I win?"."""
    sentences: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind is not TokenKind.NUMBER and token.text != "?" and _SENTENCE_END.search(token.gap):
            sentences.append([])
        sentences[-1].append(token)
        if token.text == "?":
            sentences.append([])
    return any(_is_a_question(each) for each in sentences if sum(token.is_card for token in each) >= 3)


def _is_a_question(sentence: Sequence[Token]) -> bool:
    if sentence[-1].text == "?":
        return True
    if any(set(token.gap) & set(":!\n") for token in sentence[1:]):
        return False
    words = ("#" if token.is_card else token.word for token in sentence if token.kind is not TokenKind.EMOJI)
    return bool(_ASKS.fullmatch(" ".join(words)))


def _stretches(tokens: Sequence[Token]) -> Iterator[list[Group]]:
    """Yields the likely trios in each row of numbers that no word interrupts, leaving out times, dates and scores."""
    for is_numbers, stretch in groupby(tokens, lambda token: token.kind in (TokenKind.NUMBER, TokenKind.EMOJI)):
        if is_numbers:
            yield [each for each in groups_of(list(group(list(stretch)))) if not _is_other_figure(each)]


def _is_other_figure(numbers: Group) -> bool:
    gaps = {token.gap for token in numbers[1:]}
    # In "It's 2-1, 3 to go", the three numbers are a score and a count.
    is_score_and_count = len(numbers) == 3 and bool(gaps & {"-", ":"}) and bool(gaps & {", ", ". "})
    return is_score_and_count or is_figure(numbers)
