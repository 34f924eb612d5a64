"""Writes docs/reference.md from the code: `python -m scripts.reference`."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from discord import AppCommandOptionType, Permissions
from discord.app_commands import Command, Group, Parameter

from triadbot import resources
from triadbot.app import assemble
from triadbot.chat.permissions import lacking
from triadbot.cli.main import parsers
from triadbot.settings import WANTED, Settings, variable_name

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"

_OPENING = """\
<!-- scripts/reference.py writes this page. To change it, change the code and run that script. -->
# Reference

This page lists the [slash commands](#slash-commands), [the command line](#the-command-line) and the
[operator's settings](#the-operators-settings). It is generated from the code."""
_KINDS = {
    AppCommandOptionType.string: "text",
    AppCommandOptionType.integer: "a whole number",
    AppCommandOptionType.number: "a number",
    AppCommandOptionType.boolean: "true or false",
    AppCommandOptionType.user: "a person",
    AppCommandOptionType.channel: "a channel",
    AppCommandOptionType.role: "a role",
    AppCommandOptionType.mentionable: "a person or a role",
    AppCommandOptionType.attachment: "a file",
}


async def slash_commands() -> list[Command]:
    """Returns every command that can be run, such as `/daily` and `/setup show`, in the order of the alphabet."""
    bot = assemble(Settings.model_construct())
    for extension in resources.extensions():
        await bot.load_extension(extension)
    commands = (each for each in bot.tree.walk_commands() if isinstance(each, Command))
    return sorted(commands, key=lambda command: command.qualified_name)


def page(commands: Sequence[Command]) -> str:
    return "\n\n".join([_OPENING, *_slash_section(commands), *_command_line_section(), *_settings_section()]) + "\n"


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _table(*rows: Sequence[str]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _slash_section(commands: Sequence[Command]) -> Iterator[str]:
    yield "## Slash commands"
    tops = list(dict.fromkeys(command.root_parent or command for command in commands))
    yield " · ".join(f"[`/{top.name}`](#{top.name})" for top in tops)
    yield (
        "A command works in a server and in the bot's DMs, unless it says otherwise. One that works in any chat can "
        "also be used where the bot is absent, by people who have added the app to their own account. "
        "An option in **bold** is required."
    )
    for top in tops:
        yield f"### `/{top.name}`"
        yield " ".join([_sentence(top.description), *_conditions(top)])
        for command in commands:
            if command.root_parent is top:
                yield f"#### `/{command.qualified_name}`"
                yield _sentence(command.description)
            if top in (command, command.root_parent) and command.parameters:
                yield _table(("Option", "Takes", "Meaning"), *map(_option_row, command.parameters))


def _conditions(top: Command | Group) -> Iterator[str]:
    if top.guild_only:
        yield "It works only in a server."
    elif top.allowed_installs and top.allowed_installs.user:
        yield "It works in any chat."
    if top.default_permissions:
        yield f"It is offered to people who have {lacking(Permissions.none(), top.default_permissions)}."


def _option_row(option: Parameter) -> tuple[str, str, str]:
    name = f"`{option.display_name}`"
    return f"**{name}**" if option.required else name, _takes(option), option.description


def _takes(option: Parameter) -> str:
    if option.choices:
        return ", ".join(f"`{choice.name}`" for choice in option.choices)
    kind, least, most = _KINDS[option.type], option.min_value, option.max_value
    if most is not None and option.type is AppCommandOptionType.string:
        kind += f" of up to {most:,} characters"
    elif most is not None:
        kind += f" up to {most:,}" if least is None else f" from {least:,} to {most:,}"
    elif least is not None and option.type is not AppCommandOptionType.string:
        kind += f" from {least:,} up"
    return f"{kind}, with suggestions" if option.autocomplete else kind


def _command_line_section() -> Iterator[str]:
    yield "## The command line"
    yield "`triadbot` alone starts the bot, and `triadbot --version` prints its version."
    # The help must not depend on the terminal's width or colours.
    with patch.dict(os.environ, COLUMNS="140", PYTHON_COLORS="0"):
        for name, parser in parsers()[1].items():
            yield f"### `triadbot {name}`"
            yield f"```text\n{parser.format_help()}```"


def _settings_section() -> Iterator[str]:
    yield "## The operator's settings"
    yield "They come from the environment, or else from the file `.env` in the folder where the bot is run."
    rows = []
    for name, field in Settings.model_fields.items():
        key = field.validation_alias or name
        default = str(field.default).lower() if isinstance(field.default, bool) else field.default
        rows.append((f"`{variable_name(key)}`", WANTED[key], f"`{default}`" if default else "", field.description))
    yield _table(("Setting", "Takes", "Default", "Meaning"), *rows)


if __name__ == "__main__":
    PAGE.write_text(page(asyncio.run(slash_commands())), "utf-8", newline="\n")
