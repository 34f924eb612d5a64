from tests.faults.test_two_processes import cluster  # noqa: F401
from tests.rig.reading import haps_in
from triadbot.standin import Permission


async def test_a_dm_to_one_process_answers_a_puzzle_in_a_private_thread_of_the_other(cluster):  # noqa: F811
    discord, _, (here, there), (ann, bo) = cluster
    host = discord.add_person("host", there.server, permissions=Permission.MANAGE_THREADS)
    role, stranger = discord.add_role(there.server, "League"), discord.add_person("stranger", here.server)
    thread = discord.add_thread(there, private=True, owner=discord.bot)
    thread.members |= {host, ann}
    await host.run(thread, "referee puzzle", role=role).answer()
    hap = haps_in(post := await thread.next_message())[0]

    async def answer(person):
        return (await person.run(person.dm, "answer", grid=1, cards=hap).answer()).content

    assert "only for holders" in await answer(ann)
    for person in (ann, bo):
        discord.give_role(there.server, person, role)
    assert "no puzzle" in await answer(bo)
    assert "no puzzle" in await answer(stranger)
    assert f"Grid 1: {hap}" in await answer(ann)
    assert "- ann" in (await host.run(thread, "referee entries").answer()).content
    assert "ann · **1**" in (await host.run(thread, "referee close").answer()).content
    assert "closed" in (await ann.press(post, "Answer").answer()).content
    assert "no puzzle" in await answer(ann)
    (file,) = (await host.run(thread, "referee export").answer()).attachments
    assert f"<@{ann.id}>,ann,finished,1,".encode() in file.data
