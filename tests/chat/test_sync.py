import discord
import pytest
from discord import app_commands
from discord.ext import commands

from triadbot.chat import internals
from triadbot.chat.cog import any_chat
from triadbot.chat.commands import payloads, sync_if_changed
from triadbot.errors import SetupError


@pytest.fixture
def bot():
    bot = commands.Bot("!", intents=discord.Intents.none())

    async def nothing(raw: discord.Interaction): ...

    def command(name):
        return app_commands.Command(name=name, description=name, callback=nothing)

    bot.tree.add_command(command("plain"))
    bot.tree.add_command(any_chat(command("anywhere")))
    bot.tree.add_command(any_chat(app_commands.Group(name="mine", description="mine")))
    bot.tree.add_command(app_commands.Group(name="admin", description="admin", guild_only=True))
    return bot


async def test_only_a_command_for_any_chat_can_be_installed_on_an_account(bot):
    assert {each["name"]: (each["integration_types"], each["contexts"]) for each in await payloads(bot)} == {
        "plain": ([0], [0, 1]),
        "anywhere": ([0, 1], [0, 1, 2]),
        "mine": ([0, 1], [0, 1, 2]),
        "admin": ([0], [0]),
    }


class Shouting(app_commands.Translator):
    async def translate(self, string, locale, context):
        is_description = context.location is app_commands.TranslationContextLocation.command_description
        return string.message.upper() if is_description and locale is discord.Locale.french else None


async def test_a_change_of_translation_alone_is_synced(club):
    def syncs():
        return sum(each.method == "PUT" and each.path.endswith("/commands") for each in club.env.http_requests)

    await sync_if_changed(club.env.bot, club.parts.db)
    assert syncs() == 1
    await club.env.bot.tree.set_translator(Shouting())
    await sync_if_changed(club.env.bot, club.parts.db)
    assert syncs() == 2


async def test_a_private_part_that_a_library_has_dropped_is_named_at_the_start(bot, monkeypatch):
    internals.check(bot)
    monkeypatch.delattr(discord.http, "Ratelimit")
    with pytest.raises(SetupError, match=r"lacks http\.Ratelimit"):
        internals.check(bot)
