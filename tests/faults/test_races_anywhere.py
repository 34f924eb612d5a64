"""Races and the rush over real sockets: what they cost in requests, a crash, and chats without the bot."""

from tests.rig.reading import haps_in, is_in_play


async def clear(person, board):
    for label in [*"-".join(haps_in(board)).split("-"), "Gyul"]:
        board = await person.press(board, label).answer()
    return board


async def test_a_racers_moves_spend_no_bot_token_request_and_a_crash_loses_none(scene):
    channel, ann, bo = scene.channel, scene.ann, scene.bo
    race = await ann.run(channel, "race", count=2, players=f"<@{bo.id}>").answer()
    boards = [await clear(each, await each.press(race, "Start").answer()) for each in (ann, bo)]
    await scene.until(lambda: channel.messages[race.id].content.count("1 of 2 cleared") == 2)
    assert scene.discord.traffic.count("* /channels/*") == 0
    await scene.bot.kill()
    await scene.bot.start()
    for person, board in zip((ann, bo), boards, strict=True):
        assert "Finished in" in (await clear(person, await person.run(channel, "grid").answer())).content
        assert board.ephemeral
    await scene.until(lambda: "results" in channel.messages[race.id].content)
    assert [each.id for each in channel.messages.values() if "🏁" in each.content] == [race.id]


async def test_both_are_played_through_a_user_install_and_in_a_dm(scene):
    discord = scene.discord
    server = discord.add_server(with_bot=False)
    channel = discord.add_channel(server)
    cy, dee = discord.add_person("cy", server, installed=True), discord.add_person("dee", server)
    assert "Score **0**" not in (await clear(cy, await cy.run(channel, "rush").answer())).content
    await cy.run(channel, "resign").answer()
    race = await cy.run(channel, "race", count=1, players=f"<@{dee.id}>").answer()
    await clear(cy, await cy.press(race, "Start").answer())
    # After a restart, only a press gives the bot a way to that message.
    await scene.bot.kill()
    await scene.bot.start()
    press = dee.press(race, "Start")
    while not is_in_play(board := await press.answer()):
        pass
    await clear(dee, board)
    await scene.until(lambda: "🥈" in channel.messages[race.id].content)
    assert discord.traffic.count("* /channels/*") == 0

    ann = scene.ann
    alone = await ann.run(ann.dm, "race", count=1).answer()
    board = await ann.press(alone, "Start").answer()
    ann.say(ann.dm, f"{', '.join(haps_in(board))} gyul")
    await scene.until(lambda: any("🥇 ann" in each.content for each in ann.dm.messages.values()))
