"""The Daily's posts under the refusals that only the stand-in makes."""

from tests.rig.reading import haps_in, wrongs_in
from triadbot.standin.permissions import BOT, Permission


async def solve(scene, person):
    grid = await scene.first_daily(person)
    return await person.run(scene.channel, "hap", cards=f"{', '.join(haps_in(grid))} gyul").answer()


async def schedule(scene, channel):
    admin = scene.discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    confirmed = await admin.run(scene.channel, "setup schedule", channel=channel, time="9").answer()
    return admin, confirmed


async def test_a_forum_that_demands_a_tag_gets_its_post_and_the_post_is_edited(scene):
    forum = scene.discord.add_channel(scene.server, forum=True)
    forum.required_tag = 5
    scene.discord.channel_changed(forum)
    await solve(scene, scene.ann)
    admin, confirmed = await schedule(scene, forum)
    admin.press(confirmed, "Post now")
    thread = await forum.next_thread()
    await solve(scene, scene.bo)
    await scene.until(lambda: "2 have played" in thread.messages[thread.id].content)
    assert len(thread.messages) == 1
    await scene.until(lambda: not any("has played" in each.content for each in scene.channel.messages.values()))


async def test_an_archived_thread_is_opened_again_by_its_post(scene):
    thread = scene.discord.add_thread(scene.channel)
    admin, confirmed = await schedule(scene, thread)
    scene.discord.archive(thread)
    assert "Posted in" in (await admin.press(confirmed, "Post now").answer()).content
    assert "## Daily #" in (await thread.next_message()).content


async def test_where_the_bot_is_only_on_an_account_a_daily_counts_in_no_server_and_is_never_public(scene):
    server = scene.discord.add_server(with_bot=False)
    channel, person = scene.discord.add_channel(server), scene.discord.add_person("cy", server, installed=True)
    board = await scene.first_daily(person, channel)
    result = await person.press(board, "Gyul").answer()
    assert [button.label for button in result.buttons][:2] == ["Review", "Practice"]
    assert all(each.ephemeral for each in channel.messages.values())
    assert scene.stored("SELECT * FROM daily_shares WHERE user_id = ?", person.id) == []


async def test_once_discord_refuses_a_removal_typed_daily_calls_are_not_judged(scene):
    scene.server.two_factor = True
    scene.discord.set_bot_permissions(scene.server, BOT | Permission.MANAGE_MESSAGES)
    first, *later = wrongs_in(await scene.first_daily(scene.ann))

    def is_judged(call):
        return bool(scene.stored("SELECT 1 FROM actions WHERE source_id = ?", call.id))

    def is_refused(call):
        newer = (each for each in scene.channel.messages.values() if each.id > call.id and not each.attachments)
        return any(each.content.startswith("Typed calls don't") for each in newer)

    call = scene.ann.say(scene.channel, first)
    await scene.until(lambda: scene.discord.traffic.statuses[403] and is_judged(call))
    # The next call may reach the bot before Discord's refusal does.
    for trio in later[:3]:
        call = scene.ann.say(scene.channel, trio)
        await scene.until(lambda call=call: is_judged(call) or is_refused(call))
        if is_refused(call):
            break
    assert (is_refused(call), is_judged(call)) == (True, False)
