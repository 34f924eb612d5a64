import asyncio
from typing import Literal

import discord
import pytest
from discord import app_commands

from tests.standin.tiny_bot import PATIENCE
from triadbot.standin import Callback, Permission


@pytest.fixture
async def commands(bot):
    """Registers `/setup room`, which records its arguments, and `/play`, which leaves responding to the test."""
    received = asyncio.Queue()
    setup = app_commands.Group(name="setup", description="Set up")

    @setup.command()
    async def room(
        interaction,
        channel: discord.TextChannel,
        player: discord.Member,
        role: discord.Role,
        locked: bool,
        seconds: int,
        zone: str,
    ):
        received.put_nowait((channel.id, player.id, role.id, locked, seconds, zone))

    @bot.tree.command()
    async def play(interaction, level: Literal["easy", "hard"] = "easy", seconds: app_commands.Range[int, 5, 60] = 10):
        pass

    @room.autocomplete("zone")
    async def zones(interaction, typed):
        return [app_commands.Choice(name=typed, value=f"{typed}/Seoul")]

    bot.tree.add_command(setup)
    await bot.tree.sync()
    return received


@pytest.fixture
async def play(bot, commands, general, ann):
    """Runs `/play`, and gives the person's side of the interaction and the bot's."""
    return ann.run(general, "play"), await bot.next_interaction()


async def test_synced_commands_are_kept_and_counted(standin, bot, commands):
    assert {command.name for command in await bot.tree.fetch_commands()} == {"setup", "play"}
    assert standin.application.syncs == 1


async def test_a_subcommand_gets_options_of_every_kind(standin, commands, server, general, ann):
    role = standin.add_role(server, "hunters")
    ann.run(general, "setup room", channel=general, player=ann, role=role, locked=False, seconds=7, zone="UTC")
    assert await asyncio.wait_for(commands.get(), PATIENCE) == (general.id, ann.id, role.id, False, 7, "UTC")


@pytest.mark.parametrize(
    ("command", "values", "complaint"),
    [
        ("pley", {}, "no command"),
        ("play", {"speed": 1}, "no option"),
        ("play", {"level": "medium"}, "not one of"),
        ("play", {"seconds": "5"}, "wrong type"),
        ("play", {"seconds": 4}, "out of range"),
        ("setup room", {}, "missing"),
    ],
)
async def test_a_command_that_the_client_would_not_send_is_refused(commands, general, ann, command, values, complaint):
    with pytest.raises((LookupError, ValueError), match=complaint):
        ann.run(general, command, **values)


async def test_autocomplete_offers_choices(commands, general, ann):
    assert await ann.autocomplete(general, "setup room", zone="Asia").choices() == ["Asia/Seoul"]


async def test_an_interaction_carries_both_sides_permissions(standin, bot, commands, server, general, ann):
    admin = standin.add_person("admin", server, permissions=Permission.MANAGE_GUILD)
    ann.run(general, "play")
    standin.deny_bot(general)
    admin.run(general, "play")
    seen = [await bot.next_interaction() for _ in range(2)]
    assert [each.permissions.manage_guild for each in seen] == [False, True]
    assert [each.app_permissions.send_messages for each in seen] == [True, False]


async def test_a_command_works_in_a_dm(bot, commands, ann):
    asked = ann.run(ann.dm, "play")
    interaction = await bot.next_interaction()
    await interaction.response.send_message("hello")
    assert (interaction.guild, interaction.user.id) == (None, ann.id)
    assert (await asked.answer()).channel is ann.dm


async def test_public_answers_are_echoed_and_ephemeral_ones_are_not(bot, play, channel):
    asked, interaction = play
    receipt = await interaction.response.send_message("secret", ephemeral=True)
    await interaction.followup.send("public")
    secret, public = await asked.answer(), await asked.answer()
    assert (secret.id, secret.ephemeral, public.ephemeral) == (receipt.message_id, True, False)
    assert (await bot.hear()).content == "public"
    assert not asked.channel.posts.unread
    with pytest.raises(discord.NotFound):
        await channel.fetch_message(secret.id)


async def test_the_follow_up_to_a_defer_replaces_it_and_inherits_its_privacy(play):
    asked, interaction = play
    receipt = await interaction.response.defer(ephemeral=True)
    assert await asked.acknowledged() is Callback.DEFERRED_MESSAGE
    await interaction.followup.send("done")
    answer = await asked.channel.next_message()
    assert (answer.id, answer.content, answer.ephemeral) == (receipt.message_id, "done", True)


async def test_the_original_can_be_read_edited_and_deleted_until_the_token_expires(standin, bot, play):
    asked, interaction = play
    await interaction.response.send_message("first")
    assert (await bot.hear()).content == (await interaction.original_response()).content == "first"
    await interaction.edit_original_response(content="second")
    assert [(await asked.answer()).content for _ in range(2)] == ["first", "second"]
    await interaction.delete_original_response()
    assert not asked.channel.messages
    standin.interactions.lifetime = 0
    with pytest.raises(discord.HTTPException, match="50027"):
        await interaction.followup.send("too late")


async def test_a_late_response_finds_the_interaction_unknown(standin, play):
    standin.interaction_deadline = 0.05
    standin.faults.delay("POST /interactions/*", 0.06)
    with pytest.raises(discord.NotFound, match="10062"):
        await play[1].response.send_message("late")


async def test_an_interaction_delivered_twice_can_be_answered_once(standin, bot, commands, general, ann):
    with standin.gateway.doubling():
        ann.run(general, "play")
    await (await bot.next_interaction()).response.send_message("first")
    with pytest.raises(discord.HTTPException, match="40060"):
        await (await bot.next_interaction()).response.send_message("second")


class ThreeButtons(discord.ui.View):
    @discord.ui.button(label="Now")
    async def now(self, interaction, button):
        button.disabled = True
        await interaction.response.edit_message(content="now", view=self)

    @discord.ui.button(label="Later")
    async def later(self, interaction, button):
        await interaction.response.defer()
        await interaction.edit_original_response(content="later")

    @discord.ui.button(label="Answer")
    async def answer(self, interaction, button):
        await interaction.response.send_modal(Form())
        interaction.client.dispatch("form_opened")


class Form(discord.ui.Modal, title="Answers"):
    first = discord.ui.TextInput(label="Grid 1")
    second = discord.ui.Label(text="Grid 2", component=discord.ui.TextInput())

    async def on_submit(self, interaction):
        await interaction.response.send_message(f"{self.first.value} and {self.second.component.value}")


async def test_a_button_updates_its_message_at_once_or_after_a_defer(play, ann):
    asked, interaction = play
    await interaction.response.send_message("start", view=ThreeButtons(), ephemeral=True)
    message = await asked.answer()
    updates = [await ann.press(message, label).answer() for label in ("Now", "Later")]
    assert [(each.id, each.content) for each in updates] == [(message.id, "now"), (message.id, "later")]
    assert all(each.ephemeral for each in updates)
    with pytest.raises(ValueError, match="disabled"):
        ann.press(message, "Now")


async def test_a_form_is_filled_in_by_label(bot, channel, general, ann):
    await channel.send(view=ThreeButtons())
    # discord.py listens for a form only once it has had the response to opening it.
    opened = bot.next_event("form_opened")
    form = await ann.press(await general.next_message(), "Answer").modal()
    await opened
    assert (form.title, form.labels) == ("Answers", ["Grid 1", "Grid 2"])
    assert (await ann.submit(form, {"Grid 1": "159", "Grid 2": "267"}).answer()).content == "159 and 267"


@pytest.mark.parametrize("options", [{"rate_limits": True}])
@pytest.mark.usefixtures("all_at_once")
async def test_interactions_are_outside_the_rate_limits(standin, bot, commands, general, ann):
    for _ in range(60):
        ann.run(general, "play")
        await (await bot.next_interaction()).response.send_message("quick")
    assert (len(general.messages), standin.traffic.rate_limited) == (60, 0)
