"""Saying "ready" in a sentence. Unlike the other calls it scores nothing, so words may stand around it."""

from __future__ import annotations

import re

from triadbot.game.call_text import Token, TokenKind, scan

_LONGEST = 200
_MENTIONS_IT = re.compile("ready|준비|레디", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[,.!;:&()\n]| - ")
_AROUND = "(?:ok|okay|k|yes|yep|yeah|yup|alright|right|now|so|lol|gl|hf|glhf|good luck|have fun|lets go|네|넵|이제)"
_WHO = "(?:im|i am|am|me|were|we are|저|저는|저도|전|나|난|나도)"
_STATEMENT = re.compile(
    rf"(?:{_AROUND} )*(?:{_WHO} )?(?:(?:all|also|so|now|totally|born) )?READY"
    rf"(?: (?:{_AROUND}|too|here|again|as well|up|to \w+|when(?:ever)? (?:you are|u are|u r)|완료\w*|끝|다|[됐됬]\w+))*"
)
_NOT_YET = re.compile(
    r"^(?:no$|(?:no )?wait)|\b(?:not|nope|but|hold|hang|almost|nearly|soon|if|after|later|sec|second|min|minute"
    r"|moment|brb|jk|set|kidding|steady|아직|안|잠깐\w*|잠시\w*|곧|\d+)s?\b"
)


def says_ready(text: str) -> bool:
    """True for "I'm ready, good luck!", and false for "are you ready", "ready?" and "ready, but wait"."""
    if len(text) > _LONGEST or not _MENTIONS_IT.search(text):
        return False
    tokens = list(scan(text))
    if tokens and tokens[0].kind is TokenKind.GYUL:
        return False
    clauses = _clauses(tokens)
    return any(map(_STATEMENT.fullmatch, clauses)) and not any(map(_NOT_YET.search, clauses))


def _clauses(tokens: list[Token]) -> list[str]:
    clauses: list[list[str]] = [[]]
    for token in tokens:
        is_aside = token.kind is TokenKind.EMOJI or token.text.startswith(("@", "<@"))
        if token.text != "?" and (is_aside or _CLAUSE_BREAK.search(token.gap)):
            clauses.append([])
        if not is_aside:
            clauses[-1].append("READY" if token.kind is TokenKind.READY else token.word)
    return [" ".join(clause) for clause in clauses]
