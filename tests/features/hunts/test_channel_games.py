from tests.club import said
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in


async def post(club, command):
    return (await club.ann.slash(club.channel, command)).response


async def score(club, person):
    return (await club.games_of(person))[-1]["score"]


async def test_a_hunt_is_scored_and_ranked(club):
    shown = await post(club, "hunt")
    first, *rest = haps_in(shown)
    await club.ann.send(club.channel, f"hap {first}")
    await club.wait(5)
    await club.bo.send(club.channel, f"hap {first}")
    assert "Bo loses nothing" in club.last().content
    await club.wait(1)
    await club.cy.send(club.channel, f"hap {first}")
    await club.cy.send(club.channel, "gyul")
    for number in "-".join(rest).split("-"):
        await club.bo.click(club.last(), label=number)
    await club.ann.slash(club.channel, "gyul")

    assert "The hunt is over" in club.last().content
    assert [await score(club, each) for each in (club.ann, club.bo, club.cy)] == [4, len(rest), -2]
    assert "Ann · **4** from 1 hunt" in said(await club.cy.slash(club.channel, "leaderboard", board="hunt"))


async def test_bare_numbers_count_only_from_someone_who_has_called(club):
    first, second, *_ = haps_in(await post(club, "hunt"))
    await club.bo.send(club.channel, first)
    assert await club.games_of(club.bo) == []
    await club.bo.send(club.channel, f"hap {first}")
    await club.bo.send(club.channel, second)
    assert await score(club, club.bo) == 2


async def test_a_persons_own_game_takes_their_calls_first(club):
    await post(club, "hunt")
    await club.bo.slash(club.channel, "practice")
    await club.bo.send(club.channel, "hap 1 2 3")
    assert [(game["format"], len(game["calls"])) for game in await club.games_of(club.bo)] == [("practice", 1)]


async def test_a_forgotten_press_does_not_spoil_a_later_call(club):
    shown = await post(club, "hunt")
    hap = haps_in(shown)[0].split("-")
    await club.bo.click(shown, label=next(number for number in "1234" if number not in hap))
    await club.wait(20)
    for number in hap:
        await club.bo.click(shown, label=number)
    assert await score(club, club.bo) == 1


async def test_a_quiet_hunt_closes_and_is_unranked_with_one_caller(club):
    shown = await post(club, "hunt")
    assert grid_in(await post(club, "hunt")) == grid_in(shown)
    await club.ann.send(club.channel, f"hap {haps_in(shown)[0]}")
    await club.wait(602)
    assert "The hunt has closed" in club.last().content
    assert "Unranked" in club.last().content
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="hunt"))


async def test_a_puzzle_is_answered_privately_and_revealed_the_next_day_even_after_downtime(club):
    shown = await post(club, "puzzle")
    grids = club.posts()
    assert [(len(each.attachments), is_in_play(each)) for each in grids] == [(1, True)] * 3
    haps = list(map(haps_in, grids))
    form = await club.ann.click(shown, label="Answer")
    receipt = await club.ann.submit_modal(form, {str(n): "\n".join(each) for n, each in enumerate(haps, 1)})
    await club.bo.slash(club.channel, "answer", grid=1, cards=f"{haps[0][0]}, {haps[0][1]}, {wrong_in(shown)}")
    assert receipt.ephemeral
    assert club.last().id == grids[-1].id
    (game,) = await club.games_of(club.bo)
    assert (game["score"], [call["verdict"] for call in game["calls"]]) == (None, [None] * 3)
    assert "no finished game" in said(await club.bo.slash(club.channel, "review"))

    await club.restart(down_for=30 * 3600)
    await club.wait(0.01)
    reveal = club.last()
    assert f"🥇 Ann · **{sum(map(len, haps))}**\n🥈 Bo · **1**" in reveal.content
    (picture,) = reveal.attachments
    assert [line[:17] for line in picture.description.splitlines()] == [f"Answers to grid {n}" for n in (1, 2, 3)]
    assert [each.id for each in club.posts()] == [reveal.id]
    assert "closed" in said(await club.bo.click(await club.copy_of(grids[-1]), label="Answer"))
    assert f"❌ {wrong_in(shown)}" in said(await club.bo.click(reveal, label="Review"))
    assert "Bo · **1** from 1 puzzle" in said(await club.cy.slash(club.channel, "leaderboard", board="puzzle"))


async def test_an_unreadable_entry_is_named_and_the_rest_are_kept_and_prefilled(club):
    shown = await post(club, "puzzle")
    receipt = said(await club.bo.slash(club.channel, "answer", grid=2, cards="159, 1 5 10, 267"))
    assert "Grid 2: 1-5-9, 2-6-7" in receipt
    assert "“1 5 10” was left out. There is no card 10" in receipt
    assert "Grid 2: 1-5-9, 2-6-7" in said(await club.bo.slash(club.channel, "answer", grid=2, cards="oops"))
    form = await club.bo.click(shown, label="Answer")
    assert [box["component"].get("value") for box in form.modal["components"]] == [None, "1-5-9\n2-6-7", None]
    await club.restart()
    assert "Grid 2: nothing yet" in said(await club.bo.submit_modal(form, {"1": "123", "2": "", "3": ""}))


async def test_answering_with_no_puzzle_says_how_to_get_one(club):
    assert "/puzzle" in said(await club.bo.slash(club.channel, "answer", grid=1, cards="159"))
