import re

import pytest

from tests.club import said
from tests.game.tables import NOON
from tests.rig.reading import grid_in, haps_in, wrong_in
from tests.store.saving import ANN, BO, OTHER_SERVER, SERVER, beat, run
from triadbot.card_words import describe_comparison
from triadbot.features.coach import careers
from triadbot.game.cards import Deck, completing_card
from triadbot.game.daily import Streak
from triadbot.game.formats.solo import PRACTICE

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
    for words in (
        f"Missed: {', '.join(missed)}",
        f"❌ {wrong} ({describe_comparison(spoiler)}",
        "**Tip:** You called Gyul too soon once",
    ):
        assert words in said(review)
    assert f"{found} (right, 7 s)" in review.response.attachments[0].description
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


async def test_anyone_may_review_a_finished_public_match_and_see_their_head_to_head(club):
    table = await club.match(quick=True)
    assert "no finished grid" in said(await club.cy.slash(club.channel, "review", game=1))
    while not table.is_over:
        await table.play_round(club.bo)
    review = (await club.cy.click(table.last, label="Review")).response
    assert "**Ann** found 0 of" in review.content
    assert "**Bo** found" in review.content
    assert "Tip" not in review.content
    assert said(await club.cy.slash(club.channel, "review", game=1)) == review.content
    elsewhere = club.env.create_guild("Elsewhere")
    stranger = club.join("Di", elsewhere)
    assert "no public match here" in said(await stranger.slash(elsewhere.create_text_channel("x"), "review", game=1))

    assert "Show rules: 0 won · 1 lost · 0 drawn" in said(await club.ann.slash(club.channel, "stats", player=club.bo))
    assert "Show rules: 1 won · 0 lost" in said(await club.bo.slash(club.channel, "stats", player=club.ann))
    assert "No matches yet" in said(await club.cy.slash(club.channel, "stats", player=club.bo))


async def test_a_match_in_a_private_thread_is_not_for_spectators(club):
    await club.host.slash(club.channel, "setup matches", private=True)
    table = await club.match(quick=True)
    await table.play_round(club.bo)
    await club.bo.slash(table.channel, "resign")
    assert "Review" in said(await club.ann.slash(club.channel, "review", game=1))
    assert "no public match here" in said(await club.cy.slash(club.channel, "review", game=1))


@pytest.mark.parametrize("deck", list(Deck))
async def test_a_drill_is_ten_timed_questions(club, deck):
    drill = (await club.ann.slash(club.channel, "drill", deck=deck.value)).response
    assert drill.ephemeral
    await club.ann.click(drill, label="1" if right_choice(drill) != "1" else "2")
    assert "It was **" in drill.content
    for _ in range(9):
        await club.wait(2)
        await club.ann.click(drill, label=right_choice(drill))
        assert "It was **" not in drill.content
    assert "9 of 10 right in 18.0 s" in drill.content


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
    assert "**Practice**: 1 played · 1 solved · best 12.0 s" in one.content
    assert re.search(r"differs?: \d+ s to find · missed 0 of \d", one.content)
    assert one.attachments[0].description.startswith("Chart: Practice")

    await club.solve(club.ann, "daily", seconds=8)
    await club.bo.slash((await club.match()).channel, "resign")
    seen_by_bo = (await club.bo.slash(club.channel, "stats", player=club.ann)).response
    for words in ("**Daily**: 1 solved · best 8.0 s", "1 won · rated 1", "Daily streak: 1 day"):
        assert words in seen_by_bo.content
    assert "Show rules rating" in seen_by_bo.attachments[0].description


async def test_the_chart_and_the_text_give_one_time_for_a_run(club):
    await club.ann.slash(club.channel, "practice")
    haps = haps_in(club.last())
    await club.wait(3.17)
    await club.ann.slash(club.channel, "hap", cards=", ".join(haps))
    await club.ann.slash(club.channel, "gyul")
    stats = (await club.ann.slash(club.channel, "stats")).response
    assert "best 3.1 s" in stats.content
    assert "3.1 s" in stats.attachments[0].description


async def test_stats_say_when_they_count_matches_under_house_rules(club):
    async def play_and_look(**options):
        await club.bo.slash((await club.match(**options)).channel, "resign")
        return said(await club.bo.slash(club.channel, "stats", player=club.ann))

    assert "house rules" not in await play_and_look()
    seen_by_bo = await play_and_look(rules="tv")
    assert "Show rules (house rules included): 0 won · 2 lost" in seen_by_bo
    for page in (seen_by_bo, said(await club.ann.slash(club.channel, "stats"))):
        assert "**Show rules (house rules included)**: 2 played · 2 won" in page


async def test_other_people_see_only_the_part_of_a_career_that_is_in_their_server(db):
    await run(db, ANN, 300)
    await run(db, ANN, 100, guild_id=OTHER_SERVER)
    await run(db, ANN, 200, day=1, guild_id=OTHER_SERVER)
    await beat(db, ANN, BO)
    own, seen = [await db.read(careers.career, ANN, SERVER, 1, everywhere=each) for each in (True, False)]
    assert [(each.format.key, each.played, each.best_millis) for each in own.totals] == [
        ("practice", 2, 100),
        ("daily", 1, 200),
        ("show", 1, None),
    ]
    assert [(each.format.key, each.best_millis) for each in seen.totals] == [("practice", 300), ("show", None)]
    assert (own.streak, seen.streak) == (Streak(1, 1, 1), None)
    assert seen.times == {(PRACTICE, Deck.CLASSIC): [(NOON + 300, 300)]}
    assert len(await db.read(careers.recent_games, ANN, SERVER, 10)) == 2
