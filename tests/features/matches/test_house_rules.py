from tests.club import Table, mentioned_in, said
from tests.rig.reading import grid_in, is_in_play


async def save(club, name, **options):
    return said(await club.host.slash(club.channel, "rules save", name=name, **options))


async def scores(club, person):
    game = (await club.games_of(person))[-1]
    return game["score"], game["opponent_score"]


async def test_a_set_is_saved_shown_offered_and_deleted_in_its_own_server_only(club):
    assert "Manage Threads" in said(await club.cy.slash(club.channel, "rules save", name="mine"))
    assert "Saved" in await save(club, "Friday *Cup*", base="tv", rounds=2, seconds=150, wrong=2)
    shown = said(await club.cy.slash(club.channel, "rules show", name="friday *cup*"))
    for words in (
        r"Friday \*Cup\*",
        "2 rounds · 150 s a turn",
        "5 s to name the cards",
        "**−2**",
        "up to 5 more rounds",
    ):
        assert words in shown
    offered = await club.cy.autocomplete(club.channel, "challenge", "rules", "")
    assert [each["value"] for each in offered] == ["Friday *Cup*", "tv", "tv4"]

    other = club.env.create_guild("Other")
    assert "Friday" not in said(await club.join("Dee", other).slash(other.create_text_channel("hall"), "rules show"))
    assert "Manage Threads" in said(await club.cy.slash(club.channel, "rules delete", name="Friday *Cup*"))
    await club.host.slash(club.channel, "rules delete", name="Friday *Cup*")
    assert "Friday" not in said(await club.cy.slash(club.channel, "rules show"))


async def test_what_cannot_be_saved_is_refused_by_name(club):
    assert "`rounds` must be from 1 to 30" in await save(club, "a", rounds=31)
    assert "`naming` does not fit" in await save(club, "a", base="deathmatch", naming=5)
    assert "built in" in await save(club, "TV")
    assert "built in" in said(await club.host.slash(club.channel, "rules delete", name="tv4"))
    assert "`name`" in await save(club, "x" * 33)
    for number in range(25):
        await save(club, f"{number:02} {'_' * 29}")
    assert "25 sets" in await save(club, "one more")
    assert "Saved" in await save(club, f"24 {'_' * 29}", base="deathmatch")
    listing = await club.cy.slash(club.channel, "rules show")
    assert sum(each.content.count("House rules") for each in (listing.response, *listing.followups)) == 27
    assert "AI does not play" in said(await club.ann.slash(club.channel, "play", rules=f"24 {'_' * 29}"))


async def test_a_match_and_its_rematch_keep_the_numbers_that_they_were_made_with(club):
    await save(club, "ours", deck="finale", wrong=7)
    posted = (await club.ann.slash(club.channel, "challenge", opponent=club.bo, rules="ours")).response
    await save(club, "ours", wrong=0)
    await club.host.slash(club.channel, "rules delete", name="ours")
    await club.bo.click(posted, label="Accept")
    table = Table(club, club.channel.threads[0], club.ann, club.bo)
    assert all(words in table.last.content for words in ("House rules “ours”", "**−7**", "Unrated"))
    await table.get_ready()
    await club.restart()
    caller = table.on_turn
    await table.type(caller, "gyul" if table.left else "hap 1 2 3")
    assert (grid_in(table.shown).deck, await scores(club, caller)) == ("finale", (-7, 0))
    await club.ann.slash(table.channel, "resign")
    assert "Nobody is ranked" in said(await club.cy.slash(club.channel, "leaderboard", board="show"))
    await club.bo.click((await club.ann.click(table.last, label="Rematch")).response, label="Accept")
    assert "**−7**" in table.last.content


async def test_under_tv_a_bare_hap_or_a_first_key_gives_five_seconds_for_the_cards(club):
    table = await club.match(rules="tv")
    first, second = table.on_turn, table.waiting
    await club.wait(9)
    await table.type(first, "Hap!")
    assert "name the cards" in table.last.content
    await club.wait(4)
    await table.type(first, table.left[0].replace("-", " "))
    assert (await scores(club, first), table.on_turn) == ((1, 0), second)

    await second.click(table.shown, label="1")
    await club.wait(6.1)
    assert "named no cards" in table.last.content
    assert (await scores(club, first), table.on_turn) == ((1, -1), first)

    await club.wait(9.5)
    low, *rest = table.left[0].split("-")
    await first.click(table.shown, label=low)
    await club.wait(4)
    await table.press(first, "-".join(rest))
    assert await scores(club, first) == (2, -1)


async def test_a_hap_after_the_turn_has_run_out_buys_no_time(club):
    table = await club.match(rules="tv")
    first = table.on_turn
    await club.wait(10.5)
    await table.type(first, "hap")
    await club.wait(0.6)
    assert (table.on_turn is first, await scores(club, first)) == (False, (0, 0))


async def test_under_tv4_only_gyul_counts_for_five_seconds_after_a_hap(club):
    table = await club.match(rules="tv4")
    first = table.on_turn
    await table.type(first, f"hap {table.left[0]}")
    assert (table.on_turn, "call Gyul or pass" in table.last.content) == (first, True)
    assert "only Gyul counts" in said(await first.click(table.shown, label="1"))
    await club.wait(6.1)
    assert (table.on_turn is first, await scores(club, first)) == (False, (1, 0))


async def test_the_ai_plays_tv4_to_the_end(club):
    await save(club, "short", base="tv4", rounds=2, tie="draw")
    await club.ann.slash(club.channel, "play", level="hard", rules="short")
    table = Table(club, club.channel.threads[0], club.ann)
    await table.get_ready()
    while not table.is_over:
        await (table.type(club.ann, "pass") if is_in_play(table.last) and mentioned_in(table.last) else club.wait(3))
    (game,) = await club.games_of(club.ann)
    assert (game["rounds"], game["outcome"]) == (2, "lost")


async def test_by_post_each_turn_notifies_and_a_restart_neither_notifies_nor_adds_time(club):
    await save(club, "post", seconds=86_400)
    table = await club.match(rules="post")
    first, second, before = table.on_turn, table.waiting, table.last.id
    await table.press(first, "pass")
    asked = table.last.id
    assert (asked != before, club.notified(table.last)) == (True, [second.id])
    await club.restart(down_for=20 * 3600)
    assert table.last.id == asked
    await club.wait(4 * 3600 + 2)
    assert club.notified(table.last) == [first.id]
    await club.wait(3 * 86_402)
    assert (await club.games_of(first))[0]["outcome"] == "abandoned"


async def test_silence_after_a_bare_hap_is_a_wrong_call_in_the_export(club):
    table = await club.match(rules="tv")
    silent, slow = table.on_turn, table.waiting
    await table.type(silent, "hap")
    await club.wait(6.01)
    await club.wait(11.01)
    ((call,), none) = [(await club.games_of(each))[0]["calls"] for each in (silent, slow)]
    assert (call["call"], call["cards"], call["verdict"], none) == ("hap", [], "wrong", [])
