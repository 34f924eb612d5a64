"""Discord's apps crop the pictures of a message that has several, so each grid of a puzzle has its own."""

from tests.rig.reading import grid_in, is_in_play


def grids_among(channel, *, ephemeral=False):
    return [each for each in channel.messages.values() if is_in_play(each) and each.ephemeral is ephemeral]


async def test_each_grid_of_a_puzzle_is_sent_once_though_a_send_fails_between_them(scene):
    fault = scene.discord.faults.cloudflare("POST /webhooks/*")
    scene.ann.run(scene.channel, "puzzle")
    last = await scene.channel.next_message(lambda each: len(each.buttons) == 2)
    posts = grids_among(scene.channel)
    assert fault.hits
    assert [(len(each.attachments), each.buttons[0].label) for each in posts] == [(1, "Answer")] * 3
    assert ([bool(each.content) for each in posts], len(set(map(grid_in, posts)))) == ([True, False, False], 3)

    scene.bo.press(last, last.buttons[1].label)
    await scene.until(lambda: len(grids_among(scene.channel, ephemeral=True)) == 3)
    assert list(map(grid_in, grids_among(scene.channel, ephemeral=True))) == list(map(grid_in, posts))


async def test_a_crash_between_the_grids_loses_none(scene):
    with scene.discord.faults.hang("POST /webhooks/*") as fault:
        first = await scene.ann.run(scene.channel, "puzzle").answer()
        await fault.struck()
        await scene.bot.kill()
    await scene.bot.start()
    await scene.channel.next_message(lambda each: len(each.buttons) == 2)
    grids = set(map(grid_in, grids_among(scene.channel)))
    assert (len(grids), grid_in(first) in grids) == (3, True)
