import re

import discord
import pytest

from tests.club import Table, buttons_in, labels_in, mentioned_in, open_club, said
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.art.grids import grid_picture
from triadbot.game.cards import MARKED


async def challenge(club, **options):
    return (await club.ann.slash(club.channel, "challenge", opponent=club.bo, **options)).response


async def play_out(table, winner, how=None):
    while not table.is_over:
        await table.play_round(winner, how)


async def test_a_challenge_notifies_only_the_opponent_and_only_they_can_answer(club):
    posted = await challenge(club)
    assert club.notified(posted.message) == [club.bo.id]
    for person in (club.ann, club.cy):
        for label in ("Accept", "Decline"):
            assert "Only the person challenged" in said(await person.click(posted, label=label))
    assert "Only the challenger" in said(await club.bo.click(posted, label="Withdraw"))
    await club.bo.click(posted, label="Decline")
    assert "Declined" in club.last().content
    assert labels_in(club.last()) == []


async def test_the_challenger_can_withdraw(club):
    await club.ann.click(await challenge(club), label="Withdraw")
    assert "Withdrawn" in club.last().content


async def test_a_challenge_lapses_after_five_minutes(club):
    await challenge(club)
    await club.wait(301)
    assert "has lapsed" in club.last().content
    assert labels_in(club.last()) == []


@pytest.mark.parametrize(("down_for", "threads"), [(290, 1), (301, 0)])
async def test_a_challenge_keeps_its_five_minutes_across_a_restart(club, down_for, threads):
    posted = await challenge(club)
    await club.restart(down_for)
    await club.wait(0.01)
    if threads:
        await club.bo.click(posted, label="Accept")
    assert len(club.channel.threads) == threads
    assert ("has lapsed" in club.last().content) == (not threads)


async def test_yourself_a_bot_and_someone_who_cannot_see_the_channel_are_refused(club):
    robot = club.guild.add_member(club.env.create_user("Robot", bot=True))
    club.overwrite(club.channel, club.cy, deny=discord.Permissions(view_channel=True).value)
    for opponent, words in ((club.ann, "yourself"), (robot, "is a bot"), (club.cy, "can't see this channel")):
        refusal = await club.ann.slash(club.channel, "challenge", opponent=opponent)
        assert refusal.ephemeral
        assert words in said(refusal)


async def test_a_match_gets_a_public_thread_that_notifies_both_and_waits_for_them(club):
    table = await club.match(ready=False)
    thread = club.env.bot.get_channel(table.channel.id)
    assert (thread.name, thread.is_private(), thread.auto_archive_duration) == ("Show rules: Ann vs Bo", False, 1440)
    assert club.notified(table.last) == sorted([club.ann.id, club.bo.id])
    await club.ann.send(table.channel, "Ready!")
    await club.wait(120)
    assert "Waiting for **Bo**" in table.last.content
    assert "no match here" in said(await club.cy.click(table.last, label="Ready"))
    await club.bo.slash(table.channel, "ready")
    assert is_in_play(table.last)


async def test_a_match_lapses_if_someone_never_gets_ready(club):
    table = await club.match(ready=False)
    await club.ann.send(table.channel, "ready")
    await club.wait(302)
    assert "not everyone got ready" in table.last.content


async def test_a_server_can_choose_private_threads_a_forum_or_none(club):
    await club.host.slash(club.channel, "setup matches", private=True)
    private = (await club.match(ready=False)).channel
    assert club.env.bot.get_channel(private.id).is_private()
    assert {club.ann.id, club.bo.id} <= set(club.env.backend.get_channel(private.id).thread_members)
    assert "can't see this channel" in said(await club.ann.slash(private, "challenge", opponent=club.cy))
    assert "challenges you" in said(await club.ann.slash(private, "challenge", opponent=club.bo))

    forum = club.guild.create_forum_channel("matches")
    await club.host.slash(club.channel, "setup matches", forum=forum)
    assert (await club.match()).channel.id == forum.threads[0].id

    await club.host.slash(club.channel, "setup matches", threads=False)
    assert (await club.match()).channel is club.channel


async def test_a_match_is_played_in_place_where_the_bot_may_not_make_threads(club):
    club.deny_bot(club.channel, create_public_threads=True)
    assert (await club.match()).channel is club.channel
    assert "Create Public Threads" in said(await club.host.slash(club.channel, "setup show"))
    second = await challenge(club)
    assert "already in a match here" in said(await club.bo.click(second, label="Accept"))
    await club.ann.slash(club.channel, "resign")
    await club.bo.click(second, label="Accept")
    assert labels_in(club.last()) == [["Ready"]]


async def test_slowmode_gets_a_warning(club):
    club.env.backend.edit_channel(club.channel.id, {"rate_limit_per_user": 15})
    await club.host.slash(club.channel, "setup matches", threads=False)
    assert "Slowmode here (15 s)" in (await club.match(ready=False)).last.content


@pytest.mark.parametrize("how", ["type", "press", "command"])
@pytest.mark.parametrize("format_", ["show", "finale"])
async def test_a_whole_match_is_played_scored_and_rated(club, format_, how):
    table = await club.match(format=format_, quick=True)
    assert grid_in(table.last).deck == ("classic" if format_ == "show" else "finale")
    await play_out(table, club.bo, getattr(table, how))

    (game,) = await club.games_of(club.bo)
    haps = sum(call["call"] == "hap" for call in game["calls"])
    assert (game["outcome"], game["rounds"], game["score"], game["opponent_score"]) == ("won", 3, haps + 9, 0)
    assert "Bo wins" in table.last.content
    assert re.search(r"R1 `0:\d+` · R2 `0:\d+` · R3 `0:\d+`", table.last.content)
    assert re.search(r"Ann 1500\? → \*\*1\d+\?\*\* \(−\d+\) · Bo 1500\? → \*\*1\d+\?\*\* \(\+\d+\)", table.last.content)
    board = said(await club.cy.slash(club.channel, "leaderboard", board=format_))
    assert board.index("Bo") < board.index("Ann")


@pytest.mark.parametrize(("format_", "rounds"), [("show", 5), ("finale", 10)])
async def test_without_the_message_content_intent_buttons_and_mentions_play_a_match(home, monkeypatch, format_, rounds):
    monkeypatch.setenv("TRIADBOT_MESSAGE_CONTENT", "false")
    async with open_club() as club:
        assert not club.env.bot.intents.message_content
        table = await club.match(format=format_)
        first = table.on_turn
        await first.send(table.channel, "pass")
        assert table.on_turn is first
        await first.send(table.channel, f"<@{club.env.bot.user.id}> pass")
        assert table.on_turn is not first
        await play_out(table, club.ann, table.press)
        (game,) = await club.games_of(club.ann)
        assert (game["outcome"], game["rounds"]) == ("won", rounds)


async def test_each_move_is_one_message_that_tells_all_and_notifies_nobody(club):
    table = await club.match()
    caller, hap, before = table.on_turn, table.left[0], len(club.env.http_requests)
    await club.wait(4)
    await caller.send(table.channel, f"hap {hap}")

    assert [each.method for each in club.env.http_requests[before:]] == ["POST", "DELETE"]
    message, ends = table.last, int(club.env.now().timestamp()) + 10
    score = "Ann **1 : 0** Bo" if caller is club.ann else "Ann **0 : 1** Bo"
    for words in (f"**{hap}** is a Hap", score, "Round 1 of 5", f"Found: {hap}", f"<t:{ends}:R>"):
        assert words in message.content
    assert (mentioned_in(message), club.notified(message)) == ([caller.id], [])
    assert labels_in(message)[3][:2] == ["Gyul", "Pass"]


async def test_a_shared_keypad_shows_how_many_keys_are_down_and_forgets_them_with_the_turn(club):
    table = await club.match()
    first, shown = table.on_turn, table.last
    for number in "12":
        await first.click(shown, label=number)
        assert f"{number} of 3 keys" in table.last.content
    assert (table.last.id, {key.style for row in buttons_in(table.last)[:3] for key in row}) == (
        shown.id,
        {discord.ButtonStyle.secondary},
    )
    assert "not your turn" in said(await table.waiting.click(shown, label="3"))
    await first.send(table.channel, "pass")
    await table.on_turn.send(table.channel, "pass")
    await first.click(table.last, label="3")
    assert [call["call"] for call in (await club.games_of(first))[0]["calls"]] == ["pass"]


async def test_an_earlier_rounds_keypad_never_counts(club):
    table = await club.match()
    first = table.last
    await table.play_round(club.ann)
    board, old = table.last, await club.copy_of(first)
    presses = [await table.on_turn.click(old, label=label) for label in ("1", "Gyul", "Pass")]
    assert ("earlier round" in said(presses[0]), [each.deferred for each in presses[1:]]) == (True, [True, True])
    assert (table.shown.id, table.shown.content) == (board.id, board.content)


async def test_a_call_out_of_turn_or_by_a_spectator_changes_nothing(club):
    table = await club.match()
    waiting, wrong = table.waiting, wrong_in(table.last)
    for _ in range(3):
        await waiting.send(table.channel, f"hap {wrong}")
    await club.cy.send(table.channel, "gyul")
    assert ["not your turn" in post.content for post in club.posts(table.channel)[-2:]] == [False, True]
    assert mentioned_in(table.last) == []
    assert (await club.games_of(waiting))[0]["calls"] == []


async def test_calls_in_one_message_stop_when_the_turn_passes(club):
    table = await club.match()
    caller = table.on_turn
    await caller.send(table.channel, f"hap {wrong_in(table.last)}, {table.left[0]}")
    assert [call["verdict"] for call in (await club.games_of(caller))[0]["calls"]] == ["wrong"]


async def test_a_time_out_is_declared_one_second_late_and_a_call_in_that_second_is_late(club):
    table = await club.match()
    first = table.on_turn
    await club.wait(10.5)
    await first.send(table.channel, f"hap {table.left[0]}")
    assert "after the time ran out" in table.last.content
    await club.wait(0.6)
    assert f"{first.name} ran out of time" in table.last.content
    assert table.on_turn is not first


async def test_an_old_timer_never_touches_a_later_turn(club):
    table = await club.match()
    first = table.on_turn
    await club.wait(5)
    await first.send(table.channel, "pass")
    await club.wait(10.9)
    assert table.on_turn is not first


async def test_five_passes_end_a_round_and_show_what_was_missed(club):
    table = await club.match()
    haps = haps_in(table.last)
    for _ in range(5):
        await table.on_turn.send(table.channel, "pass")
    assert f"Missed: {', '.join(haps)}" in table.last.content
    assert table.last.attachments[0].description.startswith("Answers to round 1")
    assert mentioned_in(table.last) == []


@pytest.mark.parametrize(
    ("format_", "extra"), [("show", "won"), ("show", "draw"), ("finale", "won"), ("finale", "draw")]
)
async def test_a_tie_brings_one_more_round_and_then_a_draw(club, format_, extra):
    table = await club.match(format=format_, quick=True)
    for _ in range(3):
        await table.play_round(winner=None)
    assert "Tie-break round" in table.last.content
    await table.play_round(club.ann if extra == "won" else None)
    (game,) = await club.games_of(club.ann)
    assert (game["outcome"], game["rounds"]) == (extra, 4)


async def test_resigning_loses_and_a_rematch_is_a_new_challenge_on_the_same_terms(club):
    table = await club.match(format="finale", quick=True)
    await club.ann.slash(table.channel, "resign")
    result = table.last
    assert "Bo wins" in result.content
    assert "Only that match's players" in said(await club.cy.click(result, label="Rematch"))
    again = (await club.ann.click(result, label="Rematch")).response
    assert "**Finale** (3 rounds, 10 s a turn)" in again.content
    await club.bo.click(again, label="Accept")
    await table.get_ready()
    assert "Round 1 of 3" in table.last.content


async def test_two_idle_rounds_abandon_a_match_unrated(club):
    table = await club.match()
    await club.wait(2 * 5 * 11 + 7)
    assert "Unrated: it was abandoned" in table.last.content
    assert (await club.games_of(club.ann))[0]["outcome"] == "abandoned"


async def test_another_clock_is_used_and_makes_the_match_unrated(club):
    table = await club.match(seconds=30)
    first = table.on_turn
    await club.wait(29)
    assert table.on_turn is first
    await club.ann.slash(table.channel, "resign")
    assert "not played on the standard clock" in table.last.content


async def test_after_a_restart_the_player_on_turn_gets_a_whole_new_turn(club):
    table = await club.match()
    caller, hap = table.on_turn, table.left[0]
    await caller.send(table.channel, hap)
    await club.wait(5)
    await club.restart(down_for=600)
    assert f"Found: {hap}" in table.last.content
    await club.wait(9.9)
    assert table.on_turn is caller
    await table.press(caller, "pass")
    assert table.on_turn is not caller


async def test_a_shared_grid_is_marked_when_either_player_needs_it(club):
    await club.bo.slash(club.channel, "settings", colourblind=True)
    table = await club.match()
    marked = grid_picture(grid_in(table.last), look=MARKED).png
    assert await table.last.attachments[0].read() == marked
    copy = await club.cy.click(table.last, label="Colour-blind")
    assert copy.ephemeral
    assert await copy.response.attachments[0].read() == marked


@pytest.mark.parametrize(("level", "format_"), [("easy", "show"), ("normal", "finale"), ("hard", "show")])
async def test_a_match_against_each_level_of_the_ai_is_played_to_the_end(club, level, format_):
    await club.ann.slash(club.channel, "play", level=level, format=format_, quick=True)
    table = Table(club, club.channel.threads[0], club.ann)
    await table.get_ready()
    thinking = []
    while not table.is_over:
        board = table.last
        if mentioned_in(board):
            await table.type(club.ann, f"hap {table.left[0]}" if table.left else "gyul")
            continue
        await club.wait(1)
        if "is looking" in board.content and (after := table.last).content != board.content:
            thinking.append((after.edited_at or after.created_at) - (board.edited_at or board.created_at))

    assert min(each.total_seconds() for each in thinking) >= 2
    assert "against the AI are for practice" in table.last.content
    await club.ann.click(table.last, label="Rematch")
    assert f"AI ({level})" in table.last.content
    assert labels_in(table.last) == [["Ready"]]


async def test_the_ai_is_played_in_a_dm(club):
    user = club.env.create_user("Dee")
    await user.slash("play", level="easy")
    await user.send_dm("ready")
    assert "Round 1 of 5" in user.dm_channel.last_message.content
