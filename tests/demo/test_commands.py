import pytest

from triadbot.demo.actions import Actor
from triadbot.demo.chat import Chat, History
from triadbot.demo.commands import commands_in, read_command
from triadbot.demo.server import GAMES, MATCHES
from triadbot.demo.suggestions import Suggester
from triadbot.demo.view import View
from triadbot.errors import PlayerError
from triadbot.standin import Message, Overwrite, Permission, StandIn, Upload


def option(name, kind, **more):
    return {"name": name, "type": kind, "description": f"About {name}", **more}


FORMATS = [
    {"name": "Show rules", "value": "show"},
    {"name": "Death Match", "value": "deathmatch", "name_localizations": {"ko": "데스매치"}},
]
START = [
    option("first", 6, required=True),
    option("format", 3, choices=FORMATS),
    option("quick", 5),
    option("rounds", 4, min_value=1, max_value=30),
    option("title", 3, max_length=20),
    option("forum", 7, channel_types=[15]),
    option("role", 8),
    option("file", 11),
]
PICTURES = [option(name, 11) for name in ("first", "second", "third")]
COMMANDS = commands_in(
    [
        option("hap", 1, options=[option("cards", 3, required=True)]),
        option("help", 1),
        option("deck", 1, options=PICTURES, default_member_permissions=str(Permission.MANAGE_THREADS.value)),
        option(
            "referee",
            1,
            options=[option("start", 1, options=START), option("void", 1)],
            default_member_permissions=str(Permission.MANAGE_THREADS.value),
            contexts=[0],
        ),
    ]
)


@pytest.fixture
def chat():
    return Chat(StandIn(bot_id=5))


def read(chat, text, **files):
    command, options = read_command(COMMANDS, text, chat.server, files)
    return command.name, {name: getattr(value, "name", value) for name, value in options.items()}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("first:Bo", {}),
        ("@bo", {}),
        ("first: <@1456074443980800010>  quick:", {}),
        ("format:Death Match first:Bo", {"format": "deathmatch"}),
        ("Bo Format:데스매치 quick:True rounds:3", {"format": "deathmatch", "quick": True, "rounds": 3}),
        ("Bo title:Sat 21:00, cup: one", {"title": "Sat 21:00, cup: one"}),
        ('Bo title:"a rounds: b"', {"title": "a rounds: b"}),
        ("Bo\nforum:#matches role:@Champion", {"forum": "matches", "role": "Champion"}),
    ],
)
def test_a_command_is_read_as_it_is_typed_or_pasted(chat, text, options):
    assert read(chat, f"/referee  start {text}") == ("referee start", {"first": "Bo", **options})


def test_a_chosen_file_goes_to_the_option_that_takes_one(chat):
    for text in ("/referee start Bo", "/referee start Bo file:grids"):
        assert read(chat, text, grids=b"1")[1]["file"] == Upload("grids", b"1")
    with pytest.raises(PlayerError, match="takes no file"):
        read(chat, "/help", grids=b"1")


def test_three_files_fill_the_options_that_name_them_and_then_the_others_and_none_is_dropped(chat):
    _, options = read(chat, "/deck first:c", a=b"A", b=b"B", c=b"C")
    assert options == {"first": Upload("c", b"C"), "second": Upload("a", b"A"), "third": Upload("b", b"B")}
    with pytest.raises(PlayerError, match="no option left for b"):
        read(chat, "/referee start Bo", a=b"A", b=b"B")


@pytest.mark.parametrize(("name", "role"), [("Ann", "Cast"), ("Host", "Admins"), ("Host", "Triad Hunt")])
def test_only_an_admin_gives_roles_and_only_those_below_their_own(chat, name, role):
    with pytest.raises(PlayerError, match="can't give or take"):
        Actor(chat, chat.people[name]).do({"type": "role", "person": "Bo", "role": role, "has": True})
    assert chat.server.members[chat.people["Bo"]] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("/hepl", "Did you mean /help?"),
        ("/", "Type / to see them all"),
        ("/referee", "goes on with start or void"),
        ("/help me", "no option for “me”"),
        ("/hap", "needs cards"),
        ("/hap deck:classic", "no option “deck”"),
        ("/hap cards:1 cards:2", "given twice"),
        ("/referee start Zed", "Choose Triad Hunt, Ann"),
        ("/referee start Bo title:Cup ronds:3", "no option “ronds”"),
        ("/referee start Bo format:chess", "Choose show or deathmatch"),
        ("/referee start Bo rounds:1.5", "whole number"),
        ("/referee start Bo rounds:31", "30 at most"),
        ("/referee start Bo forum:games", "Choose matches"),
        ("/referee start Bo file:grids.txt", "Choose the file"),
        (f"/referee start Bo title:{'a' * 21}", "that is 21"),
    ],
)
def test_a_refusal_names_its_cause(chat, text, cause):
    with pytest.raises(PlayerError) as refusal:
        read(chat, text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "completed"),
    [
        ("Ann", "/", ["/hap ", "/help "]),
        ("Host", "/vo", ["/referee void "]),
        ("Host", "/referee ", ["/referee start ", "/referee void "]),
        ("Host", "/referee start first:b", ["/referee start first:Bo "]),
        ("Host", "/referee start Bo fo", ["/referee start Bo format:", "/referee start Bo forum:"]),
        ("Host", "/referee start Bo format:death m", ["/referee start Bo format:deathmatch "]),
        ("Host", "/referee start Bo quick: ", ["/referee start Bo quick:true ", "/referee start Bo quick:false "]),
    ],
)
async def test_the_box_is_offered_what_can_come_next(chat, name, text, completed):
    event = await Suggester(COMMANDS, chat.server, chat.people[name], chat.discord.channels[GAMES]).event_for(text)
    assert [item["text"] for item in event["items"]] == completed


def test_a_press_follows_its_button_to_the_boards_new_message(chat):
    discord, games = chat.discord, chat.discord.channels[GAMES]
    row = {"type": 1, "components": [{"type": 2, "style": 2, "label": "1", "custom_id": "key:1"}]}
    old, new = (Message(next(discord.ids), games, discord.bot, components=(row,)) for _ in range(2))
    discord.post(new)
    press = {"type": "press", "channel": GAMES, "message": old.id, "button": "key:1"}
    assert Actor(chat, chat.people["Ann"]).do(press).message is new


def test_each_person_sees_after_a_restart_what_they_saw_before(chat, tmp_path, caplog):
    discord, (ann, bo, *_) = chat.discord, chat.people.values()
    thread = discord.add_thread(discord.channels[GAMES], "secret", private=True, owner=discord.bot)
    thread.members.add(ann)
    ann.edit(ann.say(thread, "hello"), f"hello {bo.mention}")
    discord.archive(thread, locked=True)
    files = (discord.attach("games.csv", b"a,b"),)
    discord.post(Message(next(discord.ids), bo.dm, discord.bot, attachments=files, flags=1 << 6, viewer=bo))
    discord.set_overwrite(discord.channels[MATCHES], bo.id, Overwrite(deny=Permission.VIEW_CHANNEL.value))
    discord.give_role(chat.server, ann, list(chat.server.roles.values())[-1])
    passing = discord.add_channel(chat.server, "made for a moment")
    discord.set_overwrite(passing, bo.id, Overwrite(deny=Permission.VIEW_CHANNEL.value))
    ann.say(passing, "hello")
    History(tmp_path, chat).save()
    discord.delete_channel(passing)

    again = Chat(StandIn(bot_id=5))
    History(tmp_path, again).restore()
    for name, person in chat.people.items():
        assert View(again, again.people[name]).news() == View(chat, person).news()
    assert [len(View(chat, person).news()["messages"]) for person in chat.people.values()] == [1, 1, *[0] * 6, 1]

    (tmp_path / "chat.json").write_text("{")
    History(tmp_path, Chat(StandIn())).restore()
    assert "The games are not affected" in caplog.text
