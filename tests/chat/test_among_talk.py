"""Tests what the bot removes and answers in a channel where people talk about other things."""

import pytest

from tests.club import Table
from tests.rig.chat import CHAT
from tests.rig.reading import haps_in
from triadbot.game.formats.races import RACE
from triadbot.game.formats.registry import FORMATS

MATCHES = [key for key, format_ in FORMATS.items() if format_.pace.has_turns]
NOT_COUNTED = "Typed calls don't count here"


async def start(club, command, person=None):
    return (await club.start(person or club.ann, command)).response


async def begin_in_place(club, key):
    if key == "race":
        return await club.ann.click(await start(club, key), label="Start")
    if key not in MATCHES:
        return await start(club, key)
    await club.host.slash(club.channel, "setup matches", threads=False)
    table = await club.match(format=key)
    assert table.channel is club.channel
    return table.shown


async def calls_of(club, person):
    return [call["verdict"] for game in await club.games_of(person) for call in game["calls"]]


async def forbid_removing(club):
    club.deny_bot(club.channel, manage_messages=True)
    await club.env.settle()


def test_the_chat_is_long_and_in_both_languages():
    assert len(set(CHAT)) == len(CHAT) >= 300
    assert sum(any("가" <= letter <= "힣" for letter in line) for line in CHAT) >= 70


@pytest.mark.parametrize("key", sorted(set(FORMATS) - {RACE.key}))
async def test_a_bystanders_chat_is_neither_removed_nor_answered_even_when_edited(club, key):
    await begin_in_place(club, key)
    shown = [post.content for post in club.posts(viewer=club.cy)]
    # Each line is also what the message before it is edited to.
    backend, channel_id = club.env.backend, club.channel.id
    posts = [backend.create_message(channel_id, club.cy.id, CHAT[-1])]
    for line in CHAT:
        backend.edit_message(channel_id, posts[-1].id, {"content": line})
        posts.append(backend.create_message(channel_id, club.cy.id, line))
    await club.env.settle()
    kept = backend.messages[channel_id]
    assert [line for line, post in zip([*CHAT, CHAT[-1]], posts, strict=True) if post.id not in kept] == []
    assert [post.content for post in club.posts(viewer=club.cy)] == shown
    assert await club.games_of(club.cy) == []
    assert club.parts.games.live.in_channel(club.channel.id)[0].state.grids_in_play


@pytest.mark.parametrize("key", ["puzzle", *MATCHES])
async def test_what_can_only_be_an_answer_is_removed_and_its_author_is_told_why(club, key):
    await begin_in_place(club, key)
    for text in ("Grid 1: 128, 236, 245", "grid 2 is 135 167 257", "hap 1 5 9"):
        before = len(club.posts())
        assert not club.still_has(await club.cy.send(club.channel, text))
        (notice,) = club.posts()[before:]
        assert notice.content.startswith("**Cy**: I removed that")
    post = await club.cy.send(club.channel, "hmm")
    await club.cy.edit(post, "128, 236")
    assert not club.still_has(post)


@pytest.mark.parametrize("key", ["puzzle", "deathmatch"])
async def test_a_post_from_before_the_game_is_never_removed(club, key):
    post = await club.cy.send(club.channel, "128, 237")
    await club.wait(1)
    await begin_in_place(club, key)
    await club.cy.edit(post, "128, 236")
    assert club.still_has(post)


async def test_a_call_in_ones_own_game_is_no_spoiler_of_another(club):
    await begin_in_place(club, "deathmatch")
    await start(club, "puzzle")
    hap = haps_in(await start(club, "practice", club.cy))[0]
    assert club.still_has(await club.cy.send(club.channel, f"hap {hap}"))
    assert await calls_of(club, club.cy) == ["right"]


@pytest.mark.parametrize("key", MATCHES)
async def test_in_a_matchs_own_thread_a_spectators_trio_is_removed_while_a_grid_is_in_play(club, key):
    table = await club.match(format=key, ready=False)
    early = await club.cy.send(table.channel, "3 2 1 go!")
    await table.get_ready()
    cheer, hint = [await club.cy.send(table.channel, text) for text in ("go Ann", "look at 1, 5 and 9")]
    assert table.last.content.startswith("**Cy**: I removed that")
    players = await club.ann.send(table.channel, "is 1 5 9 one?")
    assert [club.still_has(post) for post in (early, cheer, hint, players)] == [True, True, False, True]


async def test_a_thread_that_someone_else_made_is_like_any_channel(club):
    club.env.backend.create_thread(club.channel.id, "chat", club.cy.id)
    await club.env.settle()
    (thread,) = club.channel.threads
    challenge = (await club.ann.slash(thread, "challenge", opponent=club.bo, format="deathmatch")).response
    await club.bo.click(challenge, label="Accept")
    await Table(club, thread, club.ann, club.bo).get_ready()
    posts = [await club.cy.send(thread, text) for text in ("3 2 1 go!", "4 7 12, 2 5 12")]
    assert [club.still_has(post) for post in posts] == [True, False]


async def test_a_spectator_of_a_match_against_the_ai_is_left_alone(club):
    await start(club, "play")
    (thread,) = club.channel.threads
    await Table(club, thread, club.ann).get_ready()
    assert club.still_has(await club.cy.send(thread, "hap 1 5 9"))


async def test_a_hunt_answers_near_calls_only_from_someone_who_has_called_in_it(club):
    hap = haps_in(await start(club, "hunt"))[0]
    await club.bo.send(club.channel, "ok hap 1 5 9")
    assert len(club.posts()) == 1
    await club.bo.send(club.channel, "hap 1 5 10")
    assert "no card 10" in club.last().content
    await club.bo.send(club.channel, f"hap {hap}")
    await club.bo.send(club.channel, "ok hap 1 5 9")
    assert "`hap 1-5-9`" in club.last().content


async def test_an_everyday_phrase_is_a_near_call_only_in_a_matchs_own_thread(club):
    await start(club, "practice", club.cy)
    await club.cy.send(club.channel, "no more")
    assert len(club.posts()) == 1
    table = await club.match()
    await table.on_turn.send(table.channel, "no more")
    assert "`gyul`" in table.last.content


async def test_words_between_the_cards_get_a_free_reply(club):
    await start(club, "practice")
    await club.ann.send(club.channel, "hap 1 plus 5 plus 9")
    assert "`hap 1-5-9`" in club.last().content
    assert await calls_of(club, club.ann) == []


@pytest.mark.parametrize("opening", ["What I have is", "Did it!"])
async def test_a_list_that_opens_like_a_question_wins_the_round(club, opening):
    table = await club.match(format="deathmatch")
    await club.ann.send(table.channel, "gyul")
    await club.wait(1.01)
    await club.ann.send(table.channel, f"{opening} {', '.join(haps_in(table.shown))}")
    assert (await club.games_of(club.ann))[-1]["score"] == 1


async def test_a_dailys_player_loses_only_their_calls_and_is_told_why_in_private(club):
    shown = await start(club, "daily")
    assert NOT_COUNTED not in shown.content
    hap = haps_in(shown)[0]
    for text in ("nothing left", "python 3.9.1 is out", f"hap {hap} lol", "112"):
        assert club.still_has(await club.ann.send(club.channel, text))
    for text in (hap, "Grid 1: 128, 236"):
        assert not club.still_has(await club.ann.send(club.channel, text))
        assert "I removed what you typed" in club.last(viewer=club.ann).content
    assert not club.posts()
    assert await calls_of(club, club.ann) == ["right"]


async def test_a_lone_trio_for_another_game_stays_though_a_daily_is_open(club):
    await start(club, "daily")
    await start(club, "practice")
    assert club.still_has(await club.ann.send(club.channel, "365"))


async def test_where_it_cannot_be_removed_a_typed_daily_call_is_not_judged(club):
    await forbid_removing(club)
    shown = await start(club, "daily")
    assert NOT_COUNTED in shown.content
    first, second, *_ = haps_in(shown)
    for text in (f"hap {first}", "gyul"):
        await club.ann.send(club.channel, text)
        assert club.last(viewer=club.ann).content.startswith(NOT_COUNTED)
    assert not club.posts()
    await club.ann.slash(club.channel, "hap", cards=first)
    await club.ann.send_dm(second)
    assert await calls_of(club, club.ann) == ["right", "right"]


async def test_a_held_daily_call_that_could_not_be_removed_is_not_judged(club):
    await forbid_removing(club)
    await start(club, "daily")
    await start(club, "hunt", club.bo)
    await club.ann.send(club.channel, "gyul")
    await club.ann.click(club.last(), label="Daily")
    assert await calls_of(club, club.ann) == []


async def test_only_a_channel_with_a_game_has_its_messages_parsed(club):
    parsed = []

    async def note(message):
        parsed.append(message.content)

    club.env.bot.add_listener(note, "on_message")
    await club.ann.send(club.channel, "before")
    await club.ann.slash(club.channel, "practice")
    await club.ann.send(club.channel, "during")
    assert parsed == ["during"]


async def test_an_everyday_phrase_is_talk_in_a_scheduled_hunts_post(club):
    forum = club.guild.create_forum_channel("hunts")
    await club.host.slash(club.channel, "setup schedule", time="9:00", channel=forum, post="hunt")
    await club.wait(9 * 3600 + 1)
    (post,) = forum.threads
    await club.bo.send(post, f"hap {haps_in(club.last(post))[0]}")
    shown = [each.content for each in club.posts(post)]
    await club.bo.send(post, "no more")
    assert [each.content for each in club.posts(post)] == shown
    assert "Bo" in shown[-1]
