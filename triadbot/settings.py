"""The operator's settings, from the environment or a `.env` file."""

from __future__ import annotations

import os
import re
from datetime import tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv import dotenv_values
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from triadbot.errors import SetupError
from triadbot.textfiles import encoding_of
from triadbot.zones.finding import find_zone

ENV_FILE = Path(".env")

# No message quotes a value: it could be a token on the wrong line.
WANTED = {
    "discord_token": "the token from the Bot page of Discord's developer portal, with nothing around it",
    "database": "a SQLite file or a postgresql:// URL",
    "backups": "a folder for the automatic copies, or off",
    "timezone": "a zone, a big city or an offset, such as Europe/Berlin, Mumbai or UTC+2",
    "message_content": "true or false",
    "shard_count": "a whole number from 1 up",
    "shard_ids": "shard numbers with commas between them, such as 0,1",
    "requests_a_second": "a whole number from 1 up",
    "api_url": "an http:// or https:// address",
    "privacy_url": "an http:// or https:// address",
    "metrics_address": "a host and a port, such as 127.0.0.1:9100",
    "log_level": "DEBUG, INFO, WARNING, ERROR or CRITICAL",
}
# `docker run --env-file` and systemd pass on what a `.env` file's reader would take away.
_QUOTES = "\"'“”‘’"
_COMMENT = re.compile(r"(^|\s)#.*")
_NAME_ON_A_LINE = re.compile(r"[^#=]*?\b(TRIADBOT_\w+)", re.IGNORECASE)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TRIADBOT_",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        frozen=True,
        use_attribute_docstrings=True,
    )

    token: SecretStr | None = Field(None, validation_alias="discord_token")
    """This is the bot's token, which is never logged."""
    database: str = Field("data/triadbot.db", min_length=1, repr=False)
    """Games are kept here. A SQLite file must be on a local disk."""
    backups: str | None = None
    """A SQLite database is copied here. Unless you set it, it is `backups`, beside the database."""
    timezone: tzinfo = Field(ZoneInfo("UTC"), validate_default=False)
    """A new Daily starts at midnight here, where no server or person has chosen a zone. `EST` follows summer time."""
    message_content: bool = True
    """The bot asks for the Message Content Intent, which typed calls need."""
    shard_count: int | None = Field(None, ge=1)
    """All processes together have this many shards. Unless you set it, Discord chooses."""
    shard_ids: Annotated[frozenset[int] | None, NoDecode] = None
    """This process serves these shards. Unless you set it, it serves all."""
    requests_a_second: int = Field(50, ge=1)
    """This is Discord's limit for the whole bot, which its processes share. Raise it only if Discord has."""
    api_url: str | None = None
    """Requests go here in place of Discord, as for a rate-limit proxy. The gateway's address is taken from it."""
    privacy_url: str | None = None
    """`/help` links to your published privacy policy here."""
    metrics_address: Annotated[tuple[str, int] | None, NoDecode] = None
    """`/healthz` and `/metrics` are served here, with no password."""
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    """The log shows this level and above. Libraries never log below `INFO`, where they would show people's messages."""

    @property
    def backup_folder(self) -> Path | None:
        """Returns the folder for automatic copies of a SQLite database, or None if they are switched off."""
        if not self.backups:
            return Path(self.database).expanduser().absolute().parent / "backups"
        return None if self.backups.lower() == "off" else Path(self.backups).expanduser().absolute()

    @model_validator(mode="before")
    @classmethod
    def _drop_quotes_and_comments(cls, values: dict[str, object]) -> dict[str, object]:
        """Strips quotes and `#` comments from each setting but `database`, whose path or password may hold them."""
        bare = {
            name: _COMMENT.sub("", value).strip().strip(_QUOTES)
            if isinstance(value, str) and name != "database"
            else value
            for name, value in values.items()
        }
        return {name: value for name, value in bare.items() if value != ""}

    @field_validator("database")
    @classmethod
    def _check_database(cls, value: str) -> str:
        """Refuses a TRIADBOT_DATABASE with a slip in it, such as stray quotes, which would name a new, empty database.

        Any name is accepted if a file of exactly that name exists.
        """
        if os.path.isfile(os.path.expanduser(value)):  # noqa: PTH111, PTH113
            return value
        if value.startswith(tuple(_QUOTES)) or value.endswith(tuple(_QUOTES)):
            raise SetupError("TRIADBOT_DATABASE still has its quotes, so take them away.")
        if _COMMENT.search(value):
            raise SetupError("TRIADBOT_DATABASE still has a # comment, so move that to a line of its own.")
        if re.match(r"\$|%\w+%", value) or "${" in value:
            raise SetupError("TRIADBOT_DATABASE holds a variable that was not filled in, so write its value instead.")
        if "://" not in value and re.match(r"\w+ *=|\w\w+:|:memory:", value):
            raise ValueError
        return value

    @field_validator("backups")
    @classmethod
    def _check_backups(cls, value: str | None) -> str | None:
        """Refuses a TRIADBOT_BACKUPS that is not meant as a folder: a yes or no, a URL, or an unfilled variable."""
        if value and re.search(r"^(true|false|yes|no|on|none|0|1)$|://|^\$|\$\{|%\w+%", value, re.IGNORECASE):
            raise ValueError
        return value

    @field_validator("token", mode="before")
    @classmethod
    def _read_token(cls, value: str | None) -> str | None:
        token = (value or "").removeprefix("Bot ").strip()
        if token.startswith(tuple("<[({")):
            raise SetupError("DISCORD_TOKEN stands in brackets: take away the brackets, and leave only the token.")
        if not re.fullmatch(r"[!-~]*", token):
            raise ValueError
        return token or None

    @field_validator("timezone", mode="before")
    @classmethod
    def _read_zone(cls, value: object) -> tzinfo | None:
        return find_zone(str(value))

    @field_validator("message_content", "log_level", mode="before")
    @classmethod
    def _read_word(cls, value: object) -> object:
        return value.strip().upper() if isinstance(value, str) else value

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _read_shard_ids(cls, value: object) -> object:
        return re.split(r"[\s,;]+", value.strip(" ,[]")) if isinstance(value, str) else value

    @field_validator("api_url", "privacy_url")
    @classmethod
    def _read_url(cls, value: str | None) -> str | None:
        if value and not (urlsplit(value).scheme in ("http", "https") and urlsplit(value).hostname):
            raise ValueError
        return value and value.rstrip("/")

    @field_validator("metrics_address", mode="before")
    @classmethod
    def _read_address(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if value.strip().lower() == "off":
            return None
        address = urlsplit(f"//{value.strip()}")
        return address.hostname, address.port

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if self.shard_ids and not self.shard_ids <= set(range(self.shard_count or 0)):
            raise SetupError(
                "Set TRIADBOT_SHARD_COUNT to more than the highest of TRIADBOT_SHARD_IDS, which start at 0."
            )
        return self


def variable_name(key: str) -> str:
    """Returns the name of a setting's environment variable, such as `TRIADBOT_DATABASE` for `database`."""
    return key.upper() if key == "discord_token" else f"TRIADBOT_{key.upper()}"


def missing_token() -> str:
    """Returns the sentence that says the token is not set, and in which file it was looked for."""
    file = ENV_FILE.absolute()
    if file.is_file():
        return f"DISCORD_TOKEN is not set: {file} has no line that is DISCORD_TOKEN= and then the token."
    return f"DISCORD_TOKEN is not set, and there is no file {file} to read it from."


def _check_lines(encoding: str) -> None:
    """Refuses a misspelt or unreadable line of `.env`. Skipping it could start the bot on an empty database."""
    known = {f"TRIADBOT_{name.upper()}" for name in Settings.model_fields if name != "token"}
    read = {name.upper() for name, value in dotenv_values(ENV_FILE, encoding=encoding).items() if value is not None}
    for number, line in enumerate(ENV_FILE.read_text(encoding).split("\n"), 1):
        if found := _NAME_ON_A_LINE.match(line):
            name = found[1].upper()
            if name not in known:
                raise SetupError(f"Line {number} of {ENV_FILE} names an unknown setting, so check its spelling.")
            if name not in read:
                raise SetupError(f"Line {number} of {ENV_FILE} can't be read: write {name}=value, with no quotes.")


def load_settings(**overrides: Any) -> Settings:  # noqa: ANN401
    """Returns the settings from the environment and `.env`.

    Any `overrides` take precedence over both. Raises SetupError, which names the first wrong setting.
    """
    try:
        encoding = encoding_of(ENV_FILE.read_bytes()) if ENV_FILE.is_file() else None
        if encoding:
            _check_lines(encoding)
        return Settings(_env_file=ENV_FILE, _env_file_encoding=encoding, **overrides)
    except OSError as error:
        raise SetupError(f"Can't read {ENV_FILE} ({error.strerror}), so mend its permissions.") from None
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0]).lower()
        raise SetupError(f"{variable_name(field)} is not valid: set it to {WANTED[field]}.") from None
