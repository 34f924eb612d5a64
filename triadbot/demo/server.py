"""Builds the demo's simulated Discord server, with its channels, roles and people, and runs `/setup` in it once."""

from __future__ import annotations

from triadbot.features.schedules import queries
from triadbot.language import tr_later
from triadbot.resources import help_text
from triadbot.standin import Message, Permission, Person, Role, Server, StandIn
from triadbot.standin.permissions import BOT
from triadbot.store import once
from triadbot.store.database import Database

# Stored games name these ids, so none may change. The first 11 are in the oldest demo databases too.
_FIRST_ID = 1456074443980800000
BOT_ID, SERVER_ID = _FIRST_ID + 1, _FIRST_ID + 2
GAMES, LOUNGE, DAILY, MATCHES = (_FIRST_ID + number for number in (5, 6, 20, 21))
HOST = "Host"
_PEOPLE = {"Ann": 9, "Bo": 10, "Cy": 12, "Di": 13, "Eli": 14, "Fay": 15, "Gus": 16, "Ivy": 17, HOST: 11}
_DM_OFFSET = 100
_ROLES = {
    "Admins": (7, Permission.MANAGE_GUILD | Permission.MANAGE_ROLES | Permission.MENTION_EVERYONE),
    "Hosts": (8, Permission.MANAGE_THREADS | Permission.MANAGE_MESSAGES),
}
_PLAIN_ROLES = {"Cast": 31, "Champion": 30}
CHANNELS = {GAMES: "games", DAILY: "daily", MATCHES: "matches", LOUNGE: "lounge"}
TOPICS = {
    GAMES: tr_later("Practice, hunts, puzzles and challenges"),
    DAILY: tr_later("One grid a day, the same for everyone"),
    MATCHES: tr_later("Each match gets a post here"),
    LOUNGE: tr_later("A member room: a Death Match locks its players out"),
}
_SET_UP = "the demo's server is set up"


def make_server(discord: StandIn) -> tuple[Server, dict[str, Person]]:
    server = discord.add_server("Triad Hunt demo", id=SERVER_ID, with_bot=False)
    discord.add_bot(server, BOT | Permission.MANAGE_MESSAGES | Permission.MANAGE_CHANNELS)
    for channel_id, name in CHANNELS.items():
        discord.add_channel(server, name, forum=channel_id == MATCHES, id=channel_id)
    people = {name: discord.add_person(name, server, id=_FIRST_ID + number) for name, number in _PEOPLE.items()}
    for person in people.values():
        discord.dm(person, id=person.id + _DM_OFFSET)
    for name, (number, permissions) in _ROLES.items():
        role = discord.add_role(server, name, permissions, above_bot=True, id=_FIRST_ID + number)
        discord.give_role(server, people[HOST], role)
    for name, number in _PLAIN_ROLES.items():
        discord.add_role(server, name, id=_FIRST_ID + number)
    return server, people


def roles_given_by(person: Person, server: Server) -> list[Role]:
    """Returns the roles that this person may give and take. As on Discord, an admin can't change who the admins are."""
    if not any(role.permissions & Permission.MANAGE_ROLES for role in server.members[person]):
        return []
    roles = (role for role in server.roles.values() if role.id != server.id and not role.managed)
    return [role for role in roles if not role.permissions & Permission.MANAGE_ROLES]


def greeting(discord: StandIn) -> Message:
    button = {"type": 2, "style": 1, "label": "First lesson", "custom_id": "lesson"}
    row = {"type": 1, "components": [button]}
    return Message(next(discord.ids), discord.channels[GAMES], discord.bot, help_text("demo"), components=(row,))


async def is_set_up(db: Database) -> bool:
    return await db.read(once.note, _SET_UP) is not None


async def set_up(discord: StandIn, host: Person, db: Database) -> None:
    """Runs the `/setup` commands that a new server's admin would, and stores a note that this has been done.

    The note stops later starts from overwriting a visitor's own settings. Choosing the forum also undoes the
    `threads: false` that the demo's first release stored.
    """
    channels = discord.channels
    games = channels[GAMES]
    await host.run(games, "setup matches", forum=channels[MATCHES]).answer()
    await host.run(games, "setup room", channel=channels[LOUNGE]).answer()
    if not any(each.post.key == "daily" for each in await db.read(queries.of_server, SERVER_ID)):
        scheduled = await host.run(games, "setup schedule", channel=channels[DAILY], time="00:00").answer()
        await host.click(scheduled, "postnow:daily").answer()
    await db.write(once.set_note, _SET_UP, "yes")
