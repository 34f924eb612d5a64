"""Discord's limits on a message, so that one which it would refuse fails here too."""

from triadbot.standin.message import Message, embed_parts
from triadbot.standin.wire import ApiError, Problem, flatten

COMPONENTS_V2 = 1 << 15


def require(condition: bool, rule: str) -> None:
    if not condition:
        raise ApiError(Problem.INVALID_FORM_BODY, f"Invalid Form Body: {rule}")


def validate(message: Message) -> None:
    if not (message.content or message.embeds or message.attachments or message.components or message.loading):
        raise ApiError(Problem.CANNOT_SEND_AN_EMPTY_MESSAGE)
    require(len(message.content) <= 2000, "content is at most 2000 characters")
    require(len(message.nonce or "") <= 25, "a nonce is at most 25 characters")
    require(all(len(file.alt or "") <= 1024 for file in message.attachments), "alt text is at most 1024 characters")

    texts = [part for embed in message.embeds for part in embed_parts(embed)]
    require(all(len(text) <= limit for text, limit in texts), "a part of an embed is too long")
    require(sum(len(text) for text, _ in texts) <= 6000, "embeds are at most 6000 characters together")
    require(all(len(embed.get("fields", ())) <= 25 for embed in message.embeds), "an embed has at most 25 fields")

    parts = list(flatten(message.components))
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    require(len(set(ids)) == len(ids), "a custom_id is unique in its message")
    require(all(1 <= len(custom_id) <= 100 for custom_id in ids), "a custom_id is 1 to 100 characters")
    require(all(len(part.get("label", "")) <= 80 for part in parts), "a label is at most 80 characters")
    if message.flags & COMPONENTS_V2:
        require(len(parts) <= 40, "a message has at most 40 components")
    else:
        rows = message.components
        require(len(rows) <= 5 and all(len(row["components"]) <= 5 for row in rows), "at most 5 rows of 5")
