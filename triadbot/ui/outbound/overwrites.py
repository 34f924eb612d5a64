"""A member's permission overwrite in a channel, as raw bits, since discord.py drops the bits that it doesn't know."""

from __future__ import annotations

import discord

from triadbot.ui import internals

Overwrite = tuple[int, int] | tuple[None, None]
"""What is allowed and what is denied."""

NO_OVERWRITE = (None, None)
_OF_A_MEMBER = 1


async def read_overwrites(client: discord.Client, channel_id: int) -> dict[int, Overwrite]:
    """From Discord, since the cache may still show a lock that was just lifted."""
    channel = await internals.request(client, "GET", "/channels/{channel_id}", {"channel_id": channel_id})
    return {int(each["id"]): (int(each["allow"]), int(each["deny"])) for each in channel["permission_overwrites"]}


async def write_overwrite(
    client: discord.Client, channel_id: int, user_id: int, allow: int | None, deny: int | None, reason: str
) -> None:
    """With None for its bits, the overwrite is deleted. `reason` is for the server's audit log."""
    path, ids = "/channels/{channel_id}/permissions/{target}", {"channel_id": channel_id, "target": user_id}
    if allow is None or deny is None:
        await internals.request(client, "DELETE", path, ids, reason=reason)
    else:
        payload = {"id": user_id, "allow": str(allow), "deny": str(deny), "type": _OF_A_MEMBER}
        await internals.request(client, "PUT", path, ids, json=payload, reason=reason)
