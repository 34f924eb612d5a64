from tests.club import labels_in, mentioned_in, said


async def test_a_board_is_paged_has_the_callers_row_and_costs_one_request(club):
    people = [club.join(f"P{number:02}") for number in range(1, 13)]
    for seconds, person in enumerate(people, 1):
        await club.solve(person, seconds=seconds)
    club.guild.remove_member(people[0])
    before = len(club.env.http_requests)
    shown = (await people[11].slash(club.channel, "leaderboard", board="practice")).response

    assert len(club.env.http_requests) == before + 1
    assert "🥇 P01 · 1.0 s" in shown.content
    assert "`10` P10 · 10.0 s\n…\n`12` **P12** · 12.0 s" in shown.content
    assert labels_in(shown) == [["Classic", "Finale", "Death Match"], ["Previous", "Next"]]
    own_copy = await club.ann.click(shown, label="Next")
    assert own_copy.ephemeral
    assert "You are not ranked" in said(own_copy)
    await people[11].click(shown, label="Next")
    assert "`11` P11" in club.last().content
    await people[11].click(shown, label="Finale")
    assert "Nobody is ranked yet" in club.last().content


async def test_names_on_a_board_stay_text(club):
    await club.solve(club.join(f"<@{club.bo.id}> ||x|| discord.gg/x <t:0>"))
    await club.cy.slash(club.channel, "leaderboard", board="practice")
    assert mentioned_in(club.last()) == club.notified(club.last()) == []
    assert not any(active in club.last().content for active in ("||", "gg/x", "<t:"))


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
