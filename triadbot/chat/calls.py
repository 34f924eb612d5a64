"""Passes calls to the engine, whether typed, pressed or made by command, and says why a call did not count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from triadbot.chat.boards import Board, Boards
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Post
from triadbot.chat.presenter import Keys, ShownRefusal
from triadbot.chat.sender import Sender
from triadbot.chat.words import lines, plain
from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Refusal
from triadbot.game.calls import Call
from triadbot.language import speaking, tr, tr_later
from triadbot.play.games import Games
from triadbot.play.judging import Judgement, Request
from triadbot.play.limits import CALLS_A_MINUTE, TOO_MANY_CALLS, Allowance
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Clock
from triadbot.store.records import Place, Player, Way

_REFUSALS = {
    Refusal.OVER: tr_later("That game is over."),
    Refusal.NOT_IN_THIS_FORMAT: tr_later("That is not a move in this game."),
    Refusal.NO_ROUND: tr_later("No round is in play yet."),
    Refusal.OUT_OF_TURN: tr_later("It's not your turn. That cost you nothing."),
    Refusal.EARLY: tr_later("That was sent before your turn began. It cost you nothing."),
    Refusal.LATE: tr_later("That came after the time ran out. It cost you nothing."),
    Refusal.OLD_KEYPAD: tr_later("Those buttons are from an earlier round. Use the newest message."),
    Refusal.PAUSED: tr_later("The match is paused."),
    Refusal.NOT_PAUSED: tr_later("The match is not paused."),
    Refusal.ALREADY_READY: tr_later("You are ready already."),
    Refusal.NOT_READY: tr_later("You are not ready, so there is nothing to take back."),
    Refusal.BEGUN: tr_later("The match has begun."),
    Refusal.CARDS_DUE: tr_later("You have called Hap, so name its three cards now."),
    Refusal.ONLY_GYUL: tr_later("After your Hap, only Gyul counts. That cost you nothing."),
    Refusal.GYUL_FIRST: tr_later("Call Gyul first, to say that you have found every Hap. Then list them."),
    Refusal.LIST_DUE: tr_later("It is your turn already: list every Hap in one message."),
    Refusal.NOTHING_TO_REPLAY: tr_later(
        "There is no round to replay: none was dealt, or the match did not end on a round."
    ),
    Refusal.OTHER_ROUND: tr_later("That is no longer the last round, so nothing was taken back."),
    Refusal.WOULD_WIN: tr_later(
        "In a Death Match a point is a round won, and that many would win the match. Give fewer, or `/referee award`."
    ),
    Refusal.TOO_OLD: tr_later("That match ended more than a day ago, so its result stands."),
    Refusal.TOO_MANY_CALLS: tr_later("You have made as many calls as one game allows."),
}

NOT_RECORDED = tr_later("That was not recorded, as I can't reach my database just now. Try again in a moment.")


def why_refused(refusal: Refusal) -> str:
    return tr(_REFUSALS[refusal])


@dataclass(frozen=True, slots=True)
class Caller:
    """Who made a call, where and when. `source_id` is the id of their message or interaction."""

    user_id: int
    player: Player
    place: Place
    source_id: int
    at: int
    interaction: Interaction | None = None

    @classmethod
    def of(cls, interaction: Interaction) -> Caller:
        return cls(
            interaction.user_id, interaction.player, interaction.place, interaction.raw.id, interaction.at, interaction
        )

    @property
    def way(self) -> Way:
        if not self.interaction:
            return Way.TYPED
        return Way.KEYPAD if self.interaction.pressed else Way.COMMAND


class CallTaker:
    def __init__(self, games: Games, clock: Clock, boards: Boards, sender: Sender) -> None:
        self._games, self._boards, self._sender = games, boards, sender
        self.calls_a_minute = Allowance(clock, CALLS_A_MINUTE, TOO_MANY_CALLS)

    async def take(
        self,
        game: LiveGame,
        caller: Caller,
        *calls: Call,
        actions: Sequence[Action] = (),
        deal: int | None = None,
    ) -> Judgement:
        """Passes calls or actions to the engine, and returns its judgement. Raises StoreError if they were not stored.

        A call that counts clears the number keys that its caller had pressed.
        """
        board = self._boards[game]
        down, counted = board.keys.get(caller.user_id), False
        if calls:
            board.keys[caller.user_id] = Keys(caller.player, frozenset(), game.state.floor, caller.at)
        if caller.interaction and not caller.interaction.pressed:
            board.follow(caller.interaction)
        request = Request(
            actions,
            caller.player,
            caller.source_id,
            place=caller.place,
            reply=caller.interaction,
            deal=deal,
            calls=calls,
            at=caller.at,
            way=caller.way,
        )
        try:
            judgement = await self._games.act(game, request)
            counted = bool(judgement.lines or judgement.asked_again)
            return judgement
        finally:
            if calls and not counted:
                _put_keys_back(board, caller.user_id, down)

    async def take_interaction(
        self,
        game: LiveGame,
        interaction: Interaction,
        *calls: Call,
        actions: Sequence[Action] = (),
        deal: int | None = None,
    ) -> None:
        """Passes the calls or actions of a command, button or form to the engine, and responds to the person."""
        self.calls_a_minute.spend(interaction.user_id)
        judgement = await self.take(game, Caller.of(interaction), *calls, actions=actions, deal=deal)
        if judgement.is_shown:
            return
        if judgement.refusal and interaction.pressed:
            await self.refuse_press(game, interaction, judgement.refusal)
            return
        if judgement.refusal:
            raise PlayerError(why_refused(judgement.refusal))
        presenter, name = self._boards[game].presenter, plain(interaction.player.name)
        with speaking(game.language):
            text = lines(*(presenter.unannounced(name, line.entry.action) for line in judgement.lines))
        if text and not interaction.pressed:
            await self._sender.send(interaction.place.channel_id, Post(text, silent=True), interaction=interaction)
        else:
            await interaction.acknowledge()

    async def refuse_press(self, game: LiveGame, interaction: Interaction, refusal: Refusal) -> None:
        """Tells a person why their press was refused, at most once a turn, and on the board where that is possible.

        Private replies would pile up and push the board off a phone's screen.
        """
        board, turn = self._boards[game], game.state.turn
        if not board.note_refusal(interaction.user_id, turn, refusal):
            await interaction.acknowledge()
        elif board.presenter.shows_refusal(game.state, refusal):
            board.refusals[interaction.user_id] = ShownRefusal(interaction.player, refusal, turn)
            await self._games.answer_key(game, interaction)
        else:
            raise PlayerError(why_refused(refusal))

    def tells_spectator(self, game: LiveGame, press: Interaction) -> bool:
        """Returns whether to tell a spectator who pressed a key that they can't play: in a match, once a turn."""
        return self._boards[game].note_refusal(press.user_id, game.format.pace.turn_of(game.state.turn, press.at), None)


def _put_keys_back(board: Board, user_id: int, down: Keys | None) -> None:
    """Restores a person's pressed keys after a call that did not count, and keeps any keys pressed since."""
    since = board.keys.pop(user_id, None)
    if since and since.numbers:
        both = since.numbers ^ down.numbers if down and down.floor == since.floor else since.numbers
        board.keys[user_id] = replace(since, numbers=both) if len(both) < 3 else since
    elif down:
        board.keys[user_id] = down
