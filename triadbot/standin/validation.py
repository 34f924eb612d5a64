"""Discord's limits on a message, so that one which it would refuse fails here too."""

from triadbot.standin.message import FILE_LIMIT, Message, embed_parts
from triadbot.standin.wire import ApiError, Json, Problem, flatten

COMPONENTS_V2 = 1 << 15


def require(condition: bool, rule: str) -> None:
    if not condition:
        raise ApiError(Problem.INVALID_FORM_BODY, f"Invalid Form Body: {rule}")


def validate(message: Message) -> None:
    if not (message.content or message.embeds or message.attachments or message.components or message.loading):
        raise ApiError(Problem.CANNOT_SEND_AN_EMPTY_MESSAGE)
    if any(file.size > FILE_LIMIT for file in message.attachments):
        raise ApiError(Problem.FILE_TOO_LARGE)
    require(len(message.attachments) <= 10 and len(message.embeds) <= 10, "at most 10 files and 10 embeds")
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
    require(all(len(part.get("options", ())) <= 25 for part in parts), "a menu has at most 25 options")
    if message.flags & COMPONENTS_V2:
        require(not (message.content or message.embeds), "Components V2 takes no content or embeds")
        require(len(parts) <= 40, "a message has at most 40 components")
    else:
        rows = message.components
        require(len(rows) <= 5 and all(len(row["components"]) <= 5 for row in rows), "at most 5 rows of 5")


def validate_form(form: Json) -> None:
    require(1 <= len(form["title"]) <= 45, "a form's title is 1 to 45 characters")
    require(1 <= len(form["custom_id"]) <= 100, "a custom_id is 1 to 100 characters")
    require(1 <= len(form["components"]) <= 5, "a form has 1 to 5 components")
    for part in flatten(form["components"]):
        require(not part.get("disabled"), "nothing in a form is disabled")
        for key, limit in (("label", 45), ("description", 100), ("placeholder", 100), ("value", 4000)):
            require(len(part.get(key) or "") <= limit, f"a {key} in a form is at most {limit} characters")


def validate_choices(choices: list[Json]) -> None:
    require(len(choices) <= 25, "at most 25 choices")
    require(all(1 <= len(choice["name"]) <= 100 for choice in choices), "a choice's name is 1 to 100 characters")
    require(all(len(str(choice["value"])) <= 100 for choice in choices), "a choice's value is at most 100 characters")
