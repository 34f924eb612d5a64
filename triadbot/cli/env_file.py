"""Writes the token into `.env`, and leaves the rest of that file as it is."""

from __future__ import annotations

import os
import re
import stat
import sys
import tempfile
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values

from triadbot.errors import SetupError
from triadbot.textfiles import encoding_of

_KEY = "DISCORD_TOKEN"
# python-dotenv's own `set_key` would change the file's line ends, and drop the blank lines above the token.
_ASSIGNMENT = re.compile(
    rf"(?<![^\r\n\ufeff])([ \t]*(?:export[ \t]+)?){_KEY}[ \t]*=[^\r\n]*?(?=[ \t]+#|[\r\n]|\Z)", re.IGNORECASE
)


class EnvFile:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        data = self.path.read_bytes() if self.path.is_file() else b""
        # As plain UTF-8, a byte order mark stays in the text, so the file neither gains nor loses one.
        self._encoding = encoding_of(data).removesuffix("_sig")
        self._text = data.decode(self._encoding)
        self.token = _token_in(self._text)

    @property
    def others_can_read(self) -> bool:
        """Says whether other users have any access to the file. It is False on Windows, where the folder decides."""
        if sys.platform == "win32":
            return False
        return self.path.is_file() and bool(self.path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))

    def save(self, token: str) -> None:
        """Writes the token into the file in one atomic step, and lets only the file's owner read it."""
        text = self._text if token == self.token else self._with(token)
        if _token_in(text) != token:
            raise SetupError(f"{self.path} has a quote that is never closed and would hide the token, so close it.")
        try:
            handle, draft = tempfile.mkstemp(prefix=f"{self.path.name}.", dir=self.path.parent)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(text.encode(self._encoding))
                    file.flush()
                    os.fsync(handle)
                Path(draft).replace(self.path)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise SetupError(
                f"Can't write {self.path} ({error.strerror}), so mend that or use another folder."
            ) from None

    def _with(self, token: str) -> str:
        """Returns the file's text with the token's line set to this token, adding that line if it is missing."""
        text, count = _ASSIGNMENT.subn(lambda found: f"{found[1]}{_KEY}={token}", self._text)
        if count:
            return text
        line_end = "\r\n" if "\r\n" in text else "\n"
        if text and not text.endswith(("\r", "\n")):
            text += line_end
        return f"{text}{_KEY}={token}{line_end}"


def _token_in(text: str) -> str:
    values = dotenv_values(stream=StringIO(text.removeprefix("\ufeff"), newline=None))
    return {name.upper(): value for name, value in values.items()}.get(_KEY) or ""
