import discord
import pytest
from simcord.backend.serializers import message_payload

from tests.club import labels_in, mentioned_in, open_club, said
from tests.rig.reading import haps_in, is_in_play, wrong_in


@pytest.fixture
async def table(club):
    return await club.match(format="deathmatch")


def whole(table):
    return ", ".join(haps_in(table.shown))


async def scores(club):
    game = (await club.games_of(club.ann))[-1]
    return game["score"], game["opponent_score"]


async def call_gyul(table, player):
    post = await player.send(table.channel, "Gyul")
    await table.club.wait(1.01)
    return post


async def test_the_first_post_gives_the_rules_and_a_drawn_example(club):
    first = (await club.match(format="deathmatch", ready=False)).last
    assert "first to win 5 rounds" in first.content
    example = " ".join(each.description for each in first.attachments)
    assert example.startswith("Example")
    assert (example.count("(right, "), example.count("(wrong, ")) == (3, 3)
    assert [example.count(f"{feature}: ") for feature in ("quantity", "colour", "shading", "shape")] == [6] * 4


@pytest.mark.parametrize("in_a_forum", [False, True])
async def test_a_whole_match_runs_to_five_wins(club, in_a_forum):
    parent = club.guild.create_forum_channel("arena") if in_a_forum else club.channel
    if in_a_forum:
        await club.host.slash(club.channel, "setup matches", forum=parent)
    table = await club.match(format="deathmatch", ready=False)
    assert (table.channel.id in [each.id for each in club.channel.threads]) is not in_a_forum
    assert [each.id for each in parent.threads] == [table.channel.id]
    assert len(club.posts(table.channel)) == 1
    await table.get_ready()
    for winner in [club.ann, club.bo] * 4 + [club.ann]:
        assert labels_in(table.last)[0][:2] == ["Gyul", "Answer"]
        await table.win_list_round(winner)

    assert "Ann wins" in table.last.content
    assert "R8 `0:1` · R9 `1:0`" in table.last.content
    assert "Rating: Ann 1500?" in table.last.content
    answers = [
        each for each in club.posts(table.channel) if "Answers" in str([a.description for a in each.attachments])
    ]
    assert len(answers) == 9
    assert not club.env.bot.get_channel(table.channel.id).archived
    (game,) = await club.games_of(club.ann)
    assert (game["outcome"], game["score"], game["opponent_score"], game["rounds"]) == ("won", 5, 4, 9)
    assert [call["verdict"] for call in game["calls"] if call["call"] == "list"] == ["right"] * 5
    assert "🥇 Ann" in said(await club.cy.slash(club.channel, "leaderboard", board="deathmatch"))


async def test_a_forum_that_demands_a_tag_gets_one(club):
    forum = club.guild.create_forum_channel("arena")
    tags = [
        {"id": str(n), "name": name, "moderated": False, "emoji_id": None, "emoji_name": None}
        for n, name in ((1, "News"), (2, "Games"))
    ]
    club.env.backend.edit_channel(forum.id, {"available_tags": tags})
    await club.host.slash(club.channel, "setup matches", forum=forum)
    # SimCord's channels have no flags.
    club.env.bot.get_channel(forum.id)._flags = discord.ChannelFlags(require_tag=True).value
    table = await club.match(format="deathmatch", ready=False)
    assert club.env.backend.get_channel(table.channel.id).applied_tags == [1]


async def test_round_one_waits_for_the_preparation_and_both_readys(club):
    table = await club.match(format="deathmatch", prep=5, ready=False)
    await club.ann.send(table.channel, "ready")
    await club.wait(301)
    assert "The preparation is over.\nWaiting for **Bo**" in table.last.content
    await club.bo.send(table.channel, '"Ready!"')
    assert is_in_play(table.last)


async def test_a_failed_list_passes_the_chance_and_gives_no_clue(club, table):
    await call_gyul(table, club.ann)
    assert mentioned_in(table.last) == [club.ann.id]
    assert "whole list goes in one message" in table.last.content
    wrong = wrong_in(table.shown)
    await club.ann.send(table.channel, wrong)
    assert table.last.content.startswith(f"❌ Ann listed {wrong}. That list fails.\nAnn **0 : 0** Bo")
    assert mentioned_in(table.last) == [club.bo.id]
    await club.wait(61.1)
    assert mentioned_in(table.last) == [club.ann.id]
    await club.ann.send(table.channel, "Gyul\n" + "\n".join(f"• {hap}" for hap in haps_in(table.shown) * 2))
    assert await scores(club) == (1, 0)


async def test_the_first_minute_runs_from_the_gyul(club, table):
    called = (await call_gyul(table, club.ann)).created_at.timestamp()
    assert f"<t:{int(called) + 60}:R>" in table.last.content
    await club.wait(59.2)
    await club.ann.send(table.channel, whole(table))
    assert await scores(club) == (0, 0)


async def test_talk_and_an_unclear_list_keep_the_chance(club, table):
    await call_gyul(table, club.ann)
    await club.ann.send(table.channel, "one second")
    await club.ann.send(table.channel, "hap 1123")
    assert "1123 could be" in table.last.content
    await club.ann.send(table.channel, whole(table))
    assert await scores(club) == (1, 0)


async def test_the_buttons_and_the_form_play_without_the_intent(home, monkeypatch):
    monkeypatch.setenv("TRIADBOT_MESSAGE_CONTENT", "false")
    async with open_club() as club:
        table = await club.match(format="deathmatch")
        too_soon = await club.bo.submit_modal(await club.bo.click(table.shown, label="Answer"), {"1": whole(table)})
        assert "Call Gyul first" in said(too_soon)
        await club.bo.click(table.shown, label="Gyul")
        await club.wait(1.01)
        form = await club.bo.click(table.shown, label="Answer")
        assert form.modal["components"][0]["component"]["value"] == whole(table)
        await club.bo.submit_modal(form, {"1": whole(table)})
        assert f"Bo listed {whole(table)}, and wins" in table.last.content
        await club.wait(6.01)
        await club.ann.slash(table.channel, "gyul")
        await club.wait(1.01)
        await club.ann.slash(table.channel, "hap", cards=whole(table))
        assert await scores(club) == (1, 1)


async def test_a_list_by_command_is_public_even_if_it_loses_the_race(club, table):
    await club.ann.send(table.channel, "gyul")
    await club.wait(0.2)
    await club.bo.slash(table.channel, "hap", cards=f"gyul {whole(table)}")
    assert f"Bo listed {whole(table)}" in table.last.content
    await club.wait(1)
    assert table.on_turn is club.ann


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("offence", ["edited", "deleted"])
async def test_an_edit_or_a_delete_loses_the_round(club, offence, restart):
    table = await club.match(format="deathmatch", ready=False)
    post = await club.ann.send(table.channel, "good luck")
    await table.get_ready()
    if restart:
        await club.restart()
        post = next(each for each in table.channel.history() if each.id == post.id)
    await (club.ann.edit(post, "bad luck") if offence == "edited" else club.ann.delete(post))
    assert f"Ann {offence} their post" in table.last.content
    assert str(post.id) in table.last.content
    assert await scores(club) == (0, 1)


async def test_a_preview_a_pin_a_bulk_delete_and_a_spectators_edit_lose_nothing(club):
    table = await club.match(format="deathmatch", ready=False)
    old = await club.ann.send(table.channel, "hello")
    await club.ann.edit(old, "hello, edited before the round")
    await club.wait(1)
    await table.get_ready()
    posts = [await club.ann.send(table.channel, text) for text in ("https://example.com", "hm")]
    backend = club.env.backend
    stored = backend.get_message(table.channel.id, posts[0].id)
    stored.embeds = [{"type": "link", "url": "https://example.com"}]
    backend.emit("MESSAGE_UPDATE", message_payload(backend, stored))
    await club.join("Pinner", administrator=True).set_pinned(old, True)
    backend.bulk_delete_messages(table.channel.id, [each.id for each in posts])
    remark = await club.cy.send(table.channel, "go Ann")
    await club.cy.edit(remark, "go Bo")
    await club.cy.delete(remark)
    assert await scores(club) == (0, 0)


async def test_nothing_is_lost_between_rounds(club, table):
    post = await club.ann.send(table.channel, f"gyul {whole(table)}")
    await club.wait(1.01)
    await club.ann.edit(post, "gg")
    await club.ann.delete(post)
    await club.wait(6.01)
    assert await scores(club) == (1, 0)


async def test_a_spectators_hap_is_removed_in_a_round(club, table):
    remark = await club.cy.send(table.channel, "tense!")
    await club.cy.send(table.channel, haps_in(table.shown)[0])
    assert [each.content for each in table.channel.history() if not each.author.bot] == ["tense!"]
    await club.cy.edit(remark, whole(table))
    assert all(each.author.bot for each in table.channel.history())


async def test_thirty_silent_minutes_abandon_the_match(club, table):
    await club.wait(29 * 60)
    await club.bo.send(table.channel, "still looking")
    await club.wait(29 * 60)
    assert not table.is_over
    await club.wait(62)
    assert "Match abandoned" in table.last.content


async def test_a_restart_in_any_phase_loses_nothing(club):
    table = await club.match(format="deathmatch", prep=10, ready=False)
    await club.ann.send(table.channel, "ready")
    await club.restart(down_for=300)
    await club.wait(301)
    assert "The preparation is over" in table.last.content
    await club.restart()
    await club.bo.click(table.last, label="Ready")
    assert club.notified(table.last) == [club.ann.id]
    await club.ann.click(table.last, label="Ready")
    haps = whole(table)
    await club.restart()
    await club.bo.send(table.channel, "gyul")
    await club.restart(down_for=120)
    await club.wait(1.01)
    assert (table.on_turn, whole(table)) == (club.bo, haps)
    await club.wait(50)
    await club.restart(down_for=120)
    await club.wait(59)
    await club.bo.send(table.channel, haps)
    await club.restart()
    await club.wait(6.01)
    assert "Ann **0 : 1** Bo · Round 2" in table.last.content
