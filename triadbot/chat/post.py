"""Describes a message before it is sent, with its pictures, buttons or form, and converts it for discord.py.

A button's id names its route and all that the route needs, as in `key:42:3:5`. Nothing is kept in memory for it, so it
works after a restart.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any

import discord
from discord import ButtonStyle

from triadbot.art.picture import Picture, sheet_picture
from triadbot.chat.failures import INVALID_FORM_BODY
from triadbot.chat.ids import Recent
from triadbot.errors import PlayerError
from triadbot.language import speaking, spoken, tr

MOST_CHARACTERS = 2000
_MOST_IN_A_ROW = 5
# One thread draws. More would only take turns at the interpreter, and each would keep memory of its own.
_DRAWING_THREAD = ThreadPoolExecutor(1, thread_name_prefix="drawing")

Drawing = Callable[[], Picture]

_MESSAGES_REMEMBERED = 4096

MakeEdit = Callable[[Sequence[discord.Attachment]], Awaitable[discord.Message]]
"""This function edits a message, keeping the attachments that it is given. Given none, it uploads the pictures."""


def route(*parts: object) -> str:
    return ":".join(map(str, parts))


def unknown_button() -> PlayerError:
    return PlayerError(tr("That button no longer does anything."))


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    route: str
    """The id that a press is routed by, or a web address to open."""
    style: ButtonStyle = ButtonStyle.secondary
    disabled: bool = False

    def item(self, row: int) -> discord.ui.Button[discord.ui.View]:
        url, custom_id = (self.route, None) if "://" in self.route else (None, self.route)
        return discord.ui.Button(
            style=self.style, label=self.label, disabled=self.disabled, custom_id=custom_id, url=url, row=row
        )


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    drawings: Sequence[Drawing] = ()
    """These functions draw the post's pictures, which are joined into one since Discord's apps would crop several."""
    buttons: Sequence[Sequence[Button]] = ()
    attachments: Sequence[Attachment] = ()
    notify: discord.AllowedMentions | None = None
    silent: bool = False
    """If true, the message makes no sound and no push, even for those who follow every message of the channel."""
    before: Sequence[Post] = ()
    """These messages are sent ahead of this one. See `one_to_a_message`."""
    upcoming: Sequence[Drawing] = ()
    """These drawings are likely to be on the next board, so they are drawn ahead of time."""
    same_buttons: bool = False
    """If true, the message has these buttons already, so an edit leaves them out and Discord keeps them."""
    language: str = field(default_factory=spoken)
    """The pictures' alt text is written in this language when they are drawn."""

    async def drawn(self) -> Post:
        """Returns this post with its drawings made into attachments. The drawing is done off the event loop."""
        if not self.drawings:
            return self
        return await asyncio.get_running_loop().run_in_executor(_DRAWING_THREAD, self.drawn_now)

    def drawn_now(self) -> Post:
        if not self.drawings:
            return self
        with speaking(self.language):
            pictures = [draw() for draw in self.drawings]
            picture = sheet_picture(*pictures) if pictures[1:] else pictures[0]
        made = Attachment(picture.name, picture.png, picture.alt)
        return replace(self, drawings=(), attachments=(made, *self.attachments))

    @property
    def content(self) -> str:
        return self.text[:MOST_CHARACTERS]

    def files(self) -> list[discord.File]:
        """Returns the attachments as new file objects, since discord.py can send each object only once."""
        return [discord.File(BytesIO(each.data), each.name, description=each.alt) for each in self.attachments]

    def view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for number, row in enumerate(self.buttons):
            for button in row:
                view.add_item(button.item(number))
        # Presses are routed by their ids, and discord.py would keep every view that is still running.
        view.stop()
        return view

    def changes(self, keep: Sequence[discord.Attachment] = ()) -> dict[str, Any]:
        """Returns the arguments with which discord.py edits a message into this post.

        The message keeps the attachments in `keep`. If there are none, the post's own are uploaded.
        """
        changes = {"content": self.content, "attachments": keep or self.files()}
        return changes if self.same_buttons else {**changes, "view": self.view()}

    def has_the_buttons_of(self, message: discord.Message) -> bool:
        return [each.route for row in self.buttons for each in row] == [each.custom_id for each in buttons_of(message)]

    def looks_like(self, message: discord.Message) -> bool:
        """Returns whether the message has this post's pictures and buttons, and so is probably this post.

        The text is compared only if there is no picture, since a countdown in it may have changed.
        """
        alts = [each.alt for each in self.attachments]
        same_pictures = alts == [each.description for each in message.attachments]
        return same_pictures and self.has_the_buttons_of(message) and (bool(alts) or self.content == message.content)

    def arguments(self) -> dict[str, Any]:
        """Returns the arguments for sending this post with discord.py."""
        arguments: dict[str, Any] = {"content": self.content, "silent": self.silent}
        if self.attachments:
            arguments["files"] = self.files()
        if self.buttons:
            arguments["view"] = self.view()
        if self.notify:
            arguments["allowed_mentions"] = self.notify
        return arguments


def one_to_a_message(post: Post, buttons: Sequence[Sequence[Button]] = ()) -> Post:
    """Splits a post into one message for each grid, so that each has a phone's full width and its own alt text.

    It returns the last message, with the others in its `before`. The first has the text. The last has the post's
    buttons, so finding those after a crash shows that all were sent. The others have `buttons`.
    """
    if len(post.drawings) < 2:
        return post
    first, *middle, last = post.drawings
    before = [
        replace(post, drawings=[first], buttons=buttons),
        *(Post("", [each], buttons, silent=True) for each in middle),
    ]
    return Post("", [last], post.buttons, silent=True, before=before)


def in_rows(buttons: Sequence[Button]) -> list[Sequence[Button]]:
    return [buttons[start : start + _MOST_IN_A_ROW] for start in range(0, len(buttons), _MOST_IN_A_ROW)]


def notifying(*user_ids: int) -> discord.AllowedMentions:
    return discord.AllowedMentions(everyone=False, roles=False, users=[discord.Object(each) for each in user_ids])


def with_role(post: Post, guild_id: int, role_id: int | None) -> Post:
    """Returns the post with a mention that notifies the role, or unchanged if there is no role."""
    if role_id is None:
        return post
    everyone = role_id == guild_id
    roles = [] if everyone else [discord.Object(role_id)]
    text = f"{post.text}\n{role_mention(guild_id, role_id)}"
    return replace(post, text=text, notify=discord.AllowedMentions(everyone=everyone, users=False, roles=roles))


def role_mention(guild_id: int, role_id: int) -> str:
    return "@everyone" if role_id == guild_id else f"<@&{role_id}>"


def buttons_of(message: discord.Message) -> list[discord.Button]:
    rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
    return [each for row in rows for each in row.children if isinstance(each, discord.Button)]


@dataclass(frozen=True, slots=True)
class Box:
    label: str
    hint: str
    text: str = ""
    required: bool = False


def form_of(title: str, route_: str, boxes: Sequence[Box]) -> discord.ui.Modal:
    form = discord.ui.Modal(title=title, custom_id=route_)
    for number, box in enumerate(boxes, 1):
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=str(number),
            style=discord.TextStyle.paragraph,
            placeholder=box.hint,
            default=box.text[:1000] or None,
            required=box.required,
            max_length=1000,
        )
        form.add_item(discord.ui.Label(text=box.label, component=field))
    form.stop()
    return form


class KeptPictures:
    """Keeps a message's pictures through an edit, since Discord may drop any file that the edit does not name.

    It remembers the files on the newest messages. The pictures of any other message are uploaded again.
    """

    def __init__(self) -> None:
        self._files: Recent[int, Sequence[discord.Attachment]] = Recent(_MESSAGES_REMEMBERED)

    def note(self, message: discord.Message) -> None:
        if message.attachments:
            self._files[message.id] = message.attachments

    def on(self, message_id: int) -> Sequence[discord.Attachment]:
        return self._files.get(message_id, ())

    async def edit(self, message_id: int, keep: Sequence[discord.Attachment], make_edit: MakeEdit) -> discord.Message:
        """Edits a message and keeps the files in `keep`.

        If `keep` is empty or Discord has lost those files, the pictures are uploaded again.
        """
        edited = await _edit_keeping(keep, make_edit) if keep else None
        if not edited:
            self._files.pop(message_id, None)
            edited = await make_edit(())
        self.note(edited)
        return edited


async def _edit_keeping(keep: Sequence[discord.Attachment], make_edit: MakeEdit) -> discord.Message | None:
    """Returns the edited message, or None if Discord no longer has one of the files."""
    try:
        edited = await make_edit(keep)
    except discord.HTTPException as error:
        if error.code != INVALID_FORM_BODY:
            raise
        return None
    return edited if len(edited.attachments) == len(keep) else None
