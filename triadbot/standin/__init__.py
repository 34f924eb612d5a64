"""The stand-in: a simulated Discord on this computer, for the demo, tests and benchmarks. See docs/stand-in.md."""

from triadbot.standin.interaction import Callback, Interaction, Modal
from triadbot.standin.people import Person
from triadbot.standin.permissions import Overwrite, Permission
from triadbot.standin.places import Attachment, Button, Channel, ChannelType, Message, Role, Server, Upload
from triadbot.standin.service import StandIn
from triadbot.standin.world import Change, Changed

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
