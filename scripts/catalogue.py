"""Brings a language's catalogue up to date with the source, and says what is left to translate.

python -m scripts.catalogue ko
"""

from __future__ import annotations

import argparse
import ast
import asyncio
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter

import discord
from babel.messages import Catalog, Message, pofile
from discord import app_commands

from triadbot import resources
from triadbot.app import assemble
from triadbot.chat.commands import CONTEXTS, catalogue_context
from triadbot.demo import page_words
from triadbot.language import CATALOGUES
from triadbot.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
TEXTS_TAKEN = {"tr": 1, "tr_later": 1, "tr_count": 2, "tr_as": 2}
# Discord allows this many characters in each kind of text. A form's title and labels are the shortest.
LONGEST = {**dict.fromkeys(CONTEXTS.values(), 100), "button": 80, "form": 45}
LONGEST_MESSAGE = 2000
_COMMAND = re.compile(r"`(/[a-z]+)")


@cache
def tr_calls() -> list[tuple[str, str, ast.Call]]:
    """Returns each call of a `tr` function, with its file and name. Babel's extractor misses those in f-strings."""
    found = []
    for path in sorted([*ROOT.glob("cogs/*.py"), *ROOT.glob("triadbot/**/*.py")]):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: call.lineno):
            if isinstance(call.func, ast.Name) and call.func.id in TEXTS_TAKEN:
                found.append((path.relative_to(ROOT).as_posix(), call.func.id, call))
    return found


def literal_texts(function: str, call: ast.Call) -> list[str]:
    """Returns the literal texts passed to a `tr` function, or an empty list if a variable is passed instead."""
    arguments = call.args[: TEXTS_TAKEN[function]]
    texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
    return texts if len(texts) == len(arguments) else []


async def source_messages() -> Catalog:
    """Collects every message from the code, the help pages, the demo's page and the slash commands."""
    found = Catalog()
    for file, function, call in tr_calls():
        if texts := literal_texts(function, call):
            context = texts.pop(0) if function == "tr_as" else None
            found.add(tuple(texts) if function == "tr_count" else texts[0], context=context, locations=[(file, None)])
    for path in sorted(ROOT.glob("data/help/*.md")):
        for line in filter(None, path.read_text("utf-8").splitlines()):
            found.add(line, locations=[(path.relative_to(ROOT).as_posix(), None)])
    for text in page_words.page_texts():
        found.add(text, context=page_words.CONTEXT, locations=[("triadbot/demo/page", None)])

    class Recorder(app_commands.Translator):
        async def translate(self, string: app_commands.locale_str, locale: discord.Locale, context: object) -> None:
            if locale is discord.Locale.korean and (where := catalogue_context(string, context)):
                found.add(string.message, context=where, locations=[(f"/{command.name}", None)])

    bot = assemble(Settings.model_construct())
    for extension in resources.extensions():
        await bot.load_extension(extension)
    for command in bot.tree.get_commands():
        await command.get_translated_payload(bot.tree, Recorder())
    for message in found:
        # Babel takes any % for a placeholder.
        message.flags.discard("python-format")
    return found


def read(language: str) -> Catalog:
    path = CATALOGUES / f"{language}.po"
    if not path.exists():
        return Catalog(language.replace("-", "_"), project="Triad Hunt", version="", header_comment="", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file)


def translations(message: Message) -> list[str]:
    return list(message.string) if isinstance(message.string, list | tuple) else [message.string or ""]


def untranslated(source: Catalog, catalogue: Catalog) -> list[Message]:
    pairs = ((each, catalogue.get(each.id, each.context)) for each in source if each.id)
    return [wanted for wanted, there in pairs if not there or there.fuzzy or not all(translations(there))]


def faults(catalogue: Catalog) -> Iterator[str]:
    """Yields a line for each translation that would fail, lose a value or a command, or be refused by Discord."""
    for message in catalogue:
        english = message.id[-1] if message.pluralizable else message.id
        for text in filter(None, translations(message)) if english and not message.fuzzy else ():
            if placeholders(text) != placeholders(english):
                yield f"other placeholders: {english!r}"
            if set(_COMMAND.findall(text)) != set(_COMMAND.findall(english)):
                yield f"other commands: {english!r}"
            if len(text) > LONGEST.get(message.context, LONGEST_MESSAGE):
                yield f"too long: {english!r}"


def placeholders(text: str) -> set[str] | None:
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language", help="one of Discord's locales, such as ko or pt-BR")
    language = parser.parse_args().language
    source, catalogue = asyncio.run(source_messages()), read(language)
    catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
    with (CATALOGUES / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True)
    wrong, left = list(faults(catalogue)), untranslated(source, catalogue)
    print(*wrong, f"{language}.po: {len(source)} messages, {len(left)} to translate, {len(wrong)} to mend.", sep="\n")
    return 1 if wrong or left else 0


if __name__ == "__main__":
    sys.exit(main())
