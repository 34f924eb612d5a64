"""What a watcher of the stand-in is told."""

from enum import StrEnum, auto
from typing import NamedTuple

from triadbot.standin.accounts import Application
from triadbot.standin.interaction import Interaction
from triadbot.standin.message import Message
from triadbot.standin.places import Channel, Server


class Changed(StrEnum):
    POSTED = auto()
    EDITED = auto()
    DELETED = auto()
    CHANNEL = auto()
    """A channel or thread is new, or its overwrites, members or state have changed."""
    CHANNEL_DELETED = auto()
    MEMBERS = auto()
    """A server's roles or members have changed."""
    ANSWERED = auto()
    """The bot has given its first response to an interaction, which may be a form or choices."""
    COMMANDS = auto()


Subject = Message | Channel | Server | Interaction | Application


class Change(NamedTuple):
    kind: Changed
    subject: Subject
