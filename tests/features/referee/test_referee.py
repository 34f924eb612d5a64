import pytest

from tests.club import Table, said
from tests.rig.reading import grid_in, haps_in, is_in_play
from triadbot.features.matches import ratings
from triadbot.game.actions import Outcome
from triadbot.game.grid_text import read_grid
from triadbot.game.ratings import Rating, rate


async def board(club):
    return said(await club.cy.slash(club.channel, "leaderboard", board="show"))


async def test_a_referee_opens_a_death_match_between_two_others(club):
    await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, prep=0)
    table = Table(club, club.channel.threads[0], club.ann, club.bo)
    assert "opened by Host" in table.last.content
    assert [each["kind"] for each in (await club.export(club.host))["rulings"]] == ["start"]
    await table.get_ready()
    assert grid_in(table.last).deck == "deathmatch"


async def test_a_referee_never_rules_on_their_own_match(club):
    assert "you play in" in said(await club.host.slash(club.channel, "referee start", first=club.host, second=club.bo))
    assert "two different" in said(await club.host.slash(club.channel, "referee start", first=club.bo, second=club.bo))
    table = await club.match(club.host, club.bo)
    for command in ("pause", "resume", "replay", "void", "log"):
        assert "you play in" in said(await club.host.slash(table.channel, f"referee {command}"))
    assert "you play in" in said(await club.host.slash(table.channel, "referee award", player=club.host))


async def test_the_bot_checks_permissions_itself_when_a_server_opens_the_commands_to_all(club):
    table = await club.match()
    for command in await club.env.bot.tree.fetch_commands():
        club.guild.set_command_permissions(command, {club.cy: True})
    assert "Manage Threads" in said(await club.cy.slash(table.channel, "referee void"))
    assert "Manage Server" in said(await club.cy.slash(club.channel, "setup matches", threads=False))


async def test_a_pause_stops_the_clock_across_a_restart_and_resuming_gives_a_whole_turn(club):
    table = await club.match()
    on_turn = table.on_turn
    await club.wait(5)
    await club.host.slash(table.channel, "referee pause")
    assert "Host paused the match" in table.last.content
    await club.restart()
    await club.wait(600)
    assert "paused" in said(await on_turn.slash(table.channel, "gyul"))
    await club.host.slash(table.channel, "referee resume")
    await club.wait(9.9)
    assert table.on_turn is on_turn
    assert [each["kind"] for each in (await club.export(club.host))["rulings"]] == ["pause", "resume"]


async def test_an_award_is_unrated_and_goes_only_to_a_player(club):
    table = await club.match()
    assert "no match here" in said(await club.host.slash(table.channel, "referee award", player=club.cy))
    await club.host.slash(table.channel, "referee award", player=club.bo)
    assert "Bo wins" in table.last.content
    assert "Unrated: a host awarded it" in table.last.content


async def test_a_void_puts_right_the_ratings_of_later_matches_too(club):
    first = await club.match()
    await club.bo.slash(first.channel, "resign")
    second = await club.match(club.ann, club.cy)
    await club.cy.slash(second.channel, "resign")
    after_one_win = first.last.content.partition("Ann 1500? → ")[2].split()[0]
    assert after_one_win not in await board(club)

    await club.restart(down_for=23 * 3600)
    await club.host.slash(first.channel, "referee void")
    assert f"Ann · {after_one_win} · 1 match" in await board(club)
    assert "Bo" not in await board(club)
    assert (await club.games_of(club.bo))[0]["outcome"] == "void"
    await club.restart(down_for=3601)
    assert "more than a day ago" in said(await club.host.slash(second.channel, "referee void"))


async def test_the_deciding_round_of_a_finished_match_is_replayed(club):
    table = await club.match(format="deathmatch")
    for _ in range(5):
        await table.win_list_round(club.ann)
    await club.host.slash(table.channel, "referee replay")
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="deathmatch"))
    await club.restart()
    await club.wait(6.01)
    assert "Ann **4 : 0** Bo · Round 5" in table.last.content
    await table.win_list_round(club.ann)
    assert "1 match" in said(await club.cy.slash(club.channel, "leaderboard", board="deathmatch"))


async def test_the_log_has_the_finished_rounds_and_not_the_one_in_play(club):
    table = await club.match()
    first = table.last
    await club.wait(2.49)
    await table.play_round(table.on_turn)
    assert is_in_play(table.last)
    result = await club.host.slash(table.channel, "referee log")
    *pictures, file = result.response.attachments
    log = (await file.read()).decode().splitlines()

    assert (result.ephemeral, len(pictures)) == (True, 1)
    assert read_grid("\n".join(line for line in log if line[1:2] == ":")) == grid_in(first)
    assert any("(+2.500 s)" in line and f"hap {haps_in(first)[0]} [right]" in line for line in log)


async def test_with_no_match_there_is_a_clear_reply(club):
    for command in ("pause", "void", "log"):
        assert "no match here" in said(await club.host.slash(club.channel, f"referee {command}"))


async def test_of_several_matches_in_one_channel_the_referee_names_one(club):
    await club.host.slash(club.channel, "setup matches", threads=False)
    await club.match()
    await club.match(club.cy, club.join("Dee"))
    assert "Several games" in said(await club.host.slash(club.channel, "referee void"))
    await club.host.slash(club.channel, "referee void", player=club.cy)
    assert [(await club.games_of(each))[0]["outcome"] for each in (club.ann, club.cy)] == ["playing", "void"]


@pytest.mark.parametrize("crash", [False, True])
async def test_a_long_rerating_is_done_in_short_writes_and_survives_a_crash(club, monkeypatch, crash):
    monkeypatch.setattr(ratings, "RATED_AT_ONCE", 1)
    ann, bo, cy, di = club.ann, club.bo, club.cy, club.join("Di")
    later = [(cy, di), (bo, cy), (di, ann), (cy, bo)]
    tables = []
    for winner, loser in [(ann, bo), *later]:
        tables.append(await club.match(winner, loser))
        await loser.slash(tables[-1].channel, "resign")
    if crash:
        club.parts.agenda.stop()
    await club.host.slash(tables[0].channel, "referee void")
    if crash:
        assert (await club.export(di))["ratings"][0]["mu"] != pytest.approx(ratings_after(later)[di.id].mu)
        await club.restart()
    await club.wait(0.01)
    for person in (ann, bo, cy, di):
        (stored,) = (await club.export(person))["ratings"]
        assert Rating(stored["mu"], stored["sigma"], stored["matches"]) == ratings_after(later)[person.id]


def ratings_after(matches):
    now = {}
    for winner, loser in matches:
        now[winner.id], now[loser.id] = rate(now.get(winner.id, Rating()), now.get(loser.id, Rating()), Outcome.WON)
    return now
