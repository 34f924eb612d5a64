"""`/setup bar` keeps someone out of every game in one server."""

from tests.club import said
from tests.rig.reading import haps_in, is_in_play
from triadbot.features.servers.bars import OPEN_ROUTES

BARRED = "An admin has barred you from this server's games."


async def bar(club, person, **options):
    return said(await club.host.slash(club.channel, "setup bar", player=person, **options))


async def test_a_barred_person_starts_nothing_until_the_bar_is_lifted(club):
    assert "can no longer" in await bar(club, club.bo)
    for command in ("practice", "daily", "hunt", "puzzle", "play", "challenge"):
        refused = await club.bo.slash(club.channel, command)
        assert (said(refused), refused.ephemeral) == (BARRED, True)
    assert (club.posts(), await club.games_of(club.bo)) == ([], [])

    assert is_in_play((await club.bo.user.slash("practice")).response)
    assert "may play in this server again" in await bar(club, club.bo, barred=False)
    assert "was not barred" in await bar(club, club.bo, barred=False)
    assert is_in_play((await club.bo.slash(club.channel, "hunt")).response)


async def test_someone_barred_in_the_middle_of_a_hunt_can_call_in_no_way(club):
    first, second, *_ = haps_in((await club.ann.slash(club.channel, "hunt")).response)
    await club.bo.send(club.channel, f"hap {first}")
    await bar(club, club.bo)
    before = [each.content for each in club.posts()]
    for text in (f"hap {second}", "gyul pls", "hap 1 2"):
        await club.bo.send(club.channel, text)
    assert said(await club.bo.click(club.last(), label="1")) == BARRED
    assert said(await club.bo.slash(club.channel, "hap", cards=second)) == BARRED
    assert [each.content for each in club.posts()] == before
    assert len((await club.games_of(club.bo))[0]["calls"]) == 1


async def test_a_puzzle_takes_no_barred_persons_answer_even_from_a_dm(club):
    await club.ann.slash(club.channel, "puzzle")
    await club.bo.slash(club.channel, "answer", grid=1, cards="123")
    await bar(club, club.bo)
    assert said(await club.bo.click(club.last(), label="Answer")) == BARRED
    assert said(await club.bo.user.slash("answer", grid=1, cards="456")) == BARRED


async def test_nobody_can_seat_a_barred_person(club):
    theirs = (await club.bo.slash(club.channel, "challenge")).response
    anyones = (await club.ann.slash(club.channel, "challenge")).response
    await club.host.slash(club.channel, "tournament create", name="Cup")
    await bar(club, club.bo)
    assert said(await club.bo.click(anyones, label="Accept")) == BARRED
    assert said(await club.bo.click(club.last(), label="Join")) == BARRED
    refused = [
        await club.cy.click(theirs, label="Accept"),
        await club.cy.slash(club.channel, "challenge", opponent=club.bo),
        await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo),
        await club.host.slash(club.channel, "tournament add", player=club.bo),
    ]
    assert {said(each) for each in refused} == {f"<@{club.bo.id}> is barred from this server's games."}
    assert not club.channel.threads


async def test_someone_barred_in_a_match_can_only_resign(club):
    table = await club.match()
    player = table.on_turn
    await bar(club, player)
    assert said(await player.click(table.last, label="Pass")) == BARRED
    await player.slash(table.channel, "resign")
    assert table.is_over


async def test_a_bar_is_shown_and_exported_and_outlasts_a_deletion_and_a_restart(club):
    await bar(club, club.bo)
    await club.delete_data(club.bo)
    await club.restart()
    assert said(await club.bo.slash(club.channel, "practice")) == BARRED
    assert (await club.export(club.bo))["bars"] == [{"guild_id": str(club.guild.id), "user_id": str(club.bo.id)}]
    shown = said(await club.host.slash(club.channel, "setup show"))
    assert (f"Barred from games: <@{club.bo.id}>" in shown, "then Integrations" in shown) == (True, True)


async def test_every_route_that_stays_open_exists(club):
    assert not OPEN_ROUTES - set(club.env.bot.routes)


async def test_a_barred_admin_can_still_drop_the_role_for_open_challenges(club):
    await bar(club, club.host)
    reply = (await club.host.slash(club.channel, "setup matches", role=club.guild.create_role("Players"))).response
    assert said(await club.host.click(reply, label="Notify no role")) != BARRED
    assert "<@&" not in said(await club.host.slash(club.channel, "setup matches"))
