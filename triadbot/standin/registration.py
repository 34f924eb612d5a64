"""Discord's limits on the commands that a bot registers."""

import re

from triadbot.standin.accounts import ENTRY_POINT, Application
from triadbot.standin.validation import require
from triadbot.standin.wire import ApiError, Json, Problem

SLASH = 1
NAME = re.compile(r"[-_'\w]{1,32}")
LOCALES = frozenset(
    {"id", "da", "de", "en-GB", "en-US", "es-ES", "es-419", "fr", "hr", "it", "lt", "hu", "nl", "no", "pl", "pt-BR"}
    | {"ro", "fi", "sv-SE", "vi", "tr", "cs", "el", "bg", "ru", "uk", "hi", "th", "zh-CN", "ja", "zh-TW", "ko"}
)


def validate_commands(application: Application, commands: list[Json]) -> None:
    kinds = [command.get("type", SLASH) for command in commands]
    if ENTRY_POINT not in kinds and any(old.get("type") == ENTRY_POINT for old in application.commands):
        raise ApiError(Problem.CANNOT_REMOVE_THE_ENTRY_POINT_COMMAND)
    slashes = [command for command in commands if command.get("type", SLASH) == SLASH]
    require(len(slashes) <= 100, "at most 100 slash commands")
    require(len({command["name"] for command in slashes}) == len(slashes), "a command's name is unique")
    for command in commands:
        installs = set(command.get("integration_types") or ())
        require(installs <= application.installs, f"{command['name']}: the app does not offer that install")
        require(set(command.get("contexts") or ()) <= {0, 1, 2}, f"{command['name']}: a context is 0, 1 or 2")
    for command in slashes:
        require(_checked_size(command) <= 8000, f"{command['name']}: a command is at most 8000 characters")


def _checked_size(entry: Json) -> int:
    """Check a command or an option, and count its characters. Only the longest version of a text counts."""
    name, options, choices = entry["name"], entry.get("options") or [], entry.get("choices") or []
    names = _versions(entry, "name", 32)
    require(all(NAME.fullmatch(each) and each == each.lower() for each in names), f"{name}: not a valid name")
    require(len(options) <= 25 and len(choices) <= 25, f"{name}: at most 25 options and 25 choices")
    require(not (choices and entry.get("autocomplete")), f"{name}: choices and autocomplete exclude each other")
    required = [bool(option.get("required")) for option in options]
    require(required == sorted(required, reverse=True), f"{name}: required options come first")
    _check_distinct(name, options)
    texts = [names, _versions(entry, "description", 100)]
    for choice in choices:
        texts += [_versions(choice, "name", 100), _versions({"value": str(choice["value"])}, "value", 100)]
    return sum(max(map(len, versions)) for versions in texts) + sum(map(_checked_size, options))


def _check_distinct(name: str, options: list[Json]) -> None:
    owners = {("", option["name"]): index for index, option in enumerate(options)}
    require(len(owners) == len(options), f"{name}: an option's name is unique")
    for index, option in enumerate(options):
        for locale, text in (option.get("name_localizations") or {}).items():
            alone = owners.get(("", text), index) == owners.setdefault((locale, text), index) == index
            require(alone, f"{name}: two options are named {text} in {locale}")


def _versions(entry: Json, key: str, limit: int) -> list[str]:
    translations = entry.get(f"{key}_localizations") or {}
    require(translations.keys() <= LOCALES, f"no such locale among {sorted(translations)}")
    versions = [entry.get(key, ""), *translations.values()]
    require(all(1 <= len(text) <= limit for text in versions), f"{versions}: a {key} is 1 to {limit} characters")
    return versions
