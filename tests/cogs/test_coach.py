import re

import pytest

from tests.club import Table, grid_in, haps_in, labels_in, mentioned_in, said, wrong_in
from triadbot.game.cards import Deck, completing_card
from triadbot.ui.pages.help import TOPICS

CARDS = {str(card): card for deck in Deck for card in deck.cards}


def right_choice(message):
    first, second, choices = re.search(r"with (.+) and (.+)\? (.*)", message.attachments[0].description).groups()
    wanted = str(completing_card(CARDS[first], CARDS[second]))
    return next(number for number, card in (each.split(": ") for each in choices.split("; ")) if card == wanted)


async def test_a_review_shows_finds_misses_and_spoilers_with_one_tip(club):
    shown = (await club.ann.slash(club.channel, "practice")).response
    (found, *missed), wrong = haps_in(shown), wrong_in(shown)
    await club.wait(7)
    await club.ann.send(club.channel, f"{found}, {wrong}, gyul")
    result = club.last()
    review = await club.ann.slash(club.channel, "review")

    assert review.ephemeral
    spoiler = grid_in(shown).spoilers(tuple(map(int, wrong.split("-"))))[0]
    for words in (f"Missed: {', '.join(missed)}", f"❌ {wrong} ({spoiler}", "**Tip:** You called Gyul too soon once"):
        assert words in said(review)
    assert f"{found} (right, You · 7 s)" in review.response.attachments[0].description
    assert said(await club.ann.click(result, label="Review")) == said(review)
    assert "did not play" in said(await club.bo.click(result, label="Review"))


async def test_a_run_dropped_for_a_new_one_is_not_the_game_to_review(club):
    await club.solve(club.ann)
    for _ in range(2):
        await club.ann.slash(club.channel, "practice")
    assert "No mistakes" in said(await club.ann.slash(club.channel, "review"))


async def test_a_match_is_reviewed_round_by_round(club):
    table = await club.match(quick=True)
    while not table.is_over:
        await table.play_round(club.bo)
    review = (await club.ann.click(table.last, label="Review")).response
    assert "Round 1 of 3" in review.content
    assert "(right, Bo · " in review.attachments[0].description
    await club.ann.click(review, label="Next")
    assert "Round 2 of 3" in review.content


@pytest.mark.parametrize("deck", list(Deck))
async def test_a_drill_is_ten_timed_questions(club, deck):
    drill = (await club.ann.slash(club.channel, "drill", deck=deck.value)).response
    assert drill.ephemeral
    await club.ann.click(drill, label="1" if right_choice(drill) != "1" else "2")
    assert "It was **" in drill.content
    for _ in range(9):
        await club.wait(2)
        await club.ann.click(drill, label=right_choice(drill))
    assert "9 of 10 right in 18.000 s" in drill.content


async def test_a_drill_leans_toward_the_kind_that_is_missed(club):
    for _ in range(4):
        await club.ann.slash(club.channel, "practice")
        await club.ann.send(club.channel, "gyul")
    assert "your weak kind" in said(await club.ann.slash(club.channel, "drill"))
    assert "your weak kind" not in said(await club.ann.slash(club.channel, "drill", deck="finale"))


async def test_stats_read_well_with_no_games_and_with_some(club):
    assert "No finished games yet" in said(await club.ann.slash(club.channel, "stats"))
    await club.solve(club.ann, seconds=12)
    one = (await club.ann.slash(club.channel, "stats")).response
    assert "**Practice**: 1 played · 1 solved · best 12.000 s" in one.content
    assert re.search(r"differs?: \d+ s to find · missed 0 of \d", one.content)
    assert one.attachments[0].description.startswith("Chart: Practice")

    await club.solve(club.ann, "daily", seconds=8)
    await club.bo.slash((await club.match()).channel, "resign")
    seen_by_bo = (await club.bo.slash(club.channel, "stats", player=club.ann)).response
    for words in ("**Daily**: 1 played · 1 solved · best 8.000 s", "1 won · rated 1", "Daily streak: 1 day"):
        assert words in seen_by_bo.content
    assert "Show rules rating" in seen_by_bo.attachments[0].description


@pytest.mark.parametrize("topic", TOPICS)
async def test_help_has_every_topic_with_a_picture(club, topic):
    page = (await club.ann.slash(club.channel, "help", topic=topic)).response
    assert page.content.startswith("## ")
    assert len(page.content) < 2000
    assert {"First lesson", "Privacy"} <= {label for row in labels_in(page) for label in row}
    assert [each.description[0].isalpha() for each in page.attachments] == [True] * (
        topic not in ("hosting", "privacy")
    )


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
            await club.wait(1)
    assert "**Tip:**" in said(await club.ann.click(table.last, label="Review"))
