from tests.club import said
from tests.rig.reading import haps_in, wrong_in


async def inspect(club, player):
    return await club.host.slash(club.channel, "setup inspect", player=player)


async def strike(club, game, **options):
    return said(await club.host.slash(club.channel, "setup strike", game=game, **options))


async def test_an_inspection_is_private_and_shows_how_each_run_went(club):
    await club.solve(club.bo, "daily", seconds=40)
    await club.solve(club.ann, "daily", seconds=1.2)
    shown = (await club.ann.slash(club.channel, "practice")).response
    first, *rest = haps_in(shown)
    await club.wait(8)
    for number in f"{wrong_in(shown)}-{first}".split("-"):
        await club.ann.click(shown, label=number)
    await club.wait(4)
    await club.ann.send(club.channel, f"{', '.join(rest)} gyul")

    result = await inspect(club, club.ann)
    assert result.ephemeral
    table = [row.split() for row in said(result).split("```")[1].splitlines()[2:]]
    assert table == [["3", "8.0", "22.0", "-", "1", "kt"], ["2", "1.2", "1.2", "40.0", "0", "/", "!"]]
    assert "1 run took under 5 s" in said(result)
    assert "Nothing stands out" in said(await inspect(club, club.bo))
    assert "no ranked run" in said(await inspect(club, club.cy))


async def test_a_strike_leaves_the_scoreboard_can_be_undone_and_is_recorded(club):
    await club.solve(club.bo, "daily", seconds=40)
    await club.solve(club.ann, "daily", seconds=6)
    assert "Game 2 (Ann · Daily #1 · 6.0 s) is out" in await strike(club, 2)
    assert "struck already" in await strike(club, 2)
    await club.wait(6)
    assert "Ann" not in club.last().content
    assert "best 6.0 s" not in said(await club.bo.slash(club.channel, "stats", player=club.ann))
    assert " x\n" in said(await inspect(club, club.ann))
    assert "is back" in await strike(club, 2, struck=False)
    await club.wait(6)
    assert "🥇 Ann" in club.last().content
    record = said(await inspect(club, club.ann))
    assert all(f"<@{club.host.id}> {act}" in record for act in ("struck game 2", "put game 2 back", "inspected them"))
    export = await club.export(club.ann)
    assert {each["act"] for each in export["checks_received"]} == {"struck", "restored", "inspected"}
    assert {each["way"] for each in export["games"][0]["ways_of_calling"]} == {"command"}


async def test_what_cannot_be_struck_says_why(club):
    await club.match()
    await club.ann.slash(club.channel, "hunt")
    assert "`/referee void`" in await strike(club, 1)
    assert "`/setup exclude`" in await strike(club, 2)
    assert "not a ranked run in this server" in await strike(club, 2**53 - 1)
