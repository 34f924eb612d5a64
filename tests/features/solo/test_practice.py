import re
import sqlite3
from contextlib import closing

import pytest

from tests.club import buttons_in, keys_down_in, labels_in, mentioned_in, open_club, said
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.art.grids import grid_picture
from triadbot.card_words import describe_comparison
from triadbot.game.cards import MARKED


async def start(club, person=None, **options):
    return (await (person or club.ann).slash(club.channel, "practice", **options)).response


@pytest.mark.parametrize("deck", ["classic", "finale", "deathmatch"])
async def test_a_typed_run_is_timed_to_the_millisecond_and_stored(club, home, deck):
    shown = await start(club, deck=deck)
    assert grid_in(shown).deck == deck
    await club.ann.send(club.channel, f"hap {wrong_in(shown)}")
    for hap in haps_in(shown):
        await club.ann.send(club.channel, f"hap {hap}")
    await club.wait(12.345)
    await club.ann.send(club.channel, "Gyul!")

    result = club.last()
    assert "Solved in 22.3 s" in result.content
    assert "1 penalty (+10 s)" in result.content
    assert "New personal best" in result.content
    assert (len(result.content.splitlines()), result.attachments) == (2, [])
    assert labels_in(result) == [["Play again", "Answers", "Review"]]
    answers = await club.bo.click(result, label="Answers")
    assert (answers.ephemeral, answers.response.attachments[0].description.startswith("Answers")) == (True, True)
    with closing(sqlite3.connect(home / "data" / "triadbot.db")) as db:
        assert db.execute("SELECT outcome, millis FROM seats").fetchall() == [("solved", 22345)]


async def test_the_keypad_is_laid_out_like_the_grid(club):
    assert labels_in(await start(club)) == [["1", "2", "3"], ["4", "5", "6"], ["7", "8", "9"], ["Gyul"]]
    assert labels_in(await start(club, deck="deathmatch"))[2] == ["9", "10", "11", "12"]


async def test_a_run_by_keypad_stays_in_one_message_at_one_request_a_press(club):
    shown = await start(club)
    haps, before, posts = haps_in(shown), len(club.env.http_requests), len(club.posts())
    for hap in haps:
        for number in hap.split("-"):
            await club.ann.click(shown, label=number)
        assert f"**{hap}** is a Hap" in club.last().content
        assert is_in_play(club.last())
    await club.ann.click(shown, label="Gyul")
    assert "Solved" in club.last().content
    assert len(club.posts()) == posts
    assert len(club.env.http_requests) - before == 3 * len(haps) + 1


async def test_a_solo_keypad_shows_what_is_pressed_and_a_second_press_takes_it_back(club):
    shown = await start(club)
    for number in "151":
        await club.ann.click(shown, label=number)
    assert keys_down_in(club.last()) == ["5"]
    assert (await club.games_of(club.ann))[0]["calls"] == []


async def test_typing_the_keypad_and_commands_mix(club):
    shown = await start(club)
    first, *rest = haps_in(shown)
    await club.ann.click(shown, label="1")
    await club.ann.send(club.channel, first)
    await club.ann.slash(club.channel, "hap", cards=", ".join(rest))
    await club.ann.click(club.last(), label="Gyul")
    assert "no penalties" in club.last().content


async def test_a_wrong_hap_names_the_feature_that_failed(club):
    shown = await start(club)
    wrong = wrong_in(shown)
    await club.ann.send(club.channel, f"hap {wrong}")
    spoilers = grid_in(shown).spoilers(tuple(map(int, wrong.split("-"))))
    assert f"is not a Hap ({'; '.join(map(describe_comparison, spoilers))}) · +10 s" in club.last().content


async def test_the_last_hap_looks_like_any_other(club):
    shown = await start(club)
    looks = set()
    for hap in haps_in(shown):
        await club.ann.send(club.channel, hap)
        last = club.last()
        words = frozenset(re.sub(r"\d-\d-\d(, )?", "", last.content).splitlines())
        keys = tuple((key.custom_id, key.style, key.disabled) for row in buttons_in(last) for key in row)
        looks.add((words, keys, last.attachments[0].filename, last.attachments[0].size))
    assert len(looks) == 1


async def test_an_early_gyul_fails_the_run_and_shows_what_was_missed(club):
    shown = await start(club)
    await club.ann.send(club.channel, "gyul")
    assert f"Missed: {', '.join(haps_in(shown))}" in club.last().content
    assert (await club.games_of(club.ann))[0]["outcome"] == "failed"


async def test_a_slower_run_shows_the_best_so_far(club):
    await club.solve(club.ann, seconds=5)
    assert "Personal best: 5.0 s" in (await club.solve(club.ann, seconds=9)).content


async def test_talk_costs_no_request_and_no_query(club):
    await start(club)
    before = len(club.env.http_requests), club.parts.db.counts.copy()
    for talk in ("I got 159 points", "gyul?", "> hap 1 5 9", "pass", "ready", "a" * 2000):
        await club.ann.send(club.channel, talk)
        await club.bo.send(club.channel, "hap 1 2 3")
        await club.ann.send_dm("hello")
        assert (len(club.env.http_requests), club.parts.db.counts) == before, talk


async def test_a_typed_call_costs_one_message_and_the_old_boards_removal(club):
    shown = await start(club)
    before = len(club.env.http_requests)
    await club.ann.send(club.channel, ", ".join(haps_in(shown)))
    assert [each.method for each in club.env.http_requests[before:]] == ["POST", "DELETE"]


async def test_an_unclear_call_names_the_cause_and_costs_nothing(club):
    await start(club)
    await club.ann.send(club.channel, "hap 1 5 10")
    assert "There is no card 10" in club.last().content
    assert "Card 1 is repeated" in said(await club.ann.slash(club.channel, "hap", cards="1 1 5"))
    assert (await club.games_of(club.ann))[0]["calls"] == []


async def test_bots_webhooks_and_edits_never_call(club):
    shown = await start(club)
    await club.guild.create_webhook(club.channel).send("gyul")
    await club.ann.edit(await club.ann.send(club.channel, "hmm"), f"hap {wrong_in(shown)}")
    assert (await club.games_of(club.ann))[0]["calls"] == []


async def test_several_people_each_have_their_own_run_in_a_channel(club):
    anns, bos = await start(club), await start(club, club.bo)
    await club.bo.send(club.channel, haps_in(bos)[0])
    assert "someone else's game" in said(await club.bo.click(anns, label="Gyul"))
    assert [len((await club.games_of(each))[0]["calls"]) for each in (club.ann, club.bo)] == [0, 1]


async def test_a_new_run_abandons_the_last(club):
    old = await start(club)
    await start(club)
    assert "over" in said(await club.ann.click(old, label="1"))
    assert [game["outcome"] for game in await club.games_of(club.ann)] == ["abandoned", "playing"]


async def test_a_run_is_played_in_a_dm_and_in_a_thread(club):
    user = club.env.create_user("Dee")
    for hap in haps_in((await user.slash("practice")).response):
        await user.send_dm(hap)
    await user.send_dm("gyul")
    assert "Solved" in user.dm_channel.last_message.content
    thread = (await club.match(ready=False)).channel
    assert "Solved" in (await club.solve(club.cy, channel=thread)).content


async def test_grid_shows_the_run_again_and_resign_ends_it(club):
    shown = await start(club)
    await club.ann.send(club.channel, haps_in(shown)[0])
    again = (await club.ann.slash(club.channel, "grid")).response
    assert grid_in(again) == grid_in(shown)
    assert f"Found: {haps_in(shown)[0]}" in again.content
    assert "given up" in said(await club.ann.slash(club.channel, "resign"))
    for command in ("grid", "resign", "gyul"):
        assert "no game here" in said(await club.ann.slash(club.channel, command))


async def test_play_again_keeps_the_deck(club):
    again = await club.ann.click(await club.solve(club.ann, deck="finale"), label="Play again")
    assert grid_in(again.response).deck == "finale"


async def test_a_run_left_alone_for_thirty_minutes_is_abandoned(club):
    await start(club)
    await club.wait(30 * 60)
    assert is_in_play(club.last())
    await club.wait(2)
    assert "abandoned after 30 min" in club.last().content


async def test_after_a_restart_the_run_and_a_half_pressed_keypad_go_on(club):
    shown = await start(club)
    first, second, *rest = haps_in(shown)
    await club.ann.send(club.channel, first)
    keypad = club.last()
    for number in second.split("-")[:2]:
        await club.ann.click(keypad, label=number)
    await club.restart(down_for=9)
    await club.ann.click(keypad, label=second.split("-")[2])
    await club.ann.send(club.channel, " ".join([*rest, "gyul"]))
    assert "Solved in 9.0 s" in club.last().content


async def test_the_colourblind_setting_marks_a_run_already_going(club):
    shown = await start(club)
    assert "**on**" in said(await club.ann.slash(club.channel, "settings", colourblind=True))
    await club.ann.send(club.channel, haps_in(shown)[0])
    assert await club.last().attachments[0].read() == grid_picture(grid_in(shown), look=MARKED).png


async def test_anyone_can_get_a_private_marked_copy(club):
    shown = await start(club)
    copy = await club.bo.slash(club.channel, "grid", marks=True)
    assert copy.ephemeral
    assert await copy.response.attachments[0].read() == grid_picture(grid_in(shown), look=MARKED).png


async def test_a_name_stays_text(club):
    shown = await start(club, club.join(f"<@{club.bo.id}> **x** [a](https://b.example) @everyone"))
    assert mentioned_in(shown) == []
    assert not any(active in shown.content for active in ("**x**", "https://", "[a]", "@everyone"))


async def test_a_channel_where_the_bot_cannot_attach_is_refused_by_name(club):
    club.deny_bot(club.channel, attach_files=True)
    assert "Attach Files" in said(await club.ann.slash(club.channel, "practice"))


async def test_a_failure_inside_a_command_is_logged_and_answered(home, caplog, monkeypatch):
    async with open_club() as club:
        monkeypatch.setattr("triadbot.game.formats.format.deal", lambda *_: 1 / 0)
        assert "Something went wrong" in said(await club.ann.slash(club.channel, "practice"))
        assert len(club.env.errors) == 1
    assert "ZeroDivisionError" in caplog.text


async def test_hints_give_a_card_then_a_pair_and_unrank_the_run(club):
    shown = await start(club)
    first, second, _ = haps_in(shown)[0].split("-")
    assert f"Card **{first}** is" in said(await club.ann.slash(club.channel, "hint"))
    assert f"Cards **{first}** and **{second}** are" in said(await club.ann.slash(club.channel, "hint"))
    await club.ann.send(club.channel, " ".join([*haps_in(shown), "gyul"]))
    assert "Personal best: none yet\n-# Classic deck · This run is unranked: a hint was used." in club.last().content
    assert "Nobody is ranked" in said(await club.ann.slash(club.channel, "leaderboard", board="practice"))


async def test_asking_for_a_hint_with_nothing_left_still_unranks(club):
    await club.ann.send(club.channel, " ".join(haps_in(await start(club))))
    assert "no Hap left" in said(await club.ann.slash(club.channel, "hint"))
    await club.ann.send(club.channel, "gyul")
    assert (await club.games_of(club.ann))[0]["ranked"] is False


async def test_hints_are_for_practice_only(club):
    await club.start(club.ann, "daily")
    assert "only for a `/practice` run" in said(await club.ann.slash(club.channel, "hint"))


async def test_a_code_plays_the_same_grid_unranked_and_a_mistyped_one_is_refused(club):
    shown = await start(club, deck="finale")
    grid = grid_in(shown)
    (code,) = re.findall(r"code:([\w-]+)", said(await club.ann.slash(club.channel, "resign")))
    assert grid_in(await start(club, club.bo, code=code.lower())) == grid
    assert "unranked: the grid came from a code" in (await club.solve(club.bo, code=code)).content
    mistyped = ("8" if code[0] == "7" else "7") + code[1:]
    assert "has a mistake" in said(await club.bo.slash(club.channel, "practice", code=mistyped))
