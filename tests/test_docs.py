"""The manual's reference is current, its links lead somewhere, and its commands work."""

import asyncio
import io
import re
import shlex
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from discord.http import Route
from markdown_it import MarkdownIt

from scripts import reference
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn
from triadbot.cli.main import parsers, run_command
from triadbot.settings import WANTED, variable_name
from triadbot.store.database import Database

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]

# A piece of code inside a sentence is taken for a command if it starts like this.
PROGRAM = re.compile(
    r"(triadbot|python3?|pipx?|uvx?|docker|apt|git|sudo|systemctl)( |$)|(scripts|\.ci|\.venv)/[\w/-]+( |$)"
)
RUN_AS_A_PROCESS = {"triadbot", "python bot.py", "triadbot demo"}
# Every command in the manual is either run below, or matches one of these.
NOT_RUN = {
    r"scripts/(test|soak|check)\b.*|\.ci/run": "It runs the tests or the checks, and so would run itself.",
    r"scripts/(run|setup)\b.*": "It installs packages into the checkout.",
    r"(pipx install|uvx --from) .*": "It needs a package registry. tests/test_wheel.py installs the wheel.",
    r"(pin=|\$pin ).*": "It needs a package registry, and rewrites the requirements.",
    r"apt install .*": "It needs root and a package registry.",
    r"docker .*": "It needs Docker. tests/test_compose.py runs the start-up script.",
    r"triadbot copy-to postgresql://.*": "It names the reader's own server.",
    r"pg_(dump|restore) .*": "tests/store/test_backups.py runs these lines, where there is a PostgreSQL.",
    r"\.venv/bin/pre-commit install": "It changes the checkout's git hooks.",
    r"(\.venv/bin/)?python -m benchmarks\b.*": "It takes minutes, and needs an idle machine.",
    r"\.venv/bin/python -m (scripts\.(catalogue|reference|screenshots)|tests\.store\.make_version)\b.*": (
        "It rewrites files of the checkout."
    ),
    r"\.venv/bin/python -m scripts\.card_sheets .*": "It is slow. tests/art/test_grid_pictures.py writes the sheets.",
}


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    found = tokens(page)
    titles = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    names = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    return {f"{name}-{names[:at].count(name)}" if name in names[:at] else name for at, name in enumerate(names)}


def broken_links(page):
    for token in tokens(page):
        in_html = re.findall(r'(?:src|href)="(.*?)"', token.content) if token.type.startswith("html") else []
        for link in filter(None, [token.attrGet("href"), token.attrGet("src"), *in_html]):
            url = urlsplit(link)
            target = page.parent / unquote(url.path) if url.path else page
            if not url.scheme and (
                not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target))
            ):
                yield link


def code(page):
    """Each piece of code in a sentence, and each line of a block of code, with the block's language."""
    for token in tokens(page):
        if token.type == "code_inline":
            yield "", token.content
        elif token.type == "fence":
            yield from ((token.info, line) for line in token.content.splitlines() if line)


def shell_commands():
    found = set()
    for language, text in (each for page in PAGES for each in code(page)):
        if language == "sh" or (language == "console" and text.startswith("$ ")) or PROGRAM.match(text):
            found.add(re.sub(r"^\$ |(^|\s+)#.*", "", text))
    return found - {""}


def is_run(command):
    return not any(re.fullmatch(pattern, command) for pattern in NOT_RUN)


@pytest.fixture
async def slash_commands():
    return await reference.slash_commands()


def test_the_reference_is_current(slash_commands):
    is_current = reference.PAGE.read_text("utf-8") == reference.page(slash_commands)
    assert is_current, "Run `.venv/bin/python -m scripts.reference`."


def test_every_link_leads_somewhere():
    assert [f"{page.name}: {link}" for page in PAGES for link in broken_links(page)] == []


def test_a_missing_page_anchor_and_picture_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# The `/hap` call\n\n[a](#the-hap-call) [b](#hap) [c](gone.md)\n\n<img src="gone.png">\n')
    assert list(broken_links(page)) == ["#hap", "gone.md", "gone.png"]


def test_every_slash_command_and_option_that_the_manual_shows_exists(slash_commands):
    options = {each.qualified_name: {option.display_name for option in each.parameters} for each in slash_commands}
    groups = {name.rpartition(" ")[0] for name in options} | {"healthz", "metrics"}
    wrong = []
    for page in PAGES:
        for _, text in code(page):
            if re.match(r"/[a-z]+( |$)", text) and text[1:] not in groups:
                name = next((name for name in options if f"{text} ".startswith(f"/{name} ")), None)
                if not name or set(re.findall(r" ([a-z_]+):(?! |//)", text)) - options[name]:
                    wrong.append(f"{page.name}: {text}")
    assert wrong == []


def test_every_setting_that_the_manual_names_exists():
    named = {name for page in PAGES for name in re.findall(r"TRIADBOT_[A-Z_]+", page.read_text("utf-8"))}
    assert named <= set(map(variable_name, WANTED))


def test_a_command_that_is_not_run_names_only_files_and_modules_that_exist():
    text = "\n".join(command for command in shell_commands() if not is_run(command))
    assert [path for path in re.findall(r"\b(?:scripts|tests)/[\w/.]+", text) if not (ROOT / path).exists()] == []
    assert [module for module in re.findall(r"python -m (\S+)", text) if not find_spec(module)] == []


@pytest.mark.parametrize("command", sorted(set(filter(is_run, shell_commands())) - RUN_AS_A_PROCESS))
async def test_a_command_of_the_manual_works(command, home, monkeypatch, capsys):
    program, *words = shlex.split(command.partition(" > ")[0])
    assert program == "triadbot", "Run this command here, or give NOT_RUN the reason why it can't be."
    # A sentence may name a subcommand and leave out its file.
    if len(words) == 1 and words[0] in parsers()[1] and re.search(r" [A-Z]+$", parsers()[1][words[0]].format_usage()):
        words.append("--help")
    database = Database("data/triadbot.db")
    await database.open()
    await database.close()
    assert run_command(["backup", "FILE"], None) == 0
    capsys.readouterr()
    assert run_command(["deal"], None) == 0
    grid = capsys.readouterr().out
    (home / "grid.txt").write_text(grid)

    async with StandIn(rate_limits=False) as discord:
        monkeypatch.setattr(Route, "BASE", discord.api_url)
        monkeypatch.setenv("TRIADBOT_API_URL", discord.api_url)
        monkeypatch.setenv("DISCORD_TOKEN", discord.token)
        typed = f"{discord.token}\ny\n" if "init" in words else grid
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        assert await asyncio.to_thread(status_of, words) == 0


def status_of(words):
    try:
        return run_command(words, None)
    except SystemExit as ended:
        return ended.code


async def test_the_bare_command_starts_the_bot():
    async with StandIn() as discord, BotProcess(discord):
        assert discord.application.commands


async def test_the_demo_command_starts_and_stops():
    no_browser = {"BROWSER": "true"}
    async with StandIn() as discord, BotProcess(discord, arguments=["demo"], env=no_browser, autostart=False) as demo:
        await demo.spawn()
        while "http://127.0.0.1" not in demo.log:
            assert demo.running
            await asyncio.sleep(0.05)
        assert await demo.interrupt() == 0
