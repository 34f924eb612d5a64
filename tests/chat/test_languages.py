"""Tests which language each person and each channel gets."""

import json
from types import SimpleNamespace

from tests.club import said
from tests.rig.reading import grid_in
from triadbot import language
from triadbot.card_words import card_lines
from triadbot.game.actions import MINUTE
from triadbot.language import speaking, tr
from triadbot.play.settings import Languages
from triadbot.play.tasks import Tasks

HELP, KOREAN_HELP = "## How to play", "## 게임 방법"


def korean(sentence):
    with speaking("ko"):
        return tr(sentence)


async def help_for(club, person):
    return said(await person.slash(club.channel, "help")).splitlines()[0]


async def test_a_persons_language_is_theirs_alone_and_lasts_until_their_data_is_deleted(club):
    assert "**한국어**" in said(await club.ann.slash(club.channel, "settings", language="ko"))
    await club.restart()
    assert (await help_for(club, club.ann), await help_for(club, club.bo)) == (KOREAN_HELP, HELP)
    page = (await club.ann.slash(club.channel, "help")).response
    assert page.attachments[0].description.startswith("예시")

    export = await (await club.ann.slash(club.channel, "mydata export")).response.attachments[0].read()
    assert [row["language"] for row in json.loads(export)["person_languages"]] == ["ko"]
    await club.ann.click((await club.ann.slash(club.channel, "mydata delete")).response, custom_id="forget")
    assert await help_for(club, club.ann) == HELP


async def test_a_game_is_in_the_servers_language_and_keeps_it(club):
    assert "**한국어**" in said(await club.host.slash(club.channel, "setup language", language="ko"))
    await club.ann.slash(club.channel, "practice")
    assert korean("Practice") in club.last().content
    assert await help_for(club, club.ann) == HELP

    await club.host.slash(club.channel, "setup language", language="auto")
    await club.restart()
    assert korean("Practice") in said(await club.ann.slash(club.channel, "grid"))
    assert "Practice" in said(await club.bo.slash(club.channel, "practice"))


async def test_outside_a_server_a_game_is_in_its_starters_language(club):
    await club.ann.slash(club.channel, "settings", language="ko")
    assert "Practice" in said(await club.ann.slash(club.channel, "practice"))
    assert korean("Practice") in said(await club.ann.user.slash("practice"))


async def test_a_korean_reader_gets_the_cards_from_grid_and_the_alt_text_stays_english(club):
    await club.ann.slash(club.channel, "settings", language="ko")
    await club.ann.slash(club.channel, "practice")
    shown = await club.ann.slash(club.channel, "grid")
    with speaking("ko"):
        cards = "\n".join(card_lines(grid_in(shown.response)))
    assert "배경" in cards
    assert (said(shown), shown.followups[0].ephemeral, shown.ephemeral) == (cards, True, False)
    assert cards in said(await club.ann.slash(club.channel, "grid", marks=True))


async def test_auto_follows_discord_and_a_choice_reaches_other_processes(club):
    clock, tasks = SimpleNamespace(now=lambda: 0), Tasks()
    other = Languages(club.parts.db, clock, tasks, {1: "ko", 2: "fr"}.get, shared=True)
    assert [other.of_channel(guild_id) for guild_id in (1, 2, 3)] == ["ko", "en", "en"]
    assert other.of_person(club.ann.id, "ko") == "ko"
    await club.ann.slash(club.channel, "settings", language="en")
    clock.now = lambda: 3 * MINUTE
    other.of_person(club.ann.id, "ko")
    await tasks.finish(30)
    assert other.of_person(club.ann.id, "ko") == "en"


async def test_a_change_of_translation_alone_syncs_the_commands_and_their_names_stay(club, monkeypatch):
    def review():
        return next(each for each in club.env.backend.commands[None].values() if each["name"] == "review")

    assert list(review()["description_localizations"]) == ["ko"]
    monkeypatch.setattr("tests.simulator.TRANSLATED", {})
    monkeypatch.setitem(language._catalogue("ko")._catalog, f"command\x04{review()['description']}", "복기")
    await club.restart()
    assert review()["description_localizations"] == {"ko": "복기"}
    assert not review().get("name_localizations")
