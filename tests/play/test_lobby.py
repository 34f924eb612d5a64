"""Starting games, within the limits."""

from asyncio import gather
from random import Random

import pytest

from tests.game.tables import THREE_HAPS
from tests.play.harness import Press, on_a_fake_clock
from triadbot.game.cards import DeckChoice
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.play.limits import LIVE_GAMES_A_PERSON, NEW_GAMES_A_MINUTE, LimitError
from triadbot.play.lobby import Lobby
from triadbot.play.settings import Languages
from triadbot.store import people
from triadbot.store.records import Place

HERE = Place(7, 8)


def lobby_of(play, locale=None):
    languages = Languages(play.db, play.clock, play.tasks, lambda guild_id: locale)
    return Lobby(play.db, play.games, play.clock, languages, Random(1))


async def hunt(lobby, user_id, place=HERE):
    await lobby.open_game(HUNT, user_id, place, DeckChoice(HUNT.deck), Press())


@on_a_fake_clock
async def test_two_people_who_ask_at_once_get_one_game_for_each_channel(play):
    lobby = lobby_of(play)
    await gather(hunt(lobby, 1), hunt(lobby, 2), hunt(lobby, 1, Place(7, 9)))
    assert sorted(game.record.place.channel_id for game in play.games.live) == [8, 9]


@on_a_fake_clock
async def test_a_channels_game_keeps_its_marks_once_anyone_has_needed_them(play):
    lobby, marks = lobby_of(play), []
    await play.db.write(people.set_colourblind, 2, True)
    for user_id in (1, 2, 1):
        await hunt(lobby, user_id)
        marks += [game.look.marks for game in play.games.live]
    assert marks == [False, True, True]


@on_a_fake_clock
async def test_a_person_past_the_limit_of_new_games_starts_nothing(play):
    lobby = lobby_of(play)
    for _ in range(NEW_GAMES_A_MINUTE):
        await hunt(lobby, 1)
    with pytest.raises(LimitError, match="new games in a minute"):
        await hunt(lobby, 1, Place(7, 9))
    assert not play.games.live.in_channel(9)


@on_a_fake_clock
async def test_only_the_person_with_too_many_games_is_refused(play):
    lobby = lobby_of(play)
    for _ in range(LIVE_GAMES_A_PERSON):
        lobby.check_room(7, [1])
        await play.run()
    lobby.check_room(7, [2])
    with pytest.raises(LimitError, match="<@1> has 10 games going"):
        lobby.check_room(7, [2, 1])


@on_a_fake_clock
async def test_a_private_game_is_in_its_players_language_and_any_other_in_the_servers(play):
    lobby = lobby_of(play, "ko")
    records = [lobby.new_record(each, each.usual, HERE, [], (THREE_HAPS,)) for each in (DAILY, PRACTICE, HUNT)]
    assert [record.language for record in records] == ["en", "ko", "ko"]
