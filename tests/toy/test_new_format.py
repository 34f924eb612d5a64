"""A format is its rules, a presenter and a feature that declares it. Nothing else has to know it."""

from types import MethodType

import discord
import pytest

from tests.club import said
from tests.rig.reading import haps_in, wrong_in
from tests.toy.presenter import SuddenPresenter
from tests.toy.rules import SUDDEN
from triadbot import app
from triadbot.chat.feature import BotFeature
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Button, Post
from triadbot.game.cards import DeckChoice
from triadbot.game.formats.registry import FORMATS


class SuddenFeature(BotFeature):
    def presenters(self):
        return {SUDDEN: SuddenPresenter()}


@pytest.fixture
async def sudden(club, monkeypatch):
    """Adds the format to the bot, starts a game of it by a button, and gives its board."""
    monkeypatch.setitem(FORMATS, SUDDEN.key, SUDDEN)
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, SuddenFeature))
    await club.restart()

    async def start(_cog, interaction: Interaction):
        await club.parts.lobby.open_game(
            SUDDEN, interaction.user_id, interaction.place, DeckChoice(SUDDEN.deck), interaction
        )

    club.env.bot.routes["sudden"] = MethodType(start, club)
    offer = Post("A new game", buttons=[[Button("Start", "sudden", discord.ButtonStyle.primary)]])
    with club.as_the_bot():
        await club.parts.sender.send(club.channel.id, offer)
    await club.ann.click(club.last(), label="Start")
    return club.last()


async def test_a_format_from_outside_is_played_stored_recovered_and_exported(club, sudden):
    await club.ann.send(club.channel, f"hap {wrong_in(sudden)}")
    assert "is not a Hap" in club.last().content

    await club.restart()
    for number in haps_in(sudden)[0].split("-"):
        await club.bo.click(club.last(), label=number)
    assert "is a Hap · Bo +5\nSudden Hap is over" in club.last().content

    games = [game for person in (club.ann, club.bo) for game in await club.games_of(person)]
    assert [(game["format"], game["outcome"], game["score"], game["calls"][0]["verdict"]) for game in games] == [
        ("sudden", "finished", -1, "wrong"),
        ("sudden", "finished", 5, "right"),
    ]
    assert "**sudden**: 1 played" in said(await club.bo.slash(club.channel, "stats"))


async def test_its_clock_runs_through_a_restart(club, sudden):
    await club.restart(down_for=50)
    await club.wait(11)
    assert "Sudden Hap is over" in club.last().content
