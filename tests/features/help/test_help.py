from dataclasses import replace

import pytest
from discord.app_commands import Command

from tests.club import Table, labels_in, mentioned_in, said
from triadbot import __version__
from triadbot.features.help import topics
from triadbot.features.help.topics import ALL_TOPICS, TOPICS, page_text
from triadbot.game.formats.hunt import HUNT

RULE = "all the same or all different"


def test_help_takes_its_figures_from_the_rules(monkeypatch):
    assert "Gyul: **+3**" in page_text("hunt")
    monkeypatch.setattr(topics, "HUNT", replace(HUNT, usual=replace(HUNT.usual, gyul=2)))
    assert "Gyul: **+2**" in page_text("hunt")


async def test_every_topic_has_a_page_that_fits_and_the_games_topics_have_a_picture(club):
    for topic in TOPICS:
        page = (await club.ann.slash(club.channel, "help", topic=topic)).response
        assert page.content.startswith("## ")
        assert len(page.content) < 2000
        assert {"First lesson", "All topics"} <= {*labels_in(page)[0]}
        assert [each.description[0].isalpha() for each in page.attachments] == [True] * (
            topic not in ("stats", "setup", "hosting", "privacy")
        )


async def test_every_topic_is_two_presses_from_the_basics(club):
    page = (await club.host.slash(club.channel, "help")).response
    assert page.content.endswith(f"-# Triad Hunt {__version__}")
    assert labels_in(page)[1] == ["For admins", "For hosts", "Privacy"]
    for topic, label in TOPICS.items():
        await club.host.click(page, label="All topics")
        await club.host.click(page, label=label)
        assert page.content.startswith(page_text(topic))


async def test_the_topics_for_hosts_and_admins_are_offered_only_to_them(club):
    for person, offered in (
        (club.ann, []),
        (club.join("Referee", manage_threads=True), ["For hosts"]),
        (club.join("Admin", manage_guild=True), ["For admins"]),
    ):
        page = (await person.slash(club.channel, "help")).response
        assert labels_in(page) == [["First lesson", "Practice", "All topics"], [*offered, "Privacy"]]
        await person.click(page, label="All topics")
        assert labels_in(page)[-1] == [*offered, "Privacy"]


async def test_help_names_every_command(club):
    help_lines = [line for topic in (*TOPICS, ALL_TOPICS, "hello") for line in page_text(topic).splitlines()]

    def is_named(command):
        in_full = f"`/{command.qualified_name}`"
        group, alone = f"`/{command.qualified_name.split()[0]} ", f"`{command.name}`"
        return any(in_full in line or (group in line and alone in line) for line in help_lines)

    commands = [each for each in club.env.bot.tree.walk_commands() if isinstance(each, Command)]
    assert len(commands) > 40
    assert [each.qualified_name for each in commands if not is_named(each)] == []


async def test_a_newcomer_goes_from_the_lesson_to_a_reviewed_match_by_buttons_alone(club):
    lesson = (
        await club.ann.click((await club.ann.slash(club.channel, "help")).response, label="First lesson")
    ).response
    for label, words in (
        ("Next", "near miss"),
        ("Background", "That one is fine"),
        ("Colour", "One split spoils it"),
        ("5", "already"),
        ("8", "1-5-8 is not a Hap"),
        ("9", "**1-5-9** is a Hap"),
        ("Gyul", "the whole game"),
    ):
        await club.ann.click(lesson, label=label)
        assert words in lesson.content
    await club.ann.click(lesson, label="Play the AI")
    table = Table(club, club.channel.threads[0], club.ann)
    await table.get_ready()
    while not table.is_over:
        if mentioned_in(table.last):
            await table.press(club.ann, table.left[0] if table.left else "gyul")
        else:
            await club.wait(3)
    assert "**Tip:**" in said(await club.ann.click(table.last, label="Review"))


@pytest.mark.parametrize("kind", ["show", "finale", "deathmatch"])
async def test_a_matchs_first_post_says_what_a_hap_is(club, kind):
    table = await club.match(format=kind, ready=False)
    assert table.last.content.count(RULE) == 1


async def test_a_puzzles_post_says_what_a_hap_is(club):
    await club.ann.slash(club.channel, "puzzle")
    assert sum(RULE in each.content for each in club.channel.history()) == 1
