"""Lists what the bot assumes about Discord, and writes the report of `/setup check` on each assumption."""

from __future__ import annotations

import platform
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum

import discord

from triadbot import __version__
from triadbot.chat.failures import TWO_FACTOR_REQUIRED
from triadbot.chat.post import MOST_CHARACTERS
from triadbot.chat.words import in_parts, lines
from triadbot.language import tr, tr_later
from triadbot.play.display import GoneError, UndeliveredError

REPORT_IT = tr_later("No setting mends this. Send the block below to whoever runs me, for a bug report.")
_ASK_THE_OPERATOR = tr_later("Ask whoever runs me to run `triadbot doctor`, which says what to do.")


class Assumption(Enum):
    """Something that the bot assumes about Discord, with a title, a failure's effect on players, and advice."""

    PICTURE_IN_CHANNEL = (
        tr_later("A picture and its alt text survive an edit in the channel"),
        tr_later("After a typed call or a time-out, a board may be slow, or lack its grid or its alt text."),
        REPORT_IT,
    )
    PICTURE_AFTER_PRESS = (
        tr_later("A picture and its alt text survive a press"),
        tr_later("After a key is pressed, a board may be slow, or lack its grid or its alt text."),
        REPORT_IT,
    )
    NONCE = (
        tr_later("A message that is sent twice appears once"),
        tr_later("After a network fault or a restart, a board or a scheduled post may appear twice."),
        REPORT_IT,
    )
    TYPED_MESSAGE = (
        tr_later("I can read a typed message"),
        tr_later("Typed calls don't count. The keypad and slash commands still work."),
        _ASK_THE_OPERATOR,
    )
    PUBLIC_THREAD = (
        tr_later("I can make, post in and remove a public thread"),
        tr_later("Matches may be played in the channel itself, without a thread of their own."),
        REPORT_IT,
    )
    PRIVATE_THREAD = (
        tr_later("I can make, post in and remove a private thread"),
        tr_later("Private matches may fail to open. `/setup matches` can make matches public."),
        REPORT_IT,
    )
    ROOM_LOCK = (
        tr_later("I can lock and unlock a room"),
        tr_later("Member rooms may stay open during a Death Match, or stay locked after it."),
        REPORT_IT,
    )
    CLOCK = (
        tr_later("My clock agrees with Discord's"),
        tr_later("Countdowns, time-outs and scheduled posts may come early or late."),
        tr_later("Ask whoever runs me to let that machine set its clock automatically."),
    )
    ROUND_TRIP = (
        tr_later("Discord answers quickly"),
        tr_later("Boards change slowly, and some presses may fail."),
        tr_later("Check again later. If it stays slow, my machine needs a better connection."),
    )

    def __init__(self, title: str, for_players: str, mend: str) -> None:
        self.title, self.for_players, self.mend = title, for_players, mend


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "FAILED"
    NOT_TRIED = "not tried"


@dataclass(frozen=True, slots=True)
class Finding:
    outcome: Outcome
    text: str = ""
    """This sentence tells the admin what happened when the assumption was tested, in the admin's language."""
    detail: str = ""
    """This is a technical note, such as an HTTP status, for the admin to paste into a bug report.

    It is in English, and never holds an id, a name or Discord's error text.
    """
    mend: str = ""
    """This tells the admin how to fix a failure whose cause is known. It replaces the assumption's usual advice."""


PASSED = Finding(Outcome.PASSED)


def failed(text: str, detail: str, mend: str = "") -> Finding:
    return Finding(Outcome.FAILED, text, detail, mend)


def not_tried(text: str, detail: str) -> Finding:
    return Finding(Outcome.NOT_TRIED, text, detail)


def unanswered(detail: str) -> Finding:
    return failed(tr("Discord did not answer."), detail, tr("Run the check again in a few minutes."))


def finding_of(error: GoneError | UndeliveredError, request: str) -> Finding:
    """Turns a failed request into a finding that says whether Discord refused it or did not answer.

    `request` is the request's name in the bug report.
    """
    cause = error.__cause__
    if not isinstance(cause, discord.HTTPException):
        return unanswered(f"{request}: {type(cause).__name__}")
    detail = f"{request}: HTTP {cause.status}, code {cause.code}"
    if isinstance(error, UndeliveredError):
        return unanswered(detail)
    mend = ""
    if cause.code == TWO_FACTOR_REQUIRED:
        mend = tr("This server demands 2FA of moderators, so whoever runs me must switch it on for their account.")
    elif isinstance(cause, discord.Forbidden):
        mend = tr("Look at my permissions in this channel and in its category. `/setup show` lists what I lack.")
    return failed(tr("Discord refused, with code {code}.", code=cause.code), detail, mend)


def report(findings: Mapping[Assumption, Finding], tidying: str, channel_type: str) -> list[str]:
    """Returns the report's text, split into messages. `tidying` is the sentence on whether the check cleaned up."""
    outcomes = [each.outcome for each in findings.values()]
    heading = tr(
        "## Check: {passed} passed, {failed} failed, {untried} not tried",
        passed=outcomes.count(Outcome.PASSED),
        failed=outcomes.count(Outcome.FAILED),
        untried=outcomes.count(Outcome.NOT_TRIED),
    )
    entries = [_entry(each, findings[each]) for each in Assumption]
    return in_parts([heading, *entries, tidying, _block(findings, channel_type)], MOST_CHARACTERS)


def _entry(assumption: Assumption, finding: Finding) -> str:
    title = tr(assumption.title)
    if finding.outcome is Outcome.PASSED:
        return f"✅ {title}{finding.text and f' ({finding.text})'}"
    if finding.outcome is Outcome.NOT_TRIED:
        return lines(f"⬜ {title}", f"> {finding.text}")
    return lines(
        f"❌ **{title}**",
        f"> {finding.text}",
        tr("> For players: {effect}", effect=tr(assumption.for_players)),
        tr("> To mend it: {advice}", advice=finding.mend or tr(assumption.mend)),
    )


def _block(findings: Mapping[Assumption, Finding], channel_type: str) -> str:
    versions = f"triadbot {__version__}, discord.py {discord.__version__}, Python {platform.python_version()}"
    rows = [
        f"{each.name.lower()}: {findings[each].outcome}{findings[each].detail and f' ({findings[each].detail})'}"
        for each in Assumption
    ]
    heading = tr("-# Paste this into a bug report. It holds no ids and no names.")
    return lines(heading, "```", f"{versions}, {platform.system()}", f"channel: {channel_type}", *rows, "```")
