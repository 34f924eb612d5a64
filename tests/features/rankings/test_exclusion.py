"""Tests whom a hunt or a puzzle leaves out, and what deleting one's data does not undo."""

from tests.club import said
from tests.features.daily.dailies import DAY
from tests.rig.reading import haps_in, wrong_in
from tests.store.saving import forget


async def exclude(club, person, **options):
    await club.host.slash(club.channel, "setup exclude", player=person, **options)


async def ranking(club, board):
    return said(await club.host.slash(club.channel, "leaderboard", board=board))


async def last_game(club, person):
    return (await club.games_of(person))[-1]


async def test_deleting_keeps_an_exclusion_as_a_bare_id(club):
    await club.solve(club.ann)
    await exclude(club, club.ann)
    await club.delete_data(club.ann)
    assert "Ann" not in club.everything_stored()
    assert club.everything_stored().count(str(club.ann.id)) == 1
    assert str(club.ann.id) in said(await club.host.slash(club.channel, "setup show"))

    await club.solve(club.ann)
    assert "Ann" not in await ranking(club, "practice")
    await exclude(club, club.ann, excluded=False)
    assert "Ann" in await ranking(club, "practice")


async def test_deleting_sheds_no_penalty_in_a_hunt_and_the_id_goes_when_it_ends(club):
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    await club.ann.slash(club.channel, "hap", cards=wrong_in(hunt))
    await club.delete_data(club.ann)
    call = await club.ann.send(club.channel, f"hap {', '.join(haps_in(hunt))}")
    assert (await last_game(club, club.ann))["score"] == len(haps_in(hunt)) - 1
    await club.bo.slash(club.channel, "gyul")
    assert not any(trace in club.everything_stored() for trace in (str(club.ann.id), "Ann", str(call.id)))
    assert not (await last_game(club, club.bo))["ranked"]


async def test_an_excluded_player_does_not_make_a_hunt_ranked(club):
    await exclude(club, club.ann)
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    await club.ann.slash(club.channel, "hap", cards=", ".join(haps_in(hunt)))
    assert "Ann" not in club.last().content
    await club.bo.slash(club.channel, "gyul")
    result = club.last()
    assert "Unranked" in result.content
    assert "Ann" not in result.content + result.attachments[0].description
    await exclude(club, club.ann, excluded=False)
    assert not (await last_game(club, club.bo))["ranked"]
    assert "Bo" not in await ranking(club, "hunt")


async def test_an_excluded_player_takes_nobodys_first_place_and_a_later_exclusion_changes_no_result(club):
    hunt = (await club.ann.slash(club.channel, "hunt")).response
    first, *rest = haps_in(hunt)
    await club.cy.slash(club.channel, "hap", cards=wrong_in(hunt))
    await club.bo.slash(club.channel, "hap", cards=first)
    await exclude(club, club.ann)
    await club.ann.send(club.channel, f"hap {', '.join(rest)} gyul")
    await exclude(club, club.cy)
    await club.delete_data(club.cy)
    export = await club.export(club.bo)
    assert (export["games"][0]["ranked"], export["tallies"][0]["won"]) == (True, 1)
    assert not (await last_game(club, club.ann))["ranked"]


async def test_a_puzzle_ranks_neither_a_deleted_nor_an_excluded_player(club):
    puzzle = (await club.ann.slash(club.channel, "puzzle")).response
    for person, haps in ((club.ann, haps_in(puzzle)), (club.cy, haps_in(puzzle)), (club.bo, haps_in(puzzle)[:1])):
        await person.slash(club.channel, "answer", grid=1, cards=", ".join(haps))
    await club.delete_data(club.ann)
    await exclude(club, club.cy)
    await club.wait(DAY + 1)
    reveal = club.last().content
    assert "🥇 Bo" in reveal
    assert not any(name in reveal for name in ("Someone", "Ann", "Cy"))
    assert (await club.export(club.bo))["tallies"][0]["won"] == 1


async def test_someone_who_deleted_their_data_through_another_process_is_not_in_the_reveal(club):
    puzzle = (await club.ann.slash(club.channel, "puzzle")).response
    await club.ann.slash(club.channel, "answer", grid=1, cards=haps_in(puzzle)[0])
    await forget(club.parts.db, club.ann.id)
    await club.wait(DAY + 1)
    assert "The puzzle's answers" in club.last().content
    assert "Ann" not in club.last().content
