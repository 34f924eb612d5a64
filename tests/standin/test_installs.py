"""The app on a person's account, in places where the bot is absent."""

import discord
import pytest
from discord import app_commands

from triadbot.standin import Overwrite, Permission


@pytest.fixture(autouse=True)
async def commands(bot):
    @bot.tree.command()
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def play(interaction):
        pass

    @bot.tree.command()
    @app_commands.allowed_installs(guilds=True, users=False)
    async def hunt(interaction):
        pass

    @bot.tree.command()
    async def unset(interaction):
        pass

    await bot.tree.sync()


@pytest.fixture
def elsewhere(standin):
    return standin.add_channel(standin.add_server(with_bot=False))


@pytest.fixture
def bo(standin, server, elsewhere):
    return standin.add_person("bo", server, elsewhere.server, installed=True)


async def test_an_interaction_names_its_context_and_installs(standin, bot, general, elsewhere, ann, bo):
    group = standin.group_dm(ann, bo, standin.add_person("cy"))
    seen = []
    for place in (general, elsewhere, bo.dm, standin.group_dm(ann, bo), group):
        bo.run(place, "play")
        each = await bot.next_interaction()
        assert (each.is_user_integration(), each.channel.id) == (True, place.id)
        seen.append((*each.context.to_array(), each.is_guild_integration(), each.app_permissions.send_messages))
    assert seen == [(0, True, True), (0, False, False), (1, False, False), (2, False, False), (2, False, False)]


async def test_a_command_is_offered_only_where_its_two_fields_allow(standin, elsewhere, ann, bo):
    chat = standin.group_dm(ann, bo)
    bo.run(elsewhere, "unset")
    for person, place, command in ((ann, chat, "play"), (bo, elsewhere, "hunt"), (bo, chat, "unset")):
        with pytest.raises(PermissionError, match="not offered"):
            person.run(place, command)


async def test_the_bot_can_only_answer_there_with_five_follow_ups(bot, general, elsewhere, bo):
    bo.say(elsewhere, "unheard")
    bo.run(elsewhere, "play")
    interaction = await bot.next_interaction()
    await interaction.response.send_message("board")
    for _ in range(5):
        await interaction.followup.send("more")
    with pytest.raises(discord.HTTPException, match="40094"):
        await interaction.followup.send("too many")
    await interaction.edit_original_response(content="edits are not counted")
    with pytest.raises(discord.Forbidden, match="50001"):
        await bot.get_partial_messageable(elsewhere.id).send("no")
    bo.say(general, "heard")
    assert (await bot.hear()).content == "heard"


async def test_anyone_can_press_a_public_answers_buttons(standin, bot, ann, bo):
    asked = bo.run(standin.group_dm(ann, bo), "play")
    view = discord.ui.View().add_item(discord.ui.Button(label="Accept", custom_id="accept"))
    await (await bot.next_interaction()).response.send_message(view=view)
    pressed = ann.press(await asked.answer(), "Accept")
    await (await bot.next_interaction()).response.edit_message(content="accepted")
    assert (pressed.owners, (await pressed.answer()).content) == ({"1": str(bo.id)}, "accepted")


@pytest.mark.parametrize("lacking", [Permission.USE_EXTERNAL_APPS, Permission.SEND_MESSAGES])
async def test_an_answer_is_forced_private_and_the_receipt_says_so(standin, bot, general, elsewhere, bo, lacking):
    private = []
    for place in (general, elsewhere):
        standin.set_overwrite(place, bo.id, Overwrite(deny=lacking))
        bo.run(place, "play")
        private.append((await (await bot.next_interaction()).response.send_message("challenge")).is_ephemeral())
    assert private == [False, True]
