from tests.club import said


def rename(club, member, nick):
    club.env.backend.get_member(club.guild.id, member.id).nick = nick


async def test_a_ranking_has_the_name_last_seen(club):
    await club.solve(club.ann)
    rename(club, club.ann, "Annika")
    await club.ann.slash(club.channel, "help", topic="privacy")
    assert "Annika" in said(await club.bo.slash(club.channel, "leaderboard", board="practice"))


async def test_no_name_is_kept_for_someone_who_only_looks(club):
    await club.ann.slash(club.channel, "help", topic="privacy")
    export = await (await club.ann.slash(club.channel, "mydata export")).response.attachments[0].read()
    assert b"Ann" not in export
