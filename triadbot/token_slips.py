"""Why no token was found, where the operator plainly tried to give one.

No sentence here holds a value from a file: only a file's name, a line's number, or a key that is short and all letters.
"""

from __future__ import annotations

import os
import re
from difflib import SequenceMatcher
from pathlib import Path

from triadbot.textfiles import MAX_UPLOAD, encoding_of

KEY = "DISCORD_TOKEN"

_NAMES_FOR_THE_KEY = re.compile(r"((DISCORD|TRIAD|BOT|MY|API|APP|AUTH)[ _.-]?)*TOKEN|DISCORD_(BOT_)?(API_)?KEY")
_NAMES_FOR_THE_FILE = re.compile(r"(.*[._ -])?(dot)?env([. ].*)?", re.IGNORECASE)
_SETTING = re.compile(r"(?P<key>[A-Za-z][A-Za-z_.-]{3,23})[\"']?(?P<sign> *[=:]| ) *(Bot )?[^\s=]+( +#.*)?")
_TOKEN = re.compile(r"[\w-]{20,}\.[\w-]{5,}\.[\w-]{20,}")


def token_slip(env_file: Path) -> str | None:
    """One sentence that names the slip and its mend, if there is one to be seen."""
    if env_file.is_dir():
        return f"{env_file} is a folder: make it a text file with the line {KEY}= and your token."
    return _slip_in(env_file) or _misnamed_file(env_file) or _misnamed_variable()


def _lines(file: Path) -> list[str]:
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_UPLOAD)
    except OSError:
        return []
    return [line.strip() for line in re.split(r"\r\n|\r|\n", data.decode(encoding_of(data)))]


def _slip_in(file: Path) -> str | None:
    empty_key = None
    for number, line in enumerate(_lines(file), 1):
        where = f"Line {number} of {file}"
        if re.fullmatch(rf"(export )?{KEY}\s*[=:]?\s*(\"\"|'')?", line, re.IGNORECASE):
            empty_key = number
        elif empty_key and re.fullmatch(r"[^#=\s][^=\s]*", line):
            return f"{where} looks like the token, but its key is on line {empty_key}: put it right after {KEY}=."
        elif mend := _mend_for(line):
            return f"{where} {mend}."
        elif line:
            empty_key = None
    return None


def _mend_for(line: str) -> str | None:
    setting = next((found for start in re.finditer(r"\b", line[:13]) if (found := _setting(line, start.end()))), None)
    if setting is None:
        return f"holds a token with the wrong key or none: start the line with {KEY}=" if _TOKEN.search(line) else None
    before, key = line[: setting.start("key")].strip(), setting["key"]
    if key.upper() != KEY:
        return None if before.startswith("#") else f"calls the token {key}: rename it to {KEY}"
    if before.startswith("#"):
        return "is a comment: take away the # in front of it"
    if before not in ("", "export") or setting["sign"] != "=":
        return f"is not a setting: write it as {KEY}= and the token, with nothing in front"
    return f"is not taken: delete any other {KEY} line, and any quotes around the token"


def _setting(line: str, start: int) -> re.Match[str] | None:
    """A key that was meant for the token, with one word for its value."""
    found = _SETTING.fullmatch(line, start)
    return found if found and _is_meant_as_key(found["key"]) else None


def _is_meant_as_key(name: str) -> bool:
    name = name.upper()
    return bool(_NAMES_FOR_THE_KEY.fullmatch(name)) or SequenceMatcher(None, name, KEY).ratio() > 0.85


def _misnamed_file(env_file: Path) -> str | None:
    for file in sorted(env_file.parent.glob("*")):
        if file != env_file and _NAMES_FOR_THE_FILE.fullmatch(file.name) and file.is_file() and _slip_in(file):
            return f"The token is in {file.name}, but only {env_file} is read: give the file exactly that name."
    return None


def _misnamed_variable() -> str | None:
    name = next((name for name, value in os.environ.items() if value.strip() and _is_meant_as_key(name)), None)
    return name and f"The environment has {name}: if that is the bot's token, rename it to {KEY}."
