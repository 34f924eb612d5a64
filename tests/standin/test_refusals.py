"""What Discord refuses a bot that uses its own token."""

import io

import aiohttp
import discord
import pytest

from tests.rig.standin import StandIn
from tests.standin.tiny_bot import USER_AGENT
from triadbot.standin import Overwrite, Permission
from triadbot.standin.limits import Rate
from triadbot.standin.permissions import EVERYONE

LIMITED = pytest.mark.parametrize("options", [{"rate_limits": True}])


def refused(code):
    return pytest.raises(discord.HTTPException, match=f"error code: {code}")


@pytest.fixture
async def ask(standin, all_at_once):
    """Makes a request with no library to pace or retry it."""
    async with aiohttp.ClientSession(headers=USER_AGENT | {"Authorization": f"Bot {standin.token}"}) as session:

        async def ask(method, path, body=None):
            async with session.request(method, standin.api_url + path, json=body) as response:
                return response.status, response.headers, await response.json()

        yield ask


@LIMITED
async def test_a_channel_takes_fifty_threads_in_five_minutes_and_its_headers_say_so(standin, ask, general):
    standin.limits.overall = Rate(100, 1)
    replies = [await ask("POST", f"/channels/{general.id}/threads", {"name": "match"}) for _ in range(51)]
    assert [status for status, _, _ in replies] == [200] * 50 + [429]
    headers = replies[0][1]
    assert (headers["X-RateLimit-Remaining"], round(float(headers["X-RateLimit-Reset-After"]))) == ("49", 300)
    assert replies[-1][2]["retry_after"] > 200


@LIMITED
@pytest.mark.parametrize(("old_after", "taken", "code"), [(3600, 5, 0), (0, 3, 30046)])
async def test_edits_have_a_bucket_and_those_of_old_messages_a_cap(standin, ask, general, old_after, taken, code):
    standin.limits.old_after = old_after
    _, _, sent = await ask("POST", f"/channels/{general.id}/messages", {"content": "board"})
    path = f"/channels/{general.id}/messages/{sent['id']}"
    replies = [await ask("PATCH", path, {"content": "edited"}) for _ in range(taken + 1)]
    assert [status for status, _, _ in replies] == [200] * taken + [429]
    assert replies[-1][2]["code"] == code


async def test_a_403_and_a_429_count_as_invalid_unless_the_limit_is_shared(standin, ask, general):
    standin.faults.fail("GET *", 403)
    standin.faults.fail("GET *", 404)
    standin.faults.throttle("GET *")
    standin.faults.throttle("GET *", shared=True)
    assert [(await ask("GET", f"/channels/{general.id}"))[0] for _ in range(4)] == [403, 404, 429, 429]
    assert standin.traffic.invalid == 2


async def test_enough_invalid_requests_for_a_ban_fail_the_test():
    async def ask_without_a_token(times):
        async with StandIn() as standin, aiohttp.ClientSession(headers=USER_AGENT) as session:
            standin.traffic.ban = Rate(5, 60)
            for _ in range(times):
                await session.get(f"{standin.api_url}/users/@me")

    await ask_without_a_token(4)
    with pytest.raises(AssertionError, match=r"ban.*401 GET /users"):
        await ask_without_a_token(5)


async def test_an_overwrite_takes_only_bits_held_in_the_rooms_category(standin, connect, server, ann):
    category = standin.add_category(server)
    room = standin.add_channel(server, "room", category=category)
    standin.deny_bot(category, Permission.ADD_REACTIONS)
    channel = (await connect()).get_channel(room.id)
    everyone = channel.guild.default_role
    assert channel.permissions_for(channel.guild.me).add_reactions
    assert channel.category.id == category.id
    await channel.set_permissions(everyone, send_messages=False)
    with refused(50013):
        await channel.set_permissions(everyone, add_reactions=False)
    standin.set_overwrite(room, standin.bot.id, Overwrite(allow=Permission.MANAGE_ROLES))
    await channel.set_permissions(everyone, add_reactions=False)


async def test_a_server_can_demand_two_factors_for_moderation_alone(standin, server, channel):
    server.two_factor = True
    await (await channel.send("its own")).delete()
    with refused(60003):
        await channel.set_permissions(channel.guild.default_role, send_messages=False)
    standin.application.owner_has_two_factor = True
    await channel.set_permissions(channel.guild.default_role, send_messages=False)


async def test_adding_to_a_closed_thread_takes_a_moderator_and_a_member_who_sees_its_parent(
    standin, server, general, channel, ann
):
    closed, open_ = [await channel.create_thread(name="match", invitable=invitable) for invitable in (False, True)]
    await closed.add_user(ann)
    standin.set_bot_permissions(server, EVERYONE | Permission.MANAGE_MESSAGES)
    with refused(50001):
        await closed.add_user(ann)
    await open_.add_user(ann)
    await (await closed.edit(invitable=True)).add_user(ann)
    standin.set_overwrite(general, ann.id, Overwrite(deny=Permission.VIEW_CHANNEL))
    with refused(50001):
        await open_.add_user(ann)
    standin.remove_member(server, ann)
    with refused(10007):
        await open_.add_user(ann)


async def test_a_locked_thread_reopens_only_for_a_moderator(standin, server, channel, general, ann):
    created = await channel.create_thread(name="match", type=discord.ChannelType.public_thread)
    thread = await general.next_thread()
    standin.archive(thread, locked=True)
    with pytest.raises(PermissionError):
        ann.say(thread, "hello")
    with pytest.raises(PermissionError, match="archived"):
        ann.run(thread, "play")
    standin.set_bot_permissions(server, EVERYONE)
    with refused(160005):
        await created.send("hello")


async def test_a_forum_may_need_a_tag_and_a_server_has_a_cap_on_threads(standin, connect, server):
    forum = standin.add_channel(server, "matches", forum=True)
    forum.required_tag, server.thread_cap = 7, 1
    channel = (await connect()).get_channel(forum.id)
    assert channel.flags.require_tag
    with refused(40067):
        await channel.create_thread(name="match", content="hello")
    await channel.create_thread(name="match", content="hello", applied_tags=channel.available_tags)
    with refused(160006):
        await channel.create_thread(name="match", content="hello", applied_tags=channel.available_tags)


async def test_a_voice_channels_chat_needs_connect(standin, connect, server):
    voice = standin.add_channel(server, "lounge", voice=True)
    channel = (await connect()).get_channel(voice.id)
    assert isinstance(channel, discord.VoiceChannel)
    await channel.send("hello")
    standin.deny_bot(voice, Permission.CONNECT)
    with refused(50013):
        await channel.send("hello")


async def test_only_a_role_below_the_bots_can_be_given_and_taken(standin, connect, server, ann):
    low, high = standin.add_role(server, "champion"), standin.add_role(server, "staff", above_bot=True)
    guild = (await connect()).get_guild(server.id)
    member = await guild.fetch_member(ann.id)
    assert [guild.get_role(role.id).is_assignable() for role in (low, high)] == [True, False]
    await member.add_roles(low)
    assert server.members[ann] == [low]
    with refused(50013):
        await member.add_roles(high)
    await member.remove_roles(low)
    assert server.members[ann] == []
    standin.delete_role(server, low)
    with refused(10011):
        await member.add_roles(low)


async def test_a_person_can_refuse_dms(bot, ann):
    ann.accepts_dms = False
    with refused(50007):
        await (await bot.fetch_user(ann.id)).send("hello")


async def test_a_reply_needs_its_message_and_the_history(standin, channel, general, ann):
    said = ann.say(general, "hap")
    target = channel.get_partial_message(said.id)
    await target.reply("yes")
    ann.delete(said)
    with refused(50035):
        await target.reply("gone")
    await channel.send("gone", reference=target.to_reference(fail_if_not_exists=False))
    standin.deny_bot(general, Permission.READ_MESSAGE_HISTORY)
    with refused(160002):
        await target.reply("no")


async def test_a_file_is_at_most_ten_mebibytes(channel):
    with refused(40005):
        await channel.send(file=discord.File(io.BytesIO(bytes((10 << 20) + 1)), "games.csv"))


async def test_a_nonce_is_not_kept_with_its_message(channel):
    sent = await channel.send("result", nonce="game-1")
    assert (sent.nonce, (await channel.fetch_message(sent.id)).nonce) == ("game-1", None)


SLASH = {"name": "play", "description": "Play"}
OPTION = {"type": 3, "name": "deck", "description": "A deck"}


@pytest.mark.parametrize(
    "command",
    [
        {"name": "Play"},
        {"description": "x" * 101},
        {"description_localizations": {"kr": "놀이"}},
        {"description_localizations": {"ko": "놀" * 101}},
        {"name_localizations": {"ko": "두 낱말"}},
        {"options": [OPTION, OPTION | {"name": "level", "required": True}]},
        {"options": [OPTION, OPTION | {"name": "level", "name_localizations": {"ko": "deck"}}]},
        {"options": [OPTION | {"name": name, "name_localizations": {"ko": "덱"}} for name in "ab"]},
        {"options": [OPTION | {"name": name, "choices": [{"name": "x" * 100, "value": 1}] * 25} for name in "abcd"]},
        {"integration_types": [2]},
    ],
)
async def test_a_sync_beyond_discords_limits_is_refused_whole(standin, ask, command):
    status, _, body = await ask("PUT", "/applications/1/commands", [SLASH | command])
    assert (status, body["code"], standin.application.commands) == (400, 50035, [])


async def test_a_sync_must_carry_the_launch_command(standin, ask):
    standin.application.add_launch_command()
    _, _, before = await ask("GET", "/applications/1/commands")
    assert (await ask("PUT", "/applications/1/commands", [SLASH]))[2]["code"] == 50240
    _, _, after = await ask("PUT", "/applications/1/commands", [SLASH, *before])
    assert [(each["name"], each["integration_types"]) for each in after] == [("play", [0, 1]), ("launch", [0, 1])]


async def test_translations_are_listed_only_when_asked_for(ask):
    await ask("PUT", "/applications/1/commands", [SLASH | {"description_localizations": {"ko": "놀이"}}])
    listed = [(await ask("GET", f"/applications/1/commands{query}"))[2] for query in ("", "?with_localizations=true")]
    assert [each.get("description_localizations") for (each,) in listed] == [None, {"ko": "놀이"}]


async def test_a_request_without_a_bots_user_agent_is_blocked(standin):
    async with aiohttp.request("POST", f"{standin.api_url}/interactions/1/token/callback") as response:
        assert (response.status, (await response.json())["code"]) == (403, 40333)


@pytest.mark.parametrize("drops", [True, False])
async def test_an_edit_keeps_the_files_that_it_names_and_perhaps_no_others(standin, channel, drops):
    standin.drops_unnamed_files = drops
    sent = await channel.send("one", file=discord.File(io.BytesIO(b"png"), "a.png"))
    assert (await sent.edit(content="two", attachments=sent.attachments)).attachments == sent.attachments
    assert (await sent.edit(content="three")).attachments == ([] if drops else sent.attachments)


def installs(kind, permissions, *scopes):
    return {
        "integration_types_config": {kind: {"oauth2_install_params": {"scopes": scopes, "permissions": permissions}}}
    }


@pytest.mark.parametrize(
    ("edit", "public"),
    [
        ({"description": "x" * 401}, True),
        ({"icon": "data:image/png;base64,AAAA"}, True),
        ({"integration_types_config": {}}, True),
        (installs("1", "0", "bot"), True),
        (installs("0", "2048", "applications.commands"), True),
        (installs("0", "2048", "bot"), False),
    ],
)
async def test_a_refused_edit_of_the_application_changes_nothing(standin, ask, edit, public):
    standin.application.public = public
    before = standin.application.payload()
    status, _, body = await ask("PATCH", "/applications/@me", edit | {"flags": 0})
    assert (status, body["code"], standin.application.payload()) == (400, 50035, before)
