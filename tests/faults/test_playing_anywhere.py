"""Challenges, races and the rush where the bot is no member, and what a race costs in requests."""

from tests.art.samples import cat, saved
from tests.rig.reading import haps_in, is_in_play
from triadbot.standin import Overwrite, Permission
from triadbot.standin.places import Upload


async def test_a_challenge_is_played_in_place_and_unrated_or_says_why_it_cannot_be(scene):
    discord = scene.discord
    server = discord.add_server(with_bot=False)
    channel = discord.add_channel(server)
    cy, dee = discord.add_person("cy", server, installed=True), discord.add_person("dee", server)
    for words, options in {"Death Match needs": {"format": "deathmatch"}, "`at` needs": {"at": "in 2 hours"}}.items():
        assert words in (await cy.run(channel, "challenge", **options).answer()).content

    requests = discord.traffic.count("* /channels/*")
    challenge = await cy.run(channel, "challenge", opponent=dee, format="finale").answer()
    assert "unrated" in challenge.content
    dee.press(challenge, "Accept")
    await scene.until(lambda: max(channel.messages) > challenge.id)
    challenge = channel.messages[challenge.id]
    assert ("Accepted" in challenge.content, challenge.buttons) == (True, [])
    *_, opening = channel.messages.values()
    await cy.press(opening, "Ready").acknowledged()
    await dee.press(opening, "Ready").acknowledged()
    await scene.until(lambda: any("Round 1 of 10" in each.content for each in channel.messages.values()))
    result = await cy.run(channel, "resign").answer()
    assert all(words in result.content for words in ("dee wins", "Unrated"))
    assert "challenges you" in (await dee.press(result, "Rematch").answer()).content
    assert discord.traffic.count("* /channels/*") == requests

    discord.set_overwrite(channel, cy.id, Overwrite(deny=Permission.USE_EXTERNAL_APPS))
    hidden = await cy.run(channel, "challenge").answer()
    await scene.until(lambda: "Use External Apps" in channel.messages[hidden.id].content)
    hidden = channel.messages[hidden.id]
    assert (hidden.ephemeral, hidden.buttons, scene.stored("SELECT count(*) FROM plans")) == (True, [], [(1,)])


async def clear(person, board):
    """Calls every Hap and then Gyul on the keypad, and returns the board after that."""
    for label in [*"-".join(haps_in(board)).split("-"), "Gyul"]:
        board = await person.press(board, label).answer()
    return board


async def test_a_racers_moves_spend_no_bot_token_request_and_a_crash_loses_no_move_or_hosts_card(scene):
    channel, ann, bo = scene.channel, scene.ann, scene.bo
    host = scene.discord.add_person("host", scene.server, permissions=Permission.ADMINISTRATOR)
    words = {"shapes": "cat, sun, heart", "colours": "gold, red, blue", "backgrounds": "black, white, grey"}
    await host.run(channel, "deck save", name="Ours", first=Upload("cat.png", saved(cat())), **words).answer()
    race = await ann.run(channel, "race", count=2, deck="Ours", players=f"<@{bo.id}>").answer()
    boards = [await clear(each, await each.press(race, "Start").answer()) for each in (ann, bo)]
    await scene.until(lambda: channel.messages[race.id].content.count("1 of 2 cleared") == 2)
    assert scene.discord.traffic.count("* /channels/*") == 0
    assert "Deleted" in (await host.run(channel, "deck delete", name="Ours").answer()).content
    await scene.bot.kill()
    await scene.bot.start()
    for person, board in zip((ann, bo), boards, strict=True):
        again = await person.run(channel, "grid").answer()
        assert again.attachments[0].data == board.attachments[0].data is not None
        assert any(shape in again.attachments[0].description for shape in ("cat", "sun", "heart"))
        assert "Finished in" in (await clear(person, again)).content
        assert board.ephemeral
    await scene.until(lambda: "results" in channel.messages[race.id].content)
    assert [each.id for each in channel.messages.values() if "🏁" in each.content] == [race.id]


async def test_a_rush_and_a_race_are_played_through_a_user_install_and_in_a_dm(scene):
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
