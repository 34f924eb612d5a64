from sqlalchemy import select

from tests.club import said
from triadbot.store.tables import metadata


def every_row(db):
    return {name: db.execute(select(table)).all() for name, table in metadata.tables.items()}


async def test_a_refused_command_changes_nothing(club):
    channel, ann, bo = club.channel, club.ann, club.bo
    closed = club.guild.create_text_channel("closed")
    club.deny_bot(closed, send_messages=True)
    other_host = club.join("Dee", manage_threads=True)
    await other_host.slash(channel, "referee puzzle")
    await club.host.slash(channel, "rules save", name="ours", rounds=2)
    await ann.slash(channel, "practice")
    cards = {"shapes": "sun, heart, cloud", "colours": "red, blue, yellow", "backgrounds": "black, white, grey"}
    assert "Saved" in said(await club.host.slash(channel, "deck save", name="ours", **cards))
    await club.host.slash(channel, "setup matches", role=club.guild.create_role("Players"))
    await club.host.slash(channel, "setup bar", player=club.cy)
    await club.host.slash(channel, "rush")
    refused = [
        ("settings", {"colourblind": True, "language": "ko", "timezone": "Atlantis"}, "Atlantis"),
        ("settings", {"colourblind": True, "timezone": "Seoul", "remind": "teatime"}, "can't read"),
        ("settings", {"colourblind": True, "timezone": "Seoul", "remind": "9pm EST"}, "two zones"),
        ("setup daily", {"results": "each", "timezone": "Atlantis"}, "Atlantis"),
        ("setup daily", {"timezone": "Seoul", "channel": closed}, "Send Messages"),
        ("setup schedule", {"time": "9", "timezone": "Seoul", "channel": closed}, "Send Messages"),
        ("setup schedule", {"time": "25", "timezone": "Seoul", "channel": channel}, "no such time"),
        ("setup matches", {"threads": False, "private": True}, "Choose one"),
        ("setup strike", {"game": 99}, "number"),
        ("rules save", {"name": "ours", "rounds": 3, "passes": 99}, "`passes`"),
        ("rules delete", {"name": "tv"}, "built in"),
        ("referee puzzle", {}, "puzzle is open here"),
        ("referee puzzle", {"grids": "nonsense"}, "code"),
        ("referee start", {"first": ann, "second": bo, "at": "soon"}, "can't read"),
        ("referee start", {"first": ann, "second": bo, "grids": "nonsense"}, "code"),
        ("referee void", {"game": 99}, "no game"),
        ("challenge", {"opponent": bo, "at": "9pm", "timezone": "Atlantis"}, "Atlantis"),
        ("play", {"rules": "tv", "quick": True}, "`quick`"),
        ("practice", {"code": "nonsense"}, "code"),
        ("answer", {"grid": 5, "cards": "123"}, "only 3 grids"),
        ("tournament create", {"name": "Cup", "at": "yesterday"}, "can't read"),
        ("tournament create", {"name": "Cup", "deck": "ours", "at": "yesterday"}, "can't read"),
        ("tournament create", {"name": "Cup", "deck": "ours", "system": "knockout", "rounds": 3}, "`rounds`"),
        ("challenge", {"deck": "ours", "at": "in 40 days"}, "30 days"),
        ("rush", {"deck": "theirs"}, "no `deck`"),
        ("race", {"deck": "ours", "players": f"<@{ann.id}> <@{club.cy.id}>"}, "barred"),
        ("referee race", {"deck": "ours", "players": f"<@{ann.id}>", "at": "soon"}, "can't read"),
        ("deck save", {"name": "ours", **cards, "colours": "red, red, blue"}, "red"),
    ]
    await club.wait(10)
    before = await club.parts.db.read(every_row)
    for command, options, cause in refused:
        assert cause in said(await club.host.slash(channel, command, **options)), (command, options)
        assert await club.parts.db.read(every_row) == before, (command, options)


async def test_settings_that_are_given_together_all_change(club):
    text = said(await club.ann.slash(club.channel, "settings", colourblind=True, language="ko", timezone="Seoul"))
    assert "시간대" in text
    assert "Seoul" in text
    assert (await club.parts.looks.wanted_by(club.ann.id)).marks
