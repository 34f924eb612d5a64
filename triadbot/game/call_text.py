"""Splits typed text into tokens (numbers, words and emoji), and recognises sentences that say a player is ready.

Markdown is read as punctuation, and so are signs from other keyboards that look like it. Nothing here knows a grid.
Every step takes time in proportion to the length of the text.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto


class TokenKind(Enum):
    NUMBER = auto()
    HAP = auto()
    GYUL = auto()
    PASS = auto()
    READY = auto()
    EMOJI = auto()
    """An emoji, including a server's own emoji and a smiley such as ":)"."""
    OTHER = auto()
    """Anything that is no part of a call: another word, a question mark, a link, a mention."""


@dataclass(frozen=True, slots=True)
class Token:
    kind: TokenKind
    text: str
    """The token as it was typed, except that a number has ASCII digits and any question mark is `?`."""
    gap: str
    """The spaces and punctuation that were typed in front of the token, turned into ASCII."""

    @property
    def word(self) -> str:
        return plain_word(self.text)

    @property
    def is_card(self) -> bool:
        """Whether the token is a number short enough to name one card, like `12`."""
        return self.kind is TokenKind.NUMBER and len(self.text) <= 2

    @property
    def is_run(self) -> bool:
        """Whether the token is a string of digits long enough to stand for a whole trio, like `159`."""
        return self.kind is TokenKind.NUMBER and len(self.text) > 2


# These are soft hyphens, zero-width and direction marks, and the hidden parts of keycap and flag emoji.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff\U000e0020-\U000e007f]")
_QUOTED_OR_STRUCK = re.compile(r"^ *>>> (?s:.*)|^ *> .*|~~[^~]+~~", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^ *>(?:>>)? ", re.MULTILINE)

_ENCLOSED = "①-⑳❶-➓🔟"
_LAUGHTER = "ㅋㅎㅠㅜ"
# Unicode counts these signs as letters.
_LETTER_SIGNS = "ーｰㅡㆍᆞ"
_LETTERS = rf"[^\W\d_{_ENCLOSED}{_LAUGHTER}{_LETTER_SIGNS}]+"
_SMILEY = (
    r"(?<![a-z])>?[:;=]['^-]?(?:[()]+|[dposx]+(?![\w:]))|(?<!\S)(?:[:;]3|d:|o7|\\?o/|t[_w.]t|[ou][_w.][ou])(?![^\s!])"
    r"|(?<![a-z])xd+\b|</?3+(?![\d,-]| \d)|\^[_.o-]?\^|>[_.]?<|¯\\{0,3}_\(ツ\)_/¯"
)
_PIECE = re.compile(
    "|".join(
        (
            r"(?P<nothing>\A\s*@bot\b|(?<=hap )cards?\b)",
            r"(?P<fence>```[a-z][a-z+#-]{0,12}(?=\r?\n))",
            r"(?P<markup>https?://\S+|<(?:@[!&]?|#|t:)\d+(?::\w)?>|@\w+)",
            r"(?P<emoji><a?:\w{1,32}:\d+>|(?<!\w):[a-z]\w{1,31}:)",
            rf"(?P<smiley>{_SMILEY}|[{_LAUGHTER}]+|ㄱㄱ+|ㄷㄷ+)",
            r"(?P<arrow>[-=]{1,3}>|(?<=[p합]) ?[=>]{1,2}|(?<=\d)>(?=\d))",
            r"(?P<digits>\d+)",
            rf"(?P<enclosed>[{_ENCLOSED}])",
            rf"(?P<letters>{_LETTERS}(?:['’]{_LETTERS})?)",
            r"(?P<sign>.)",
        )
    ),
    re.DOTALL | re.IGNORECASE,
)

_ENDING = "(?:이?요|이?에요|예요|입니다|입니당|이?다|이?야|임|이?네요?|이?지|이?죠|이?용)"
_DOING = "(?:할게요?|할께요?|합니다|하겠습니다|해요?|했어요?|했습니다)"
_DONE = "(?:완료|끝|[됐됬](?:어요?|습니다|다|음)|되었습니다)"
_WORD = re.compile(
    rf"(?P<HAP>ha+p+s?|합(?:{_ENDING}|할게요?)?)|(?P<GYUL>[gk]y(?:u+|eo+)l+|결(?:{_ENDING}|할게요?)?)"
    rf"|(?P<PASS>pa+ss+|패스(?:{_ENDING}|{_DOING})?)"
    rf"|(?P<READY>ready+|(?:준비|레디){_DONE}?(?:{_ENDING}|{_DOING})?)"
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_AND = re.compile("and|그리고|번?(?:이?랑|하고|과|와)")
_COUNTER_OR_ENDING = re.compile(rf"번?{_ENDING}|번이?")

_PUNCTUATION = frozenset(" \n-+~_*.:,&/\\;|!#()[]{}\"'`")
_LOOK_ALIKES = {
    "\n": "\r\v\f\x85\u2028\u2029",
    " ": "\t",
    "-": "‐‒–—―−➖→⇒➡➔➜─ーㅡᅳ",
    "~": "〜〰∼",
    ",": "、،",
    ".": "。",
    ";": "•◦‣▪●·・ㆍᆞ∙⋅‧؛",
    '"': "‘’‚“”„«»「」『』【】《》〈〉〔〕",
    "!": "¡❗❕",
    "?": "¿؟❓❔",
}
_TO_ASCII = {ord(sign): plain for plain, signs in _LOOK_ALIKES.items() for sign in signs}
# These emoji show doubt or denial, so a message that has one is not taken as a call.
_DOUBTFUL_EMOJI = frozenset("🤔🤨🧐🤷❌🚫")


def own_words(text: str) -> str:
    """Returns the text without the lines that the writer quotes and the words that they struck out."""
    return _QUOTED_OR_STRUCK.sub(" ", text)


def without_quote_marks(text: str) -> str:
    return _QUOTE_MARK.sub("", text)


def plain_word(typed: str) -> str:
    """Returns a word in lower case, without apostrophes or fancy letter forms, so that it can be compared."""
    return unicodedata.normalize("NFKC", typed[:30]).casefold().replace("'", "").replace("’", "")


def as_number(token: Token) -> Token:
    """Turns a number that is spelt out, such as "five", into digits. Any other token is returned as it is."""
    if token.word in _NUMBER_WORDS:
        return Token(TokenKind.NUMBER, str(_NUMBER_WORDS.index(token.word) + 1), token.gap)
    return token


def scan(text: str) -> Iterator[Token]:
    """Yields the text's tokens one by one, so that the caller can stop as soon as the text proves to be talk."""
    gap: list[str] = []
    for match in _PIECE.finditer(text if text.isascii() else _INVISIBLE.sub("", text)):
        piece = _read_piece(match.lastgroup, match[0])
        if isinstance(piece, str):
            gap.append(piece)
        else:
            yield Token(*piece, gap="".join(gap))
            gap.clear()


def _read_piece(group: str | None, typed: str) -> tuple[TokenKind, str] | str:
    """Classifies the text that the named `group` of `_PIECE` matched.

    Returns a token's kind and text, or just the punctuation in ASCII if the text is no token.
    """
    match group:
        case "nothing":
            return ""
        case "fence":
            # The word after a code block's opening names its language, unless it is the call itself.
            return _read_word(typed[3:]) if _WORD.fullmatch(typed[3:].lower()) else "`"
        case "emoji" | "smiley":
            return TokenKind.EMOJI, typed
        case "arrow":
            return "-"
        case "digits":
            return TokenKind.NUMBER, "".join(str(unicodedata.decimal(digit)) for digit in typed)
        case "enclosed":
            return TokenKind.NUMBER, str(int(unicodedata.numeric(typed, 10)))
        case "letters":
            return _read_word(typed)
        case "sign":
            return _read_sign(typed)
    return TokenKind.OTHER, typed


def _read_word(typed: str) -> tuple[TokenKind, str] | str:
    word = plain_word(typed)
    if _AND.fullmatch(word):
        return "&"
    if _COUNTER_OR_ENDING.fullmatch(word):
        return " "
    known = _WORD.fullmatch(word) if len(typed) <= 30 else None
    return TokenKind[known.lastgroup] if known and known.lastgroup else TokenKind.OTHER, typed


def _read_sign(typed: str) -> tuple[TokenKind, str] | str:
    plain = unicodedata.normalize("NFKC", typed).translate(_TO_ASCII)
    if _PUNCTUATION.issuperset(plain):
        return plain
    if "?" in plain:
        return TokenKind.OTHER, "?"
    # The range takes in emoji that are newer than Python's tables.
    is_emoji = "\U0001f000" <= typed <= "\U0001faff" or (typed >= "←" and unicodedata.category(typed) == "So")
    return TokenKind.EMOJI if is_emoji and typed not in _DOUBTFUL_EMOJI else TokenKind.OTHER, typed


def write_tokens(tokens: Sequence[Token]) -> str:
    """Joins tokens back into text, with the punctuation that was typed between them."""
    return "".join(token.gap + token.text if place else token.text for place, token in enumerate(tokens))


_LONGEST_READY = 200
_MENTIONS_READY = re.compile("ready|준비|레디", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[,.!;:&()\n]| - ")
_AROUND = "(?:ok|okay|k|yes|yep|yeah|yup|alright|right|now|so|lol|gl|hf|glhf|good luck|have fun|lets go|네|넵|이제)"
_WHO = "(?:im|i am|am|me|were|we are|저|저는|저도|전|나|난|나도)"
_I_AM_READY = re.compile(
    rf"(?:{_AROUND} )*(?:{_WHO} )?(?:(?:all|also|so|now|totally|born) )?READY"
    rf"(?: (?:{_AROUND}|too|here|again|as well|up|to \w+|when(?:ever)? (?:you are|u are|u r)|완료\w*|끝|다|[됐됬]\w+))*"
)
_NOT_YET = re.compile(
    r"^(?:no$|(?:no )?wait)|\b(?:not|nope|but|hold|hang|almost|nearly|soon|if|after|later|sec|second|min|minute"
    r"|moment|brb|jk|set|kidding|steady|아직|안|잠깐\w*|잠시\w*|곧|\d+)s?\b"
)


def says_ready(text: str) -> bool:
    """Whether the writer says that they are ready, as in "I'm ready, gl!" but not "ready?" or "ready, but wait"."""
    if len(text) > _LONGEST_READY or not _MENTIONS_READY.search(text):
        return False
    tokens = list(scan(text))
    if tokens and tokens[0].kind is TokenKind.GYUL:
        return False
    clauses = _clauses(tokens)
    return any(map(_I_AM_READY.fullmatch, clauses)) and not any(map(_NOT_YET.search, clauses))


def _clauses(tokens: list[Token]) -> list[str]:
    clauses: list[list[str]] = [[]]
    for token in tokens:
        is_aside = token.kind is TokenKind.EMOJI or token.text.startswith(("@", "<@"))
        if token.text != "?" and (is_aside or _CLAUSE_BREAK.search(token.gap)):
            clauses.append([])
        if not is_aside:
            clauses[-1].append("READY" if token.kind is TokenKind.READY else token.word)
    return [" ".join(clause) for clause in clauses]
