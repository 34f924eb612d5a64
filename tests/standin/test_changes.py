"""What the bot, a watcher and each person are told."""

import asyncio
import io
import time

import discord
import pytest

from tests.standin.tiny_bot import PATIENCE, TinyBot
from triadbot.standin import Changed, Overwrite, Permission, Upload
from triadbot.standin.limits import Rate


@pytest.fixture
async def play(bot, general, ann):
    return ann.run(general, "play"), await bot.next_interaction()


def keypad():
    return discord.ui.View().add_item(discord.ui.Button(label="1", custom_id="key"))


async def test_each_way_to_edit_keeps_the_picture_and_stamps_the_time(standin, bot, channel, general, ann):
    standin.drops_unnamed_files = False
    sent = await channel.send(file=discord.File(io.BytesIO(b"png"), "grid.png"), view=keypad())
    ann.press(await general.next_message(), "1")
    interaction = await bot.next_interaction()
    updated = bot.next_event("raw_message_edit")
    edits = [
        (await interaction.response.edit_message(content="by callback")).resource,
        await interaction.edit_original_response(content="by token"),
        await sent.edit(content="by channel"),
    ]
    assert (await updated).message.content == "by callback"
    assert [await each.attachments[0].read() for each in edits] == [b"png"] * 3
    assert sent.edited_at is None
    assert sent.created_at <= edits[0].edited_at <= edits[1].edited_at <= edits[2].edited_at


async def test_a_press_on_a_deleted_message_arrives_but_cannot_update_it(bot, channel, general, ann):
    await (await channel.send(view=keypad())).delete()
    ann.click(await general.next_message(), "key")
    with pytest.raises(discord.NotFound, match="10008"):
        await (await bot.next_interaction()).response.edit_message(content="gone")


async def test_a_token_reaches_only_its_own_messages_and_only_while_it_lives(standin, play, channel):
    _, interaction = play
    await interaction.response.send_message("board")
    other = await channel.send("another")
    with pytest.raises(discord.NotFound, match="10008"):
        await interaction.followup.edit_message(other.id, content="no")
    standin.expire_tokens()
    with pytest.raises(discord.HTTPException, match="50027"):
        await interaction.edit_original_response(content="late")


@pytest.mark.parametrize("options", [{"rate_limits": True}])
async def test_a_token_has_a_bucket_of_its_own(standin, play):
    asked, interaction = play
    standin.limits.webhooks = Rate(1, 0.2)
    await interaction.response.defer()
    began = time.perf_counter()
    for word in ("one", "two"):
        await interaction.edit_original_response(content=word)
    _, second = await asked.answer(), await asked.answer()
    assert second.at - began > 0.19


async def test_thinking_in_public_stays_public_and_a_follow_up_to_it_is_noted(standin, play):
    asked, interaction = play
    await interaction.response.defer()
    await interaction.followup.send("secret", ephemeral=True)
    assert not (await asked.answer()).ephemeral
    assert standin.deprecated == {'a follow-up replaced "thinking"'}


async def test_an_ephemeral_message_is_for_one_person(standin, server, play, ann):
    asked, interaction = play
    bo = standin.add_person("bo", server)
    await interaction.response.send_message("secret", view=keypad(), ephemeral=True)
    message = await asked.answer()
    assert (message.visible_to(ann), message.visible_to(bo)) == (True, False)
    with pytest.raises(PermissionError):
        bo.press(message, "1")


async def test_a_channel_names_its_last_public_message_though_it_is_deleted(bot, play, general, ann):
    said = ann.say(general, "hap")
    ann.delete(said)
    await play[1].response.send_message("secret", ephemeral=True)
    assert (await bot.fetch_channel(general.id)).last_message_id == said.id


async def test_a_message_notifies_whom_it_may_unless_it_is_silent_or_an_edit(standin, server, channel, general, ann):
    role = standin.add_role(server, "hunters")
    text = f"{ann.mention} <@&{role.id}> @everyone"
    sent = await channel.send(text)
    await channel.send(text, allowed_mentions=discord.AllowedMentions(users=[ann], roles=False))
    await channel.send(text, allowed_mentions=discord.AllowedMentions.none())
    await channel.send(text, silent=True)
    assert [each.notifies for each in general.messages.values()] == [(ann, role), (ann,), (), ()]
    await sent.edit(content=text)
    assert (await general.next_edit()).notifies == ()


async def test_a_command_brings_both_locales_and_a_file_to_download(bot, server, general, ann):
    @bot.tree.command()
    async def puzzle(interaction, file: discord.Attachment):
        pass

    await bot.tree.sync()
    ann.locale, server.locale = "ko", "ja"
    ann.run(general, "puzzle", file=Upload("내 grids.txt", b"red circle"))
    interaction = await bot.next_interaction()
    assert (interaction.locale.value, interaction.guild_locale.value) == ("ko", "ja")
    assert await interaction.namespace.file.read() == b"red circle"


async def test_a_watcher_hears_of_every_change(standin, server, general, play, ann):
    asked, interaction = play
    changes = []
    standin.watchers.append(changes.append)
    ann.delete(ann.edit(ann.say(general, "one"), "two"))
    post = standin.add_thread(standin.add_channel(server, "forum", forum=True, id=77), "title", owner=ann)
    ann.say(post, "text")
    standin.set_overwrite(post.parent, ann.id, Overwrite(deny=Permission.VIEW_CHANNEL))
    assert (post.parent.id, post.visible_to(ann)) == (77, False)
    standin.delete_channel(post)
    await interaction.response.send_modal(discord.ui.Modal(title="Answers").add_item(discord.ui.TextInput(label="1")))
    kinds = " ".join(change.kind for change in changes)
    assert kinds == "posted edited deleted channel channel posted channel channel_deleted answered"
    assert (changes[-1], asked.form.title) == ((Changed.ANSWERED, asked), "Answers")


async def test_the_bot_hears_of_its_own_roles(standin, bot, server):
    role = standin.add_role(server, "moderators", Permission.MANAGE_MESSAGES)
    standin.give_role(server, standin.bot, role)
    _, me = await bot.next_event("member_update")
    assert me.guild_permissions.manage_messages
    standin.edit_role(server, role, Permission.NONE)
    await bot.next_event("guild_role_update")
    assert not me.guild_permissions.manage_messages


async def test_one_servers_events_can_lag_with_the_reply_about_its_members(standin, connect, server, general, ann):
    other = standin.add_channel(standin.add_server())
    standin.add_member(other.server, ann)
    bot = await connect()
    with standin.gateway.holding(server) as held:
        ann.say(general, "first")
        asking = asyncio.create_task(bot.get_guild(server.id).query_members(user_ids=[ann.id]))
        ann.say(other, "second")
        assert (await bot.hear()).content == "second"
        await bot.get_guild(other.server.id).query_members(user_ids=[ann.id])
        assert not asking.done()
    standin.gateway.deliver(held)
    assert ((await bot.hear()).content, len(await asking)) == ("first", 1)


async def test_an_unavailable_server_loses_its_events_and_takes_no_requests(
    standin, bot, server, channel, general, ann
):
    with standin.outage(server):
        await bot.next_event("guild_unavailable")
        ann.say(general, "lost")
        with pytest.raises(discord.DiscordServerError):
            await channel.send("no")
    await bot.next_event("guild_available")
    ann.say(general, "heard")
    assert (await bot.hear()).content == "heard"


async def test_a_late_server_is_unavailable_at_ready_and_arrives_afterwards(standin, connect, server, general):
    with standin.late(server):
        bot = await connect()
        assert (bot.get_guild(server.id).unavailable, bot.get_channel(general.id)) == (True, None)
    await bot.next_event("guild_available")
    assert bot.get_channel(general.id)


async def test_a_shard_holds_at_most_2500_servers(standin, connect):
    for _ in range(2501):
        standin.add_server()
    with pytest.raises(discord.ConnectionClosed, match="4011"):
        await connect()


async def test_a_withdrawn_intent_empties_messages(standin, bot, general, ann):
    standin.withdraw_message_content(close=False)
    ann.say(general, "hap 1 5 9")
    assert (await bot.hear()).content == ""


async def test_a_withdrawn_intent_closes_the_socket(standin):
    bot = TinyBot()
    async with bot:
        running = asyncio.create_task(bot.start(standin.token))
        await standin.gateway.connected()
        standin.withdraw_message_content()
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await asyncio.wait_for(running, PATIENCE)
