import aiohttp
import pytest

from tests.rig.standin import StandIn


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
async def test_an_edit_that_discord_would_refuse_changes_nothing(edit, public):
    async with StandIn() as discord, aiohttp.ClientSession() as session:
        discord.application.public = public
        before = discord.application.payload()
        headers = {"Authorization": f"Bot {discord.token}", "User-Agent": "DiscordBot (test, 1)"}
        response = await session.patch(f"{discord.api_url}/applications/@me", json=edit | {"flags": 0}, headers=headers)
        assert (response.status, (await response.json())["code"]) == (400, 50035)
        assert discord.application.payload() == before
