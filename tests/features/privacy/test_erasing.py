"""What is deleted is gone from the disk too, while the bot still runs."""

from triadbot.features.servers import memberships


def files_that_name(club, name):
    return [file.name for file in club.parts.db.file.parent.iterdir() if name.encode() in file.read_bytes()]


async def test_a_deleted_persons_name_is_in_no_file(club):
    person = club.join("Zebulon")
    await club.solve(person)
    await club.solve(person, "daily")
    assert files_that_name(club, "Zebulon")
    await person.click((await person.slash(club.channel, "mydata delete")).response, label="Delete")
    assert files_that_name(club, "Zebulon") == []


async def test_the_names_of_an_expired_server_are_in_no_file(club):
    await club.solve(club.join("Zebulon"))
    await club.parts.db.write(memberships.set_left, club.guild.id, 1)
    assert files_that_name(club, "Zebulon")
    await club.wait(24 * 60 * 60)
    await club.sweep()
    assert files_that_name(club, "Zebulon") == []
