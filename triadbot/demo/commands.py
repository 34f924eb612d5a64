"""Parses a typed `/command option:value` into one of the bot's registered commands, as Discord's message box does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from discord import AppCommandOptionType as Kind

from triadbot.chat.words import listed
from triadbot.errors import PlayerError
from triadbot.language import tr, unfilled
from triadbot.standin import Channel, ChannelType, Permission, Person, Role, Server, Upload
from triadbot.standin.accounts import User
from triadbot.standin.commands import OptionValue
from triadbot.standin.interaction import works_in
from triadbot.standin.validation import SLASH
from triadbot.standin.wire import Json

# A quoted value is passed over whole, so it may hold what looks like an option.
_OPTION_NAME = re.compile(r'(?<=:)\s*"[^"]*"|(?<!\S)([^\W\d][\w-]*):')
_GROUPS = (Kind.subcommand.value, Kind.subcommand_group.value)


@dataclass(frozen=True)
class Command:
    name: str
    """The name includes any subcommand, as in `setup room`."""
    entry: Json
    top: Json
    """The JSON that the bot registered for the top-level command, which says who may use the command and where."""

    @property
    def options(self) -> dict[str, Json]:
        return {option["name"]: option for option in self.entry.get("options", ())}

    def why_not(self, person: Person, channel: Channel) -> str | None:
        """Returns the reason why this person can't use the command here, or None if they can."""
        if not works_in(self.top, channel):
            if channel.server:
                return tr("/{command} can't be used in a server.", command=self.name)
            return tr("/{command} can't be used in a DM.", command=self.name)
        if not channel.allows(person, Permission(int(self.top.get("default_member_permissions") or 0))):
            return tr("/{command} is for the server's host. Open a window as Host to use it.", command=self.name)
        return None


def commands_in(registered: list[Json]) -> list[Command]:
    def under(name: str, entry: Json, top: Json) -> Iterator[Command]:
        parts = [option for option in entry.get("options", ()) if option["type"] in _GROUPS]
        for part in parts:
            yield from under(f"{name} {part['name']}", part, top)
        if not parts:
            yield Command(name, entry, top)

    tops = [top for top in registered if top.get("type", SLASH) == SLASH]
    return sorted((each for top in tops for each in under(top["name"], top, top)), key=lambda each: each.name)


def find_command(commands: list[Command], text: str) -> tuple[Command, str] | None:
    """Returns the command that the text begins with, and the rest of the text."""
    for command in commands:
        if found := re.match(rf"/{command.name.replace(' ', ' +')}(?!\S)", text, re.IGNORECASE):
            return command, text[found.end() :]
    return None


def split_options(command: Command, text: str) -> dict[str, str]:
    """Splits the text after a command's name into the value typed for each option, by the option's name.

    The options keep the order in which they were typed. Text before the first `name:` goes to the first option that is
    not named.
    """
    known = {name: option["name"] for option in command.options.values() for name in names_of(option)}
    starts = []
    for found in _OPTION_NAME.finditer(text):
        name = (found[1] or "").casefold()
        if name in known:
            starts.append((known[name], found))
        elif name and (not text[: found.start()].strip() or get_close_matches(name, known, cutoff=0.8)):
            raise PlayerError(
                tr(
                    "/{command} has no option “{name}”. It takes {options}.",
                    command=command.name,
                    name=name,
                    options=listed([*command.options]) or tr("none"),
                )
            )
    ends = [*(found.start() for _, found in starts), len(text)]
    texts: dict[str, str] = {}
    for (name, found), end in zip(starts, ends[1:], strict=True):
        if name in texts:
            raise PlayerError(tr("“{name}” is given twice.", name=name))
        texts[name] = re.sub(r'^"([^"]*)"$', r"\1", text[found.end() : end].strip())
    if unnamed := text[: ends[0]].strip():
        if not (first := next((name for name in command.options if name not in texts), None)):
            raise PlayerError(tr("/{command} has no option for “{text}”.", command=command.name, text=unnamed))
        texts = {first: unnamed} | texts
    return texts


def read_command(
    commands: list[Command], text: str, server: Server, files: Mapping[str, bytes]
) -> tuple[Command, dict[str, OptionValue | Upload]]:
    if not (found := find_command(commands, text)):
        raise PlayerError(_no_such_command(commands, text))
    command, rest = found
    texts = {name: typed for name, typed in split_options(command, rest).items() if typed}
    texts |= _place_files(command, texts, files)
    for name, option in command.options.items():
        if option.get("required") and name not in texts:
            about = unfilled("option", option["description"])
            raise PlayerError(tr("/{command} needs {name}: ({about}).", command=command.name, name=name, about=about))
    return command, {name: read_value(command.options[name], typed, server, files) for name, typed in texts.items()}


def _place_files(command: Command, texts: Mapping[str, str], files: Mapping[str, bytes]) -> dict[str, str]:
    """Assigns the attached files that were not named in the text to the file options that are still empty."""
    takers = [name for name, option in command.options.items() if option["type"] == Kind.attachment.value]
    if files and not takers:
        raise PlayerError(tr("/{command} takes no file. Click the file's name to remove it.", command=command.name))
    free = [name for name in takers if name not in texts]
    loose = [file for file in files if file not in map(texts.get, takers)]
    if len(loose) > len(free):
        raise PlayerError(
            tr(
                "/{command} has no option left for {file}. Click its name to remove it.",
                command=command.name,
                file=loose[-1],
            )
        )
    return dict(zip(free, loose, strict=False))


def read_value(option: Json, text: str, server: Server, files: Mapping[str, bytes]) -> OptionValue | Upload:
    name = option["name"]
    if (allowed := values_of(option, server)) is not None:
        wanted = re.sub(r"^<(?:@[!&]?|#)(\d+)>$|^[@#]", r"\1", text).casefold()
        for each in allowed:
            if wanted in each.names:
                return each.value
        values = _one_of([each.text for each in allowed])
        raise PlayerError(tr("{name} can't be “{text}”. Choose {values}.", name=name, text=text, values=values))
    match Kind(option["type"]):
        case Kind.attachment if text in files:
            return Upload(text, files[text])
        case Kind.attachment:
            raise PlayerError(tr("Choose the file for {name} with the + button.", name=name))
        case Kind.integer | Kind.number:
            return _read_number(option, text)
    shortest, longest = option.get("min_length", 0), option.get("max_length", 6000)
    if not shortest <= len(text) <= longest:
        raise PlayerError(
            tr(
                "{name} takes {shortest} to {longest} characters, and that is {length}.",
                name=name,
                shortest=shortest,
                longest=longest,
                length=len(text),
            )
        )
    return text


@dataclass(frozen=True)
class Value:
    """One value that an option allows. It is suggested as `text`, and any of the lower-case `names` selects it."""

    text: str
    value: OptionValue
    names: tuple[str, ...]
    choice: Json | None = None


def values_of(option: Json, server: Server) -> list[Value] | None:
    """Returns every value that an option allows, or None if the option has no fixed list of values."""
    if choices := option.get("choices"):
        return [
            Value(str(each["value"]), each["value"], (str(each["value"]).casefold(), *names_of(each)), each)
            for each in choices
        ]
    if option["type"] == Kind.boolean.value:
        return [Value("true", True, ("true", "yes")), Value("false", False, ("false", "no"))]
    people, roles = list(server.members), list(server.roles.values())
    types = option.get("channel_types") or list(ChannelType)
    channels = [channel for channel in server.channels.values() if channel.type in types]
    things: dict[Kind, Sequence[User | Role | Channel]] = {
        Kind.user: people,
        Kind.role: roles,
        Kind.mentionable: [*people, *roles],
        Kind.channel: channels,
    }
    if Kind(option["type"]) not in things:
        return None
    return [
        Value(each.name, each, (each.name.removeprefix("@").casefold(), str(each.id)))
        for each in things[Kind(option["type"])]
    ]


def names_of(entry: Json) -> list[str]:
    return [name.casefold() for name in (entry["name"], *(entry.get("name_localizations") or {}).values())]


def _read_number(option: Json, text: str) -> float:
    name, is_whole = option["name"], option["type"] == Kind.integer.value
    if not re.fullmatch(r"-?\d{1,15}" if is_whole else r"-?\d{1,15}(\.\d+)?", text):
        if is_whole:
            raise PlayerError(tr("{name} takes a whole number, and “{text}” is not one.", name=name, text=text))
        raise PlayerError(tr("{name} takes a number, and “{text}” is not one.", name=name, text=text))
    number = int(text) if is_whole else float(text)
    if number < option.get("min_value", number):
        raise PlayerError(tr("{name} is {least} at least.", name=name, least=option["min_value"]))
    if number > option.get("max_value", number):
        raise PlayerError(tr("{name} is {most} at most.", name=name, most=option["max_value"]))
    return number


def _no_such_command(commands: list[Command], text: str) -> str:
    word = text.split()[0].casefold()
    names = [f"/{command.name}" for command in commands]
    if parts := [name.partition(" ")[2] for name in names if name.startswith(f"{word} ")]:
        return tr("{word} goes on with {parts}.", word=word, parts=_one_of(parts))
    if close := get_close_matches(word, {name.split()[0] for name in names}, n=1):
        return tr("There is no command {word}. Did you mean {close}?", word=word, close=close[0])
    return tr("There is no command {word}. Type / to see them all.", word=word)


def _one_of(names: Sequence[str]) -> str:
    *others, last = names or [tr("none")]
    return tr("{others} or {last}", others=", ".join(others), last=last) if others else last
