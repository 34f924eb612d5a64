"""Finds near calls: text that is not a call, but was probably meant as one.

A near call is never scored, so a wrong guess does little harm.
"""

from __future__ import annotations

import re
from dataclasses import replace
from string import ascii_lowercase

from triadbot.game.call_text import Token, TokenKind, as_number, own_words, plain_word, scan
from triadbot.game.calls import Calls, Unclear, Word, read_tokens

_LONGEST = 300
_MOST_WORDS = 5


def _words(text: str) -> frozenset[str]:
    return frozenset(map(plain_word, text.split()))


def _slips(word: str, *, letters: str = ascii_lowercase) -> frozenset[str]:
    """Returns the typos of a word: a letter left out, two letters swapped, or one of `letters` added or substituted."""
    slips = set()
    for place in range(len(word) + 1):
        start, end = word[:place], word[place:]
        slips |= {start + end[1:], start + end[1:2] + end[:1] + end[2:]}
        slips |= {start + letter + rest for letter in letters for rest in (end, end[1:])}
    return frozenset(slips)


# For each call word: its typos, its autocorrections, its synonyms, and what its keys type in other keyboard layouts.
_MEANT = {
    TokenKind.HAP: _slips("hap") - _words("had has") | _words("happy hop set sets match trio 햅 핪 함 gkq ㅗ메 рфз"),
    TokenKind.GYUL: _slips("gyul") | _slips("gyeol") | _words("gull guly ghoul gruel gyool 귤 겷 곌 ruf 효ㅕㅣ пнгд"),
    TokenKind.PASS: _slips("pass", letters="") - _words("ass") | _words("skip 패쓰 페스 votm ㅔㅁㄴㄴ зфыы"),
    TokenKind.READY: _slips("ready", letters="") - _words("read") | _words("rdy readu wnsql fpel ㄱㄷㅁ요 куфвн"),
}
_KIND_MEANT = {word: kind for kind, words in _MEANT.items() for word in words}
_NONE_LEFT = re.compile(
    r"(there are |there is |theres )?(no more( (hap|set)s?)?|no (hap|set)s?|none(?= left)|nothing(?= left))"
    r"( left| remain\w*)?|(더 |합 |더 이상 )+없(음|다|어요?|습니다)"
)
# People say these of other things too.
_EVERYDAY = re.compile(
    r"(there(s| is| are) )?(no more|no|none|nothing)( sets?)?( left| remain\w*)?|더 [^합]*|skip|pass"
)
# People put these words beside a call.
_ASIDES = _words(
    "ok okay k oh ah um uh hmm well so then now yes yeah yep pls plz please lol lmao haha hahaha hehe i ill im id will "
    "call calling say think guess its it a my going for with just again finally ez easy bro man guys ty thanks "
    "final answer card cards 아 음 어 그럼 저 저는 나 이제 hey hi right here x"
)
# These words show that a sentence only talks about a call.
_TALK = _words(
    "not no never isnt wasnt arent dont didnt cant was were would should could if why what how who when does did "
    "you your he she they said had nice good great bad wrong missed like example means sucks 아님 아니 아니야 아닌데 안"
)


def near_call(text: str, grid_size: int, *, among_talk: bool = False) -> Calls | Unclear | None:
    """Returns the call that the writer probably meant, or None. Use it on text that `read_calls` took for talk.

    Set `among_talk` in a channel where people also chat about other things. Everyday phrases such as "no more" and
    "skip" are then not taken for calls.
    """
    tokens = list(scan(own_words(text))) if len(text) <= _LONGEST else []
    if any(token.text == "?" for token in tokens):
        return None
    said = " ".join(token.word for token in tokens if token.kind is not TokenKind.EMOJI and not _is_aside(token))
    if among_talk and _EVERYDAY.fullmatch(said):
        return None
    if _NONE_LEFT.fullmatch(said):
        return Calls((Word.GYUL,), bare=False)
    if not 0 < sum(token.kind is TokenKind.OTHER for token in tokens) <= _MOST_WORDS:
        return None
    tokens = _without_joining_words(tokens)
    others = [token for token in tokens if token.kind is TokenKind.OTHER]
    if any(token.word in _TALK for token in others):
        return None
    has_call_word = any(token.kind in _MEANT for token in tokens)
    if not has_call_word:
        tokens = [_as_meant(token) for token in tokens]
    elif not any(token.kind is TokenKind.NUMBER for token in tokens) and len(others) >= 3:
        tokens = [as_number(token) for token in tokens]
    reading = read_tokens([token for token in tokens if token.kind is not TokenKind.OTHER], grid_size)
    numbers = sum(token.kind is TokenKind.NUMBER for token in tokens)
    unknown = sum(token.kind is TokenKind.OTHER and not _is_aside(token) for token in tokens)
    if isinstance(reading, Unclear):
        return reading if has_call_word and numbers >= 2 and not unknown else None
    if reading is None or (reading.bare and numbers < 3):
        return None
    if not unknown:
        return reading
    # A Hap with its three cards may come with a few unknown words. A Gyul may be followed by only one.
    is_sure = bool(numbers) or (tokens[0].kind is TokenKind.GYUL and len(others) == 1)
    return reading if has_call_word and is_sure and _numbers_are_together(tokens) else None


def _without_joining_words(tokens: list[Token]) -> list[Token]:
    """Drops the words between three card numbers, so that "hap 1 plus 5 plus 9" becomes "hap 1 5 9"."""
    cards = [place for place, token in enumerate(tokens) if token.is_card]
    if len(cards) != 3:
        return tokens
    before, after = tokens[: cards[0]], tokens[cards[-1] + 1 :]
    has_the_word = any(token.kind is TokenKind.HAP for token in (*before[-1:], *after[:1]))
    return [*before, *(tokens[place] for place in cards), *after] if has_the_word else tokens


def _is_aside(token: Token) -> bool:
    """Whether the token adds nothing to a call: a filler such as "ok", a mention, a link or a sign."""
    return token.kind is TokenKind.OTHER and (token.word in _ASIDES or not token.word.isalpha())


def _as_meant(token: Token) -> Token:
    """Treats a typo or synonym of a call word, such as "hpa", as that word. Any other token is returned unchanged."""
    return token if _is_aside(token) else replace(token, kind=_KIND_MEANT.get(token.word, token.kind))


def _numbers_are_together(tokens: list[Token]) -> bool:
    """Whether the card numbers come three or more at a time with no word between, unlike in "1 hap in 5 or 9"."""
    shape = "".join("n" if token.is_card else " " for token in tokens if token.kind is not TokenKind.EMOJI)
    return all(len(numbers) >= 3 for numbers in shape.split())
