import pytest

from triadbot.cli.env_file import EnvFile
from triadbot.errors import SetupError
from triadbot.settings import ENV_FILE, load_settings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Zoë's\r\nA=1", "# Zoë's\r\nA=1\r\nDISCORD_TOKEN=a.b.c\r\n"),
        ("A=1\n\n\nDISCORD_TOKEN=\n\nB='2'", "A=1\n\n\nDISCORD_TOKEN=a.b.c\n\nB='2'"),
        ("DISCORD_TOKEN=old\rA=1\r", "DISCORD_TOKEN=a.b.c\rA=1\r"),
        ('export discord_token = "old"  # Ann\n', "export DISCORD_TOKEN=a.b.c  # Ann\n"),
        ("#DISCORD_TOKEN=x\nMY_DISCORD_TOKEN=y\n", "#DISCORD_TOKEN=x\nMY_DISCORD_TOKEN=y\nDISCORD_TOKEN=a.b.c\n"),
        ("DISCORD_TOKEN=x\nDISCORD_TOKEN=y\n", "DISCORD_TOKEN=a.b.c\nDISCORD_TOKEN=a.b.c\n"),
    ],
)
def test_only_the_token_changes(home, before, after, encoding):
    ENV_FILE.write_bytes(before.encode(encoding))
    EnvFile(ENV_FILE).save("a.b.c")
    assert ENV_FILE.read_bytes() == after.encode(encoding)
    assert load_settings().token.get_secret_value() == "a.b.c"


def test_a_link_stays_a_link(home):
    (real := home / "secrets").write_text("A=1\n")
    ENV_FILE.symlink_to(real)
    EnvFile(ENV_FILE).save("a.b.c")
    assert (ENV_FILE.is_symlink(), real.read_text()) == (True, "A=1\nDISCORD_TOKEN=a.b.c\n")


def test_a_token_that_the_bot_would_not_read_is_not_written(home):
    ENV_FILE.write_text(text := 'A="1\nDISCORD_TOKEN=\nB=2"\n')
    with pytest.raises(SetupError, match="quote"):
        EnvFile(ENV_FILE).save("a.b.c")
    assert ENV_FILE.read_text() == text


def test_a_failed_write_leaves_no_copy_of_the_token(home):
    ENV_FILE.mkdir()
    with pytest.raises(SetupError, match="Can't write"):
        EnvFile(ENV_FILE).save("a.b.c")
    assert [path.name for path in home.rglob("*")] == [".env"]
