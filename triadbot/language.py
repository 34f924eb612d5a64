"""Translates text. Every sentence that a player sees goes through here, whole, with named placeholders.

The language is set once for each piece of work, by `speaking`, and the tasks which that work starts inherit it.
"""

from __future__ import annotations

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages import mofile, pofile

ENGLISH = "en"
CATALOGUES = Path(__file__).with_name("locale")

_language = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    """Returns the codes of English and of each language that has a catalogue."""
    return ENGLISH, *sorted(file.stem for file in CATALOGUES.glob("*.po"))


@cache
def language_for(locale: str | None) -> str:
    """Returns our language for one of Discord's locales, such as `ko` or `es-419`, or English if we have none."""
    return next((each for each in (locale, (locale or "").partition("-")[0]) if each and each in languages()), ENGLISH)


def own_name(language: str) -> str:
    with speaking(language):
        return tr_as("the name of your language, in that language", "English")


def spoken() -> str:
    return _language.get()


def speak(language: str) -> None:
    """Sets the language for the rest of the running task."""
    _language.set(language)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def tr(message: str, /, **values: object) -> str:
    """Translates a sentence and fills its placeholders, as in `tr("{name} passed", name=name)`."""
    return _catalogue(spoken()).gettext(message).format(**values)


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """Translates a sentence that depends on a count, as in `tr_count("{count} round", "{count} rounds", 3)`."""
    return _catalogue(spoken()).ngettext(one, many, count).format(count=f"{count:,}", **values)


def tr_as(context: str, message: str, /, **values: object) -> str:
    """Translates a text whose meaning depends on where it is used, as in `tr_as("button", "Play")`."""
    return unfilled(context, message).format(**values)


def unfilled(context: str, message: str) -> str:
    """Translates a text as `tr_as` does, but leaves its placeholders, such as `{name}`, unfilled."""
    return _catalogue(spoken()).pgettext(context, message)


def tr_lines(text: str, /, **values: object) -> str:
    """Translates a help page line by line, since the catalogue holds each line separately."""
    return "\n".join(line and tr(line, **values) for line in text.splitlines())


def tr_later(message: str) -> str:
    """Returns a text unchanged, and marks it as needing translation. Pass the text to `tr` when it is used."""
    return message


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language not in languages()[1:]:
        return gettext.NullTranslations()
    # The catalogue is compiled as it is loaded, so that a language is one text file.
    compiled = BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
