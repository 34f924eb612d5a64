"""A loopback stand-in for Discord, for tests and benchmarks. See docs/stand-in.md."""

from triadbot.standin.faults import Fault
from triadbot.standin.interaction import Callback, Interaction, Modal
from triadbot.standin.message import Attachment, Button, Message
from triadbot.standin.people import Person
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Channel, ChannelType, Role, Server
from triadbot.standin.service import StandIn

__all__ = [
    "Attachment",
    "Button",
    "Callback",
    "Channel",
    "ChannelType",
    "Fault",
    "Interaction",
    "Message",
    "Modal",
    "Permission",
    "Person",
    "Role",
    "Server",
    "StandIn",
]
