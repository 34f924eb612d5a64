from triadbot.ui.formats import common
from triadbot.ui.formats.scene import Presenter
from triadbot.ui.outbound.post import Post
from triadbot.ui.words import lines


class SuddenPresenter(Presenter):
    def line(self, scene, state, entry):
        return common.scored_line(scene, entry, state.grid, state.rules)

    async def render(self, scene, state):
        if state.ending:
            return Post(lines(scene.news, "Sudden Hap is over"), [common.solution(state.grid, "Answers")])
        keypad = common.keypad(scene.record.id, state.deck)
        return Post(lines("Sudden Hap", scene.news), [common.InPlay(state.grid, scene.look)], keypad)
