import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.demo.markdown import to_html

NAMES = {1: "Ann", 2: "games", 3: "<b>Champion</b>"}


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**a** *b* __c__ ~~d~~ `**e**`", "<p><strong>a</strong> <em>b</em> <u>c</u> <s>d</s> <code>**e**</code></p>"),
        ("**결!**을", "<p><strong>결!</strong>을</p>"),
        ("a ||b||", '<p>a <span class="spoiler" tabindex="0">b</span></p>'),
        (r"\*\*a\*\* snake_case_name", "<p>**a** snake_case_name</p>"),
        ("- a\nb\n-# c", '<p class="item">a</p>\n<p>b</p>\n<p class="subtext">c</p>'),
        ("### a\n> b", "<h5>a</h5>\n<blockquote>b</blockquote>"),
        ("a\n```\n<i>\n# b\n```\nc", "<p>a</p>\n<pre>&lt;i&gt;&#10;# b</pre>\n<p>c</p>"),
        ("<@1> <#2>", '<p><span class="mention">@Ann</span> <a class="mention" href="#2">#games</a></p>'),
        ("<@&3>", '<p><span class="mention">@&lt;b&gt;Champion&lt;/b&gt;</span></p>'),
        ("<#9>", '<p><span class="mention">#no-access</span></p>'),
        ("<t:60:R>", '<p><time datetime="1970-01-01T00:01:00+00:00" data-style="R"></time></p>'),
        ("(https://discord.com/channels/1/2/3)", '<p>(<a class="mention" href="#2">#games</a>)</p>'),
        ("[a](javascript:b) <img src=x>", "<p>[a](javascript:b) &lt;img src=x&gt;</p>"),
    ],
)
def test_discords_markdown_is_shown_as_discord_shows_it(text, html):
    assert to_html(text, NAMES) == html


PIECES = ["<x>", '"', "<", ">", "**", "`", "```", "||", "\n", "\\", "[", "](", ")", "http://a/", "<@&3>", "# ", " on="]
OURS = (
    r'</?(p|h3|pre|strong|em|code|span|a)( class="\w+"| tabindex="0"'
    r'| href="http://[^"<>]*" target="_blank" rel="noopener noreferrer")*>'
)


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_becomes_markup(text):
    assert not set("<>") & set(re.sub(OURS, "", to_html(text, NAMES)))
