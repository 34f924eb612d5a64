"""Tests which talk the bot answers in a forum post that it made for something other than a match."""

from tests.rig.reading import haps_in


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
