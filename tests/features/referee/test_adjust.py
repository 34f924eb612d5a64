"""The points and the reason of `/referee adjust` reach the board, the log and the exports."""

import csv
import json

import pytest

from tests.club import Table, mentioned_in, said
from triadbot.features.matches.adjustments import LONGEST_REASON


async def adjust(club, table, player, points, **options):
    return await club.host.slash(table.channel, "referee adjust", player=player, points=points, **options)


async def file_of(club, channel, command):
    result = await club.host.slash(channel, command)
    return (await result.response.attachments[-1].read()).decode("utf-8-sig")


async def appointment(club, **options):
    await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, at="in 10 minutes", **options)
    return Table(club, club.channel.threads[-1], club.ann, club.bo)


async def test_an_adjustment_survives_a_crash_and_reaches_the_result_the_log_and_both_exports(club):
    table = await club.match(ready=False)
    await adjust(club, table, club.ann, 3, reason="=Won the main match")
    assert "Host changed Ann's score by **+3**" in table.last.content
    await table.get_ready()
    await adjust(club, table, club.ann, -1, reason="Late")
    await club.restart()
    for words in ("Ann **2 : 0** Bo", "Ann +3 · =Won the main match", "Ann −1 · Late"):
        assert words in table.shown.content
    await club.bo.slash(table.channel, "resign")
    assert "Unrated: a host adjusted the score" in table.last.content
    assert "referee Host: Ann adjust -1 (Late)" in await file_of(club, table.channel, "referee log")
    rows = csv.DictReader((await file_of(club, club.channel, "referee export")).splitlines())
    assert [(row["score"], row["adjustment"], row["adjustment_reasons"]) for row in rows] == [
        ("2", "2", "'=Won the main match; Late"),
        ("0", "", ""),
    ]
    (game,) = await club.games_of(club.ann)
    assert (game["ranked"], [each["points"] for each in game["adjustments"]]) == (False, [3, -1])
    assert [each["reason"] for each in (await club.export(club.host))["rulings"]] == ["=Won the main match", "Late"]


async def test_reasons_stay_text_and_never_overfill_the_board(club):
    table = await club.match()
    on_turn = table.on_turn
    await adjust(club, table, club.ann, 1, reason=f"<@{club.cy.id}>\n# @everyone")
    assert (mentioned_in(table.shown), club.notified(table.shown)) == ([on_turn.id], [])
    assert "\n# " not in table.shown.content
    for _ in range(9):
        await adjust(club, table, club.ann, 1, reason="*" * LONGEST_REASON)
    assert "\\*" * LONGEST_REASON in table.shown.content
    assert "Earlier adjustments: 9" in table.shown.content


async def test_a_refused_adjustment_names_its_cause_and_changes_nothing(club):
    table = await club.match(club.host, club.bo, format="deathmatch")
    judge = club.join("Judge", manage_threads=True)
    for referee, player, points, cause in (
        (club.host, club.bo, -1, "that you play in"),
        (judge, club.cy, 1, "no match in play"),
        (judge, club.bo, 0, "can't be 0"),
        (judge, club.bo, 5, "would win the match"),
    ):
        assert cause in said(await referee.slash(table.channel, "referee adjust", player=player, points=points))
    await club.bo.slash(table.channel, "resign")
    assert "is over" in said(await judge.slash(club.channel, "referee adjust", player=club.bo, points=1, game=1))
    (game,) = await club.games_of(club.bo)
    assert (game["ranked"], game["adjustments"]) == (True, [])


@pytest.mark.parametrize("who", ["host", "ann", "bo"])
async def test_deleting_the_referee_or_a_player_removes_the_reason_and_keeps_the_points(club, who):
    table = await club.match()
    await adjust(club, table, club.ann, 2, reason="A secret")
    await club.delete_data(getattr(club, who))
    assert "secret" not in await file_of(club, table.channel, "referee log")
    (game,) = await club.games_of(club.bo if who == "ann" else club.ann)
    assert game["score"] + game["opponent_score"] == 2
    assert "secret" not in json.dumps([game, await club.export(club.host)])


async def test_an_advantage_given_before_an_appointments_time_is_in_the_match(club):
    table = await appointment(club, prep=0)
    result = await adjust(club, table, club.bo, 3, reason="Won the vote")
    assert (result.ephemeral, "Bo +3 · Won the vote" in said(result)) == (False, True)
    assert "would win the match" in said(await adjust(club, table, club.bo, 2))
    await club.restart()
    await club.wait(601)
    await club.sweep()
    await table.get_ready()
    for words in ("Ann **0 : 3** Bo", "Bo +3 · Won the vote"):
        assert words in table.shown.content
    assert "referee Host: Bo adjust +3" in await file_of(club, table.channel, "referee log")


async def test_a_referees_deletion_reaches_an_adjustment_that_waits_for_its_match(club):
    table = await appointment(club, format="show")
    await adjust(club, table, club.bo, 3, reason="A secret")
    assert (await club.export(club.host))["plan_adjustments"][0]["reason"] == "A secret"
    await club.delete_data(club.host)
    await club.wait(601)
    await club.sweep()
    (game,) = await club.games_of(club.bo)
    assert (game["score"], game["adjustments"][0]["reason"]) == (3, None)
