"""Keeps a message's pictures through an edit. Discord may drop any file that the edit does not name."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence

import discord

from triadbot.chat.failures import INVALID_FORM_BODY

_MESSAGES_REMEMBERED = 2048

MakeEdit = Callable[[Sequence[discord.Attachment]], Awaitable[discord.Message]]
"""Makes the edit. It keeps the files that it is given, and uploads the pictures if it is given none."""


class KeptPictures:
    """Remembers the files on the newest messages, from Discord's receipts. Any others are uploaded again."""

    def __init__(self) -> None:
        self._newer: dict[int, Sequence[discord.Attachment]] = {}
        self._older: dict[int, Sequence[discord.Attachment]] = {}

    def note(self, message: discord.Message) -> None:
        if message.attachments:
            if len(self._newer) >= _MESSAGES_REMEMBERED:
                self._older, self._newer = self._newer, {}
            self._newer[message.id] = message.attachments

    def on(self, message_id: int) -> Sequence[discord.Attachment]:
        return self._newer.get(message_id) or self._older.get(message_id, ())

    async def edit(self, message_id: int, keep: Sequence[discord.Attachment], make_edit: MakeEdit) -> discord.Message:
        """Names the files in `keep`. If there are none, or Discord no longer has them, it uploads them again."""
        edited = await _edit_keeping(keep, make_edit) if keep else None
        if not edited:
            self._newer.pop(message_id, None)
            self._older.pop(message_id, None)
            edited = await make_edit(())
        self.note(edited)
        return edited


async def _edit_keeping(keep: Sequence[discord.Attachment], make_edit: MakeEdit) -> discord.Message | None:
    """Returns None if a file is gone."""
    try:
        edited = await make_edit(keep)
    except discord.HTTPException as error:
        if error.code != INVALID_FORM_BODY:
            raise
        return None
    return edited if len(edited.attachments) == len(keep) else None
