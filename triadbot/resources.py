"""Finds `cogs` and `data`, which are inside the package in a wheel, and beside it in a checkout."""

from __future__ import annotations

import pkgutil
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_IN_A_WHEEL = (_PACKAGE / "cogs").is_dir()
_ROOT = _PACKAGE if _IN_A_WHEEL else _PACKAGE.parent


def extensions() -> list[str]:
    prefix = "triadbot.cogs." if _IN_A_WHEEL else "cogs."
    return [module.name for module in pkgutil.iter_modules([str(_ROOT / "cogs")], prefix)]


@cache
def data_text(name: str) -> str:
    return (_ROOT / "data" / name).read_text("utf-8")


def help_text(topic: str) -> str:
    return data_text(f"help/{topic}.md").strip()
