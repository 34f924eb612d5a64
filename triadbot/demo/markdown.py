"""Discord's markdown as HTML, one element to a line. Any markup in the text itself is escaped.

Discord's headings, lists and quotes end with their line, unlike CommonMark's, so markdown-it reads only within lines.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

_FENCE = re.compile(r"```(?:\w*\n)?(.+?)\n?```\n?", re.DOTALL)
_LINES = {
    "# ": "<h3>{}</h3>",
    "## ": "<h4>{}</h4>",
    "### ": "<h5>{}</h5>",
    "-# ": '<p class="subtext">{}</p>',
    "- ": '<p class="item">{}</p>',
    "* ": '<p class="item">{}</p>',
    "> ": "<blockquote>{}</blockquote>",
    "": "<p>{}</p>",
}
_PAIR = re.compile(r"(\*\*|__|\|\|)((?:\\.|[^\\])+?)\1(?!\*)")
_PAIRS = {
    "**": ("<strong>", "</strong>"),
    "__": ("<u>", "</u>"),
    "||": ('<span class="spoiler" tabindex="0">', "</span>"),
}
_REFERENCE = re.compile(
    r"<(?P<sign>@[!&]?|#)(?P<id>\d{1,20})>"
    r"|<t:(?P<seconds>\d{1,11})(?::(?P<style>[tTdDfFsSR]))?>"
    r"|<(?P<command>/[\w -]+):\d+>"
    r"|\[(?P<words>[^\[\]]+)\]\(<?(?P<target>https?://[^\s<>()]+)>?\)"
    r"|<(?P<quiet>https?://[^\s<>]+)>|(?P<url>https?://[^\s<>]*[^\s<>.,:;!?)])"
)
_JUMP = re.compile(r"https://discord\.com/channels/[^/]+/(\d+)(?:/\d+)?")


def to_html(text: str, names: Mapping[int, str]) -> str:
    """Returns the text as HTML. `names` gives, by id, the people, roles and channels that it may mention."""
    elements = []
    for index, part in enumerate(_FENCE.split(text)):
        if index % 2:
            elements.append(f"<pre>{escape(part)}</pre>".replace("\n", "&#10;"))
        else:
            elements += [_line(line, names) for line in part.splitlines()]
    return "\n".join(elements)


def local_link(url: str) -> str:
    """Turns a link to a Discord channel into a link to that channel in the page. Other links are unchanged."""
    jump = _JUMP.fullmatch(url)
    return f"#{jump[1]}" if jump else url


def _line(line: str, names: Mapping[int, str]) -> str:
    start = next(start for start in _LINES if line.startswith(start))
    return _LINES[start].format(_INLINE.renderInline(line.removeprefix(start), {"names": names}))


def _add_html(state: StateInline, html: str) -> None:
    state.push("html_inline", "", 0).content = html


def _pair(state: StateInline, silent: bool) -> bool:
    """Parses an underline, a spoiler or bold text, as a rule for markdown-it.

    CommonMark's own bold can't end between punctuation and a letter, which Korean needs.
    """
    if not (found := _PAIR.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        opening, closing = _PAIRS[found[1]]
        _add_html(state, f"{opening}{state.md.renderInline(found[2], state.env)}{closing}")
    state.pos = found.end()
    return True


def _reference(state: StateInline, silent: bool) -> bool:
    if not (found := _REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        _add_html(state, _reference_html(found, state.env["names"]))
    state.pos = found.end()
    return True


def _reference_html(found: re.Match[str], names: Mapping[int, str]) -> str:
    if found["seconds"]:
        moment = datetime.fromtimestamp(int(found["seconds"]), UTC)
        return f'<time datetime="{moment.isoformat()}" data-style="{found["style"] or "f"}"></time>'
    if found["command"]:
        return f'<span class="mention">{escape(found["command"])}</span>'
    if found["sign"] == "#":
        return _channel_link(int(found["id"]), names)
    if found["sign"]:
        return f'<span class="mention">@{escape(names.get(int(found["id"]), "unknown"))}</span>'
    url = found["target"] or found["quiet"] or found["url"]
    if jump := _JUMP.fullmatch(url):
        return _channel_link(int(jump[1]), names, found["words"])
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{escape(found["words"] or url)}</a>'


def _channel_link(channel_id: int, names: Mapping[int, str], words: str | None = None) -> str:
    if channel_id not in names:
        return f'<span class="mention">{escape(words or "#no-access")}</span>'
    return f'<a class="mention" href="#{channel_id}">{escape(words or f"#{names[channel_id]}")}</a>'


# The rule for plain text is off, as it would run past the start of a spoiler or a web address.
_INLINE = MarkdownIt("zero").enable(["escape", "backticks", "emphasis", "strikethrough"]).disable("text")
_INLINE.inline.ruler.before("emphasis", "pair", _pair)
_INLINE.inline.ruler.before("emphasis", "reference", _reference)
