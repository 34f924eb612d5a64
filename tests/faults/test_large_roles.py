"""In a thread or a forum's post, Discord fails to notify a large role, and says so only with a flag."""

import pytest

from triadbot.standin import Permission
from triadbot.standin.mentions import LARGEST_ROLE_IN_A_THREAD


async def post_for_a_large_role(scene, channel, post):
    discord = scene.discord
    admin = discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    role = discord.add_role(scene.server, "players")
    for number in range(LARGEST_ROLE_IN_A_THREAD + 1):
        discord.give_role(scene.server, discord.add_person(f"player{number}", scene.server), role)
    set_up = await admin.run(
        scene.channel, "setup schedule", channel=channel, time="12:00", post=post, role=role
    ).answer()
    admin.press(set_up, "Post now")
    return role


@pytest.mark.parametrize("post", ["daily", "puzzle"])
async def test_the_role_is_notified_in_the_threads_channel(scene, post):
    thread = scene.discord.add_thread(scene.channel)
    role = await post_for_a_large_role(scene, thread, post)
    assert (await thread.next_message()).notifies == ()
    pointer = await scene.channel.next_message(lambda each: each.notifies)
    assert (pointer.notifies, f"<#{thread.id}>" in pointer.content) == ((role,), True)


@pytest.mark.parametrize("post", ["daily", "hunt"])
async def test_in_a_forum_the_post_says_how_to_reach_the_role(scene, post):
    forum = scene.discord.add_channel(scene.server, forum=True)
    role = await post_for_a_large_role(scene, forum, post)
    note = await (await forum.next_thread()).next_message(lambda each: "too large" in each.content)
    assert (f"<@&{role.id}>" in note.content, "use a text channel" in note.content, note.notifies) == (True, True, ())
