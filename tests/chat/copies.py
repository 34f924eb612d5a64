"""Stands in for an old board that the bot has not been able to remove."""

import discord


async def copy_of(club, message, channel=None):
    """Posts a message's buttons again, as the bot."""
    with club.env._bot_scope():
        view = discord.ui.View.from_message(message)
        view.stop()
        return await club.env.bot.get_channel((channel or message.channel).id).send("An old board", view=view)
