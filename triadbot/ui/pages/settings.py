"""The lines that say how a setting stands."""

from __future__ import annotations

from triadbot.language import own_name, spoken, tr
from triadbot.play.languages import Languages


def marks_line(on: bool) -> str:
    state = tr("Colour-blind marks are **on**.") if on else tr("Colour-blind marks are **off**.")
    what = tr(
        "They put a letter on each colour (**R**ed, **Y**ellow, **B**lue, **G**reen, and **S**ilver for grey) "
        "and a pattern on each background, in every server."
    )
    return f"{state} {what}"


def own_language_line(languages: Languages, user_id: int) -> str:
    if languages.chosen_by_person(user_id):
        return tr("Your language: **{language}**.", language=own_name(spoken()))
    return tr("Your language: **{language}**, following your setting in Discord.", language=own_name(spoken()))


def server_language_line(languages: Languages, guild_id: int) -> str:
    name = own_name(languages.of_channel(guild_id))
    if languages.chosen_by_server(guild_id):
        return tr("This server's language: **{language}**.", language=name)
    return tr("This server's language: **{language}**, following its setting in Discord.", language=name)
