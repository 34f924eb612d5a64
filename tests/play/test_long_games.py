"""No action reads a game's whole log."""

from tests.game.tables import THREE_HAPS, trios
from tests.play.harness import now, on_a_fake_clock
from triadbot.game.formats.hunt import HUNT
from triadbot.play.judging import Request, judge
from triadbot.store.records import Player


class CountingLog(list):
    read = 0

    def __iter__(self):
        self.read += len(self)
        return super().__iter__()

    def __getitem__(self, index):
        found = super().__getitem__(index)
        self.read += len(found) if isinstance(index, slice) else 1
        return found


@on_a_fake_clock
async def test_judging_a_long_hunt_reads_each_line_once(play):
    await play.start(HUNT, [], (THREE_HAPS,))
    game, calls = play.game, 600
    log = game.record.lines = CountingLog(game.record.lines)
    for number in range(calls):
        player = Player(1 + number % 20, "Ann")
        request = Request(player=player, calls=trios("1-2-4"), at=now(), source_id=1 + number)
        judgement = judge(game, request, now(), None)
        log += judgement.lines
        game.record.players += judgement.joining
        game.state = judgement.state
        assert not judge(game, request, now(), None).lines
    assert len(log) == log.read == calls + 1
    assert game.record.replay() == game.state
