"""Talk where no game is goes unparsed, since a large bot hears little else."""


async def test_only_a_channel_with_a_game_has_its_messages_parsed(club):
    parsed = []

    async def note(message):
        parsed.append(message.content)

    club.env.bot.add_listener(note, "on_message")
    await club.ann.send(club.channel, "before")
    await club.ann.slash(club.channel, "practice")
    await club.ann.send(club.channel, "during")
    assert parsed == ["during"]
