"""Sends the log to standard error, and keeps tokens and people's messages out of it."""

from __future__ import annotations

import logging
import re

from triadbot.settings import Settings

_INTERACTION_TOKEN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")


class _Redacting(logging.Formatter):
    def __init__(self, token: str | None) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = _INTERACTION_TOKEN.sub(r"\1[hidden]", super().format(record))
        return text.replace(self._token, "[hidden]") if self._token else text


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(settings.token.get_secret_value() if settings.token else None))
    level = logging.getLevelNamesMapping()[settings.log_level]
    # Below these levels, the libraries log whole messages and the values of queries.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING))
    logging.getLogger("discord").setLevel(max(level, logging.INFO))
    for ours in ("triadbot", "cogs"):
        logging.getLogger(ours).setLevel(level)
