"""A loopback stand-in for Discord, for the demo, tests and benchmarks. See docs/stand-in.md."""

from triadbot.standin.changes import Change, Changed
from triadbot.standin.interaction import Callback, Interaction, Modal
from triadbot.standin.message import Attachment, Button, Message, Upload
from triadbot.standin.people import Person
from triadbot.standin.permissions import Overwrite, Permission
from triadbot.standin.places import Channel, ChannelType, Role, Server
from triadbot.standin.service import StandIn

__all__ = [
    "Attachment",
    "Button",
    "Callback",
    "Change",
    "Changed",
    "Channel",
    "ChannelType",
    "Interaction",
    "Message",
    "Modal",
    "Overwrite",
    "Permission",
    "Person",
    "Role",
    "Server",
    "StandIn",
    "Upload",
]
