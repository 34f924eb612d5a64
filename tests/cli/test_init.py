import asyncio
import copy
import os
import pty
import sys

import pytest

from tests.rig.process import PACKAGE, BotProcess
from tests.rig.reading import haps_in
from triadbot.chat import permissions
from triadbot.settings import load_settings
from triadbot.standin.accounts import Install

PRESENCES = 1 << 13


def edits(discord):
    return [request for request in discord.traffic.log if request.line.startswith("PATCH")]


def install(permissions, *scopes):
    return {"oauth2_install_params": {"scopes": list(scopes), "permissions": str(permissions)}}


async def test_a_new_application_is_set_up_and_a_second_run_changes_nothing(discord, triadbot, home):
    status, printed = await triadbot("init", typed=f"{discord.token}\ny\n")
    application, file = discord.application, home / ".env"
    assert status == 0
    assert printed.index("Message Content Intent") < printed.index("Go ahead?")
    assert permissions.invite_link(discord.bot.id, permissions.FULL) in printed
    assert str(home / "data" / "triadbot.db") in printed
    assert application.message_content
    assert application.icon
    assert "/help" in application.description
    assert application.install_settings == {
        Install.SERVER: install(permissions.FULL.value, "applications.commands", "bot"),
        Install.USER: install(0, "applications.commands"),
    }
    assert (file.read_text(), file.stat().st_mode & 0o777) == (f"DISCORD_TOKEN={discord.token}\n", 0o600)

    before = file.stat().st_ino, len(edits(discord))
    for typed in (discord.token, ""):
        status, printed = await triadbot("init", typed=typed)
        assert (status, "nothing was changed" in printed, "client_id" in printed) == (0, True, True)
    assert (file.stat().st_ino, len(edits(discord))) == before
    assert list(home.iterdir()) == [file]


@pytest.mark.parametrize(("answer", "status", "words"), [("n\n", 1, "Nothing"), ("\n", 1, "Nothing"), ("", 2, "--yes")])
async def test_nothing_changes_without_a_yes(discord, triadbot, home, answer, status, words):
    outcome, printed = await triadbot("init", typed=f"{discord.token}\n{answer}")
    assert (outcome, words in printed, edits(discord), list(home.iterdir())) == (status, True, [], [])


async def test_what_the_operator_has_chosen_stays(discord, triadbot):
    application = discord.application
    application.description, application.icon, application.other_intents = "Ours", "abc", PRESENCES
    application.installs = {Install.SERVER}
    chosen = install(permissions.LEAST.value, "applications.commands", "bot")
    application.install_settings = {Install.SERVER: copy.deepcopy(chosen)}
    assert (await triadbot("init", "--yes", typed=discord.token))[0] == 0
    assert (application.description, application.icon, application.other_intents) == ("Ours", "abc", PRESENCES)
    assert (application.installs, application.install_settings[Install.SERVER]) == (set(Install), chosen)


async def test_a_private_bot_that_goes_without_the_intent_gets_neither(discord, triadbot, monkeypatch):
    discord.application.public = False
    monkeypatch.setenv("TRIADBOT_MESSAGE_CONTENT", "false")
    assert (await triadbot("init", "--yes", typed=discord.token))[0] == 0
    assert (discord.application.message_content, discord.application.install_settings) == (False, {})


@pytest.mark.parametrize(
    "form", ["Bot {}", " '{}' \r", "\ufeff{}", "<{}>", 'DISCORD_TOKEN="bot {}"', "Authorization: Bot {}", "{0}{0}"]
)
async def test_what_is_pasted_along_with_the_token_is_dropped(discord, triadbot, home, form):
    discord.application.icon = "abc"
    assert (await triadbot("init", "--yes", typed=form.format(discord.token) + "\n"))[0] == 0
    assert (home / ".env").read_text() == f"DISCORD_TOKEN={discord.token}\n"


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("0f" * 32, "public key"),
        ("aB-_" * 8, "client secret"),
        ("1234567890123456789", "application's ID"),
        ("https://example.invalid/api/webhooks/1/x", "a link"),
        ("an.old.token", "reset the token"),
        ("\x16", "right click"),
        ("my bot's token", "not a token"),
        ("x" * 100_000, "not a token"),
        ("\n", "No token"),
    ],
    ids=lambda value: value[:20],
)
async def test_what_is_not_the_token_is_named_and_never_shown_or_kept(triadbot, home, pasted, words):
    status, printed = await triadbot("init", "--yes", typed=pasted)
    assert (status, words in printed, list(home.iterdir())) == (2, True, [])
    assert pasted not in printed.strip()


async def test_a_wrong_token_in_the_file_is_replaced(discord, triadbot, home):
    (home / ".env").write_text("DISCORD_TOKEN=<your token>\nTRIADBOT_TIMEZONE=Seoul\n")
    status, printed = await triadbot("init", "--yes", typed=discord.token)
    settings = load_settings()
    assert (status, "replace the token" in printed) == (0, True)
    assert (settings.token.get_secret_value(), str(settings.timezone)) == (discord.token, "Asia/Seoul")


async def test_a_file_that_others_can_read_is_made_private(discord, triadbot, home):
    (file := home / ".env").write_text(text := f"DISCORD_TOKEN='{discord.token}'")
    file.chmod(0o644)
    assert (await triadbot("init", "--yes"))[0] == 0
    assert (file.read_text(), file.stat().st_mode & 0o777) == (text, 0o600)


async def test_a_token_in_the_environment_needs_no_file_and_must_not_hide_another(discord, triadbot, home, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", discord.token)
    assert ((await triadbot("init", "--yes"))[0], list(home.iterdir())) == (0, [])
    monkeypatch.setenv("DISCORD_TOKEN", "an.old.token")
    status, printed = await triadbot("init", "--yes", typed=discord.token)
    assert (status, "another DISCORD_TOKEN" in printed) == (1, True)


async def test_an_edit_that_discord_refuses_loses_neither_the_token_nor_the_other_edits(discord, triadbot, home):
    discord.faults.fail("PATCH /applications/@me", 400)
    status, printed = await triadbot("init", "--yes", typed=discord.token)
    assert (status, "refused to switch on the Message Content Intent" in printed) == (2, True)
    assert discord.application.icon
    assert (await triadbot("init", "--yes"))[0] == 0
    assert discord.application.message_content


async def test_what_only_the_portal_can_mend_is_named(discord, triadbot):
    discord.application.requires_code_grant = True
    status, printed = await triadbot("init", "--yes", typed=discord.token)
    assert (status, "Switch off Requires OAuth2 Code Grant" in printed) == (1, True)


async def test_from_an_empty_folder_and_a_terminal_to_a_first_practice(discord):
    discord.bot.name = "결합"
    async with BotProcess(discord, autostart=False) as bot:
        del bot.env["DISCORD_TOKEN"], bot.env["TRIADBOT_DATABASE"]
        keyboard, terminal = pty.openpty()
        init = await asyncio.create_subprocess_exec(
            *(sys.executable, PACKAGE.parents[1] / "bot.py", "init"),
            cwd=bot.directory,
            # Output that is piped on Windows has this encoding.
            env=bot.env | {"PYTHONIOENCODING": "cp1252"},
            stdin=terminal,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        for question, answer in ((b"press Enter: ", discord.token), (b"[y/N] ", "yes")):
            await init.stdout.readuntil(question)
            os.write(keyboard, f"{answer}\n".encode())
        assert b"client_id" in (await init.communicate())[0]
        echoed = os.read(keyboard, 1000)
        os.close(keyboard), os.close(terminal)
        assert (init.returncode, echoed.strip()) == (0, b"yes")

        await bot.start()
        server = discord.add_server(with_bot=False)
        channel = discord.add_channel(server)
        discord.add_bot(server)
        assert haps_in(await discord.add_person("ann", server).run(channel, "practice").answer())
        assert (bot.directory / "data" / "triadbot.db").is_file()
