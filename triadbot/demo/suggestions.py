"""Suggests what could come next in a command that is being typed: its name, an option, or a value."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import asdict, dataclass

from discord import AppCommandOptionType as Kind

from triadbot.demo.commands import Command, find_command, read_value, split_options, values_of
from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.standin import Channel, Person, Server, Upload
from triadbot.standin.commands import OptionValue
from triadbot.standin.wire import Json


@dataclass(frozen=True)
class Suggestion:
    label: str
    detail: str
    text: str
    """Choosing the suggestion replaces everything in the box with this text."""
    file: bool = False
    """If set, choosing the suggestion also opens the file picker."""


@dataclass(frozen=True)
class Suggester:
    commands: list[Command]
    server: Server
    person: Person
    channel: Channel

    async def event_for(self, text: str) -> Json:
        """Returns the suggestions for this text, as an event for the page.

        The event's `unfinished` is true until a whole command name is typed. Enter then takes the first suggestion.
        """
        usable = [command for command in self.commands if not command.why_not(self.person, self.channel)]
        found, items = find_command(usable, text), []
        with suppress(PlayerError, TimeoutError):
            items = await self._options(*found, text) if found and found[1] else self._commands(usable, text)
        return {"type": "suggestions", "text": text, "unfinished": not found, "items": [asdict(each) for each in items]}

    def _commands(self, usable: list[Command], text: str) -> list[Suggestion]:
        typed = " ".join(text[1:].casefold().split())
        fitting = [command for command in usable if f" {typed}" in f" {command.name}"]
        return [
            Suggestion(f"/{command.name}", self._translated(command.entry, "description"), f"/{command.name} ")
            for command in sorted(fitting, key=lambda command: not command.name.startswith(typed))
        ]

    async def _options(self, command: Command, rest: str, text: str) -> list[Suggestion]:
        word = re.split(r"\s", rest)[-1]
        before = text.removesuffix(word)
        named = split_options(command, rest.removesuffix(word))
        if names := [
            Suggestion(f"{name}:", self._about(option), f"{before}{name}:", option["type"] == Kind.attachment.value)
            for name, option in command.options.items()
            if name not in named and name.startswith(word.casefold()) and all(named.values())
        ]:
            return names
        texts = split_options(command, rest)
        if not texts or (not word and all(texts.values())):
            return []
        name, typed = texts.popitem()
        option, before = command.options[name], text.rstrip().removesuffix(typed)
        if option["type"] == Kind.attachment.value:
            return [Suggestion(tr("Choose a file…"), self._about(option), before, file=True)]
        if option.get("autocomplete"):
            offers = await self._ask_the_bot(command, texts, name, typed)
        else:
            offers = [
                (each.text, self._translated(each.choice, "name") if each.choice else each.text)
                for each in values_of(option, self.server) or ()
                if any(typed.casefold().lstrip("@#") in spelling for spelling in each.names if not spelling.isdigit())
            ]
        items = [Suggestion(label, "", f"{before}{value} ") for value, label in offers]
        return items or [Suggestion(f"{name}:", self._about(option), f"{text.rstrip()}{' ' if typed else ''}")]

    async def _ask_the_bot(
        self, command: Command, texts: dict[str, str], name: str, typed: str
    ) -> list[tuple[str, str]]:
        others: dict[str, OptionValue] = {}
        for other, text in texts.items():
            with suppress(PlayerError):
                if not isinstance(value := read_value(command.options[other], text, self.server, {}), Upload):
                    others[other] = value
        asking = self.person.autocomplete(self.channel, command.name, **others, **{name: typed})
        await asking.acknowledged()
        return [(str(choice["value"]), self._translated(choice, "name")) for choice in asking.callback_data["choices"]]

    def _about(self, option: Json) -> str:
        about = self._translated(option, "description")
        return tr("{about} (required)", about=about) if option.get("required") else about

    def _translated(self, entry: Json, field: str) -> str:
        """Returns a field of a command, option or choice in this person's language, or else in English."""
        return str((entry.get(f"{field}_localizations") or {}).get(self.person.locale, entry[field]))
