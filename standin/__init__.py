"""A loopback stand-in for Discord, for tests and benchmarks. See docs/stand-in.md."""

from standin.faults import Fault
from standin.interaction import Callback, Interaction, Modal
from standin.message import Attachment, Button, Message
from standin.people import Person
from standin.permissions import Permission
from standin.places import Channel, ChannelType, Role, Server
from standin.process import BotExitedError, BotProcess
from standin.service import StandIn

__all__ = [
    "Attachment",
    "BotExitedError",
    "BotProcess",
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
