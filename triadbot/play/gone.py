"""Why a post can't be made. A reason is logged and stored in English, and translated when an admin reads it."""

from __future__ import annotations

from enum import StrEnum

from triadbot.language import tr, tr_later


class Gone(StrEnum):
    NOT_IN_THE_SERVER = tr_later("I am not in the server.")
    CHANNEL = tr_later("Its channel has been deleted, or hidden from me.")
    NOT_ALLOWED = tr_later("I was not allowed to post in its channel.")
    REFUSED = tr_later("Discord refused")
    HOSTS_PUZZLE = tr_later("A host's puzzle is open in its channel.")


def why_gone(reason: str) -> str:
    """Discord's own words may follow in brackets. They stay as they are, and so does an earlier release's reason."""
    cause, bracket, detail = reason.partition(" (")
    return tr(cause) + bracket + detail if cause in list(Gone) else reason
