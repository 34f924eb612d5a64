"""Discord's limits on messages, forms, choices and commands. What Discord would refuse is refused here too."""

import re

from triadbot.standin.accounts import ENTRY_POINT, Application
from triadbot.standin.places import COMPONENTS_V2, FILE_LIMIT, Message, embed_parts
from triadbot.standin.wire import ApiError, Json, Problem, flatten

SLASH = 1
NAME = re.compile(r"[-_'\w]{1,32}")
LOCALES = frozenset(
    {"id", "da", "de", "en-GB", "en-US", "es-ES", "es-419", "fr", "hr", "it", "lt", "hu", "nl", "no", "pl", "pt-BR"}
    | {"ro", "fi", "sv-SE", "vi", "tr", "cs", "el", "bg", "ru", "uk", "hi", "th", "zh-CN", "ja", "zh-TW", "ko"}
)


def require(condition: bool, rule: str) -> None:
    if not condition:
        raise ApiError(Problem.INVALID_FORM_BODY, f"Invalid Form Body: {rule}")


def validate(message: Message) -> None:
    if not (message.content or message.embeds or message.attachments or message.components or message.loading):
        raise ApiError(Problem.CANNOT_SEND_AN_EMPTY_MESSAGE)
    if any(file.size > FILE_LIMIT for file in message.attachments):
        raise ApiError(Problem.FILE_TOO_LARGE)
    require(len(message.attachments) <= 10 and len(message.embeds) <= 10, "at most 10 files and 10 embeds")
    require(len(message.content) <= 2000, "content is at most 2000 characters")
    require(len(message.nonce or "") <= 25, "a nonce is at most 25 characters")
    require(all(len(file.alt or "") <= 1024 for file in message.attachments), "alt text is at most 1024 characters")

    texts = [part for embed in message.embeds for part in embed_parts(embed)]
    require(all(len(text) <= limit for text, limit in texts), "a part of an embed is too long")
    require(sum(len(text) for text, _ in texts) <= 6000, "embeds are at most 6000 characters together")
    require(all(len(embed.get("fields", ())) <= 25 for embed in message.embeds), "an embed has at most 25 fields")

    parts = list(flatten(message.components))
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    require(len(set(ids)) == len(ids), "a custom_id is unique in its message")
    require(all(1 <= len(custom_id) <= 100 for custom_id in ids), "a custom_id is 1 to 100 characters")
    require(all(len(part.get("label", "")) <= 80 for part in parts), "a label is at most 80 characters")
    require(all(len(part.get("options", ())) <= 25 for part in parts), "a menu has at most 25 options")
    if message.flags & COMPONENTS_V2:
        require(not (message.content or message.embeds), "Components V2 takes no content or embeds")
        require(len(parts) <= 40, "a message has at most 40 components")
    else:
        rows = message.components
        require(len(rows) <= 5 and all(len(row["components"]) <= 5 for row in rows), "at most 5 rows of 5")


def validate_form(form: Json) -> None:
    require(1 <= len(form["title"]) <= 45, "a form's title is 1 to 45 characters")
    require(1 <= len(form["custom_id"]) <= 100, "a custom_id is 1 to 100 characters")
    require(1 <= len(form["components"]) <= 5, "a form has 1 to 5 components")
    for part in flatten(form["components"]):
        require(not part.get("disabled"), "nothing in a form is disabled")
        for key, limit in (("label", 45), ("description", 100), ("placeholder", 100), ("value", 4000)):
            require(len(part.get(key) or "") <= limit, f"a {key} in a form is at most {limit} characters")


def validate_choices(choices: list[Json]) -> None:
    require(len(choices) <= 25, "at most 25 choices")
    require(all(1 <= len(choice["name"]) <= 100 for choice in choices), "a choice's name is 1 to 100 characters")
    require(all(len(str(choice["value"])) <= 100 for choice in choices), "a choice's value is at most 100 characters")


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
    """Validates a command or an option, and returns how many characters it counts toward Discord's limit on a command.

    Each text counts with its longest translation.
    """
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
