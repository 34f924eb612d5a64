from triadbot.chat import board_parts
from triadbot.chat.post import Post
from triadbot.chat.presenter import Presenter
from triadbot.chat.words import lines


class SuddenPresenter(Presenter):
    def line(self, scene, state, entry):
        return board_parts.scored_line(scene, entry, state.grid, state.rules)

    async def render(self, scene, state):
        if state.ending:
            return Post(lines(scene.news, "Sudden Hap is over"), [board_parts.solution(state.grid, "Answers")])
        keypad = board_parts.keypad(scene.record.id, state.deck)
        return Post(lines("Sudden Hap", scene.news), [board_parts.InPlay(state.grid, scene.look)], keypad)
