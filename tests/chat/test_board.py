"""A game is shown by one message, which is edited for as long as it is the channel's last."""

import re

import pytest

from tests.club import Table, keys_down_in, mentioned_in, said
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in, wrongs_in


async def against_the_ai(club):
    await club.ann.slash(club.channel, "play", level="easy", quick=True)
    table = Table(club, club.channel.threads[0], club.ann)
    await table.get_ready()
    return table


async def test_presses_and_time_outs_edit_the_board_and_keep_its_picture(club):
    table = await club.match()
    board = table.last
    await table.press(table.on_turn, wrong_in(board))
    await club.wait(11.01)
    await table.press(table.on_turn, haps_in(board)[0])
    await table.press(table.on_turn, "pass")

    assert (table.last.id, table.last.attachments[0].id) == (board.id, board.attachments[0].id)
    verdicts = table.last.content.splitlines()[:3]
    assert [line[0] for line in verdicts] == ["⌛", "✅", "⏭"]
    assert "is not a Hap" not in table.last.content


async def test_a_turn_starts_at_the_edit_that_gives_it(club):
    table = await club.match()
    await club.wait(8)
    await table.press(table.on_turn, "pass")
    assert f"<t:{int(table.last.edited_at.timestamp()) + 10}:R>" in table.last.content
    await club.wait(9.9)
    await table.press(table.on_turn, haps_in(table.last)[0])
    assert "is a Hap" in table.last.content


async def test_a_buried_board_stays_put_for_a_key_and_is_posted_again_for_a_call(club):
    table = await club.match()
    board, player = table.last, table.on_turn
    *keys, last = haps_in(board)[0].split("-")
    await club.cy.send(table.channel, "good luck both")
    for key in keys:
        await player.click(board, label=key)
    assert (table.last.id, "2 of 3 keys" in table.last.content) == (board.id, True)
    await player.click(board, label=last)
    assert table.last.id > board.id
    assert (grid_in(table.last), "is a Hap" in table.last.content) == (grid_in(board), True)


async def test_a_call_on_an_older_keypad_edits_the_board(club):
    await club.ann.slash(club.channel, "hunt")
    old = await club.copy_of(club.last())
    board = (await club.bo.slash(club.channel, "grid")).response
    for key in haps_in(board)[0].split("-"):
        await club.ann.click(old, label=key)
    assert (club.last().id, "is a Hap" in club.last().content) == (board.id, True)


async def test_a_daily_from_a_server_is_answered_below_what_is_typed_in_a_dm(club):
    await club.start(club.ann, "daily")
    board = (await club.ann.user.slash("daily")).response
    call = await club.ann.send_dm(haps_in(board)[0])
    verdict = club.ann.user.dm_channel.last_message
    assert (verdict.id > call.id, "is a Hap" in verdict.content) == (True, True)


async def test_a_match_against_the_ai_has_one_message_a_round_and_a_countdown_on_every_turn(club):
    table = await against_the_ai(club)
    while not table.is_over:
        if is_in_play(table.last):
            assert re.search(r"(your turn|is looking…) · ends <t:\d+:R>", table.last.content)
        if mentioned_in(table.last):
            await table.press(club.ann, table.left[0] if table.left else "gyul")
            await club.wait(0.3)
        else:
            await club.wait(3)
    opening, first, *later = club.posts(table.channel)
    assert len(later) + 1 == (await club.games_of(club.ann))[0]["rounds"]
    assert [each.flags.silent for each in (opening, first, *later)] == [False, False] + [True] * len(later)
    assert club.last().flags.silent


async def test_against_the_ai_the_board_shows_which_keys_are_down(club):
    table = await against_the_ai(club)
    while not mentioned_in(table.last):
        await club.wait(1)
    await table.press(club.ann, "7-2-4")
    while not mentioned_in(table.last):
        await club.wait(1)
    for label in "727":
        await club.ann.click(table.last, label=label)
    assert keys_down_in(table.last) == ["2"]


async def test_a_key_that_a_time_out_has_let_go_shows_when_it_is_pressed_again(club):
    table = await against_the_ai(club)
    for _ in range(2):
        while not mentioned_in(table.last):
            await club.wait(1)
        assert keys_down_in(table.last) == []
        await club.ann.click(table.last, label="7")
        assert keys_down_in(table.last) == ["7"]
        while mentioned_in(table.last):
            await club.wait(1)


async def test_presses_out_of_turn_show_on_the_board_for_that_turn_and_bring_no_message(club):
    table = await club.match()
    player = table.waiting
    for _ in range(2):
        before, posts = table.last.content, len(club.posts(table.channel, player))
        presses = [await player.click(table.last, label=label) for label in ("1", "2", "Gyul", "Pass")]
        assert ("✋" in before, f"✋ {player.name}: not your turn" in table.last.content) == (False, True)
        assert (table.last.content.count("\n"), mentioned_in(table.last)) == (before.count("\n"), [table.on_turn.id])
        assert (len(club.posts(table.channel, player)), [each.deferred for each in presses[1:]]) == (posts, [True] * 3)
        for _ in range(2):
            await table.press(table.on_turn, "pass")


async def test_each_spectator_who_presses_gets_one_notice_a_turn(club):
    table = await club.match()
    people = {club.cy: "someone else's game", club.host: "someone else's game", table.waiting: "not your turn"}
    for _ in range(2):
        for person, notice in people.items():
            assert notice in said(await person.click(table.last, label="1"))
        presses = [await person.click(table.last, label=label) for label in ("2", "Gyul") for person in people]
        assert [each.deferred for each in presses] == [True] * 6
        for _ in range(2):
            await table.press(table.on_turn, "pass")


async def test_a_hunt_shows_how_many_keys_are_down_and_says_when_they_lapse(club):
    board = (await club.ann.slash(club.channel, "hunt")).response
    await club.bo.click(board, label="4")
    assert ("Bo ●○○" in club.last().content, keys_down_in(club.last())) == (True, [])
    await club.wait(15.1)
    assert "Bo: your presses have lapsed" in club.last().content
    await club.bo.click(board, label="5")
    assert "Bo ●○○ 1 of 3 keys (earlier presses had lapsed)" in club.last().content


async def test_every_verdict_of_a_crowd_on_one_keypad_stays_in_view(club):
    board = (await club.ann.slash(club.channel, "hunt")).response
    crowd = {f"Player {number}": wrong for number, wrong in enumerate(wrongs_in(board)[:16])}
    for name, wrong in crowd.items():
        person = club.join(name)
        for key in wrong.split("-"):
            await person.click(club.last(), label=key)
    text = "\n".join(post.content for post in club.posts())
    assert sum(map(is_in_play, club.posts())) == 1
    assert [name for name, wrong in crowd.items() if not re.search(rf"{wrong}\*\* is not a Hap.* {name} ", text)] == []


async def test_a_key_takes_no_verdict_off_the_board(club):
    board = (await club.ann.slash(club.channel, "hunt")).response
    await club.ann.send(club.channel, f"hap {', '.join(wrongs_in(board)[:20])}")
    before = club.last().content
    await club.bo.click(club.last(), label="1")
    assert club.last().content.splitlines()[:-1] == before.splitlines()


async def test_a_long_list_gets_every_verdict(club):
    board = (await club.ann.slash(club.channel, "hunt")).response
    wrongs = wrongs_in(board)[:40]
    await club.ann.send(club.channel, f"hap {', '.join(wrongs)}")
    assert re.findall(r"\*\*(\S+)\*\* is not a Hap", "".join(post.content for post in club.posts())) == wrongs
    assert is_in_play(club.last())


async def test_a_deleted_board_is_posted_again_with_its_clock_still_running(club):
    table = await club.match()
    board = table.last
    await club.wait(4)
    await club.host.delete(board)
    assert (table.last.id > board.id, table.last.content) == (True, board.content)


async def test_a_restart_edits_a_board_that_is_still_last_and_the_turn_starts_at_that_edit(club):
    table = await club.match()
    await table.press(table.on_turn, "pass")
    board = table.last
    await club.restart(down_for=60)
    assert (table.last.id, "starts afresh" in table.last.content, "passed" in table.last.content) == (
        board.id,
        True,
        True,
    )
    await club.wait(9)
    await table.press(table.on_turn, haps_in(board)[0])
    assert (table.last.id, "is a Hap" in table.last.content) == (board.id, True)


async def test_a_restart_posts_a_buried_board_again_and_edits_nothing_else(club):
    table = await club.match()
    board = table.last
    await table.type(table.waiting, "gyul")
    notice = table.last
    await club.restart()
    assert board.id < notice.id < table.last.id
    assert ("starts afresh" in table.last.content, is_in_play(table.last)) == (True, True)


async def test_a_restart_in_a_break_edits_the_rounds_answers(club):
    table = await club.match()
    while is_in_play(table.last):
        await table.press(table.on_turn, "pass")
    answers = table.last
    await club.restart(down_for=60)
    assert (table.last.id, table.last.attachments[0].description) == (answers.id, answers.attachments[0].description)


async def test_a_death_match_is_a_record_of_posts_whose_grids_notify_both_players(club):
    table = await club.match(format="deathmatch")
    grid = table.last
    await club.ann.click(grid, label="Gyul")
    await club.wait(1.01)
    assert (table.last.id > grid.id, table.last.flags.silent, mentioned_in(table.last)) == (True, True, [club.ann.id])
    assert (grid.flags.silent, club.notified(grid)) == (False, [club.ann.id, club.bo.id])


async def test_a_resumed_match_notifies_its_player(club):
    table = await club.match()
    for command in ("referee pause", "referee resume"):
        await club.host.slash(table.channel, command)
    assert (table.last.flags.silent, club.notified(table.last)) == (False, [table.on_turn.id])


async def test_a_hunts_buttons_work_only_in_its_channel(club):
    board = (await club.ann.slash(club.channel, "hunt")).response
    other = club.guild.create_text_channel("other")
    # After a restore, an old message's buttons can carry the id of a new game.
    await club.copy_of(board.message, other)
    assert "game is over" in said(await club.bo.click(club.last(other), label="Gyul"))
    assert "No grid" in said(await club.bo.click(club.last(other), label="Colour-blind"))
    assert await club.games_of(club.bo) == []


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("command", ["practice", "daily"])
async def test_in_a_solo_run_gyul_with_keys_down_only_lifts_them(club, command, restart):
    board = (await club.start(club.ann, command)).response
    haps = haps_in(board)

    async def press(*labels):
        for label in labels:
            await club.ann.click(club.last(viewer=club.ann), label=label)

    await press("1", "2")
    if restart:
        await club.restart()
    await press("Gyul")
    assert is_in_play(club.last(viewer=club.ann))
    await press(*"-".join(haps).split("-"), "Gyul")
    game = (await club.games_of(club.ann))[-1]
    assert (game["outcome"], {call["verdict"] for call in game["calls"]}) == ("solved", {"right"})


@pytest.mark.parametrize("way", ["press", "type", "command"])
@pytest.mark.parametrize("word", ["gyul", "pass"])
async def test_a_refused_call_leaves_the_keys_down(club, word, way):
    table = await club.match(rules="tv")
    player, hap = table.on_turn, table.left[0]
    await table.press(player, hap[:3])
    await getattr(table, way)(player, word)
    await table.press(player, hap[-1])
    assert hap not in table.left


async def test_in_a_match_gyul_counts_with_keys_down(club):
    table = await club.match()
    player = table.on_turn
    await table.press(player, "1-gyul")
    assert [call["call"] for call in (await club.games_of(player))[0]["calls"]] == ["gyul"]
