"""Matches where the bot is only installed on a person's account."""

from triadbot.standin import Overwrite, Permission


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
