"""Shows live games on Discord, by having the format's presenter word the news and then updating the game's board."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from triadbot.chat.boards import Board, BoardChange, Boards, as_silent
from triadbot.chat.gateway import GatewayCheck
from triadbot.chat.ids import time_of, time_of_edit
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Post
from triadbot.chat.presenter import Scene
from triadbot.chat.words import in_parts, lines, plain
from triadbot.game.actions import RULINGS, Entry, Kind
from triadbot.language import speaking
from triadbot.play.display import Delivery, News, OutOfReachError
from triadbot.play.games import Games
from triadbot.play.limits import Allowance
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Clock, Urgency, urgency, with_urgency
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER

LAST_VERDICTS = 3
_ROOM_FOR_VERDICTS = 1000

# A deleted board is posted again only this often, since another bot may be deleting everything in the channel.
REPOSTS_A_MINUTE = 3


@dataclass(frozen=True, slots=True)
class Opening:
    """Holds a match's opening post, and the command or press that the post responds to, if any.

    The post is worded before the match exists, since a forum's thread must open with a post.
    """

    post: Post
    interaction: Interaction | None = None
    sent_as: int | None = None

    async def acknowledge(self) -> None:
        if self.interaction:
            await self.interaction.acknowledge()


@dataclass(frozen=True, slots=True)
class DiscordDisplay:
    db: Database
    clock: Clock
    boards: Boards
    gateway: GatewayCheck
    reads_messages: Callable[[], bool]
    before_board: Callable[[LiveGame, News], Awaitable[list[str]]]
    """This calls each feature's `before_board`, and returns their lines of text to put above the board."""

    async def tell(self, game: LiveGame, news: News) -> Delivery:
        board = self.boards[game]
        level = Urgency.TURN if game.format.pace.has_turns or news.reply else urgency()
        with speaking(game.language), with_urgency(level):
            if isinstance(news.reply, Opening):
                return await self._open(game, board, news, news.reply)
            if not board.may_tell(news):
                raise OutOfReachError
            if news.keys_only:
                return await self._change_keys(game, board, news)
            # If this is another try at the same news, its notes are there already.
            board.notes += [note for note in await self.before_board(game, news) if note not in board.notes]
            return await self._change(game, board, news)

    async def has_told(self, game: LiveGame, news: News) -> bool:
        board = self.boards[game]
        if not (recent := await board.recent(game, news)):
            return False
        with speaking(game.language):
            scene = await self._scene(game, board, news)
            last_line = "".join(self._lines(scene, news, news.entries)[-1:])
            post = await board.presenter.render(scene, news.state)
        since = news.entries[-1].action.at
        for each in recent:
            if time_of_edit(each) >= since and last_line in each.content and post.has_the_buttons_of(each):
                # The crash may have come before the old board went. That is removed only if this message is surely the
                # whole new board, which a keypad's or a result's buttons show, since they name the game.
                if post.buttons and not post.before and not news.state.is_waiting:
                    board.tidy(news, [each.id])
                return True
        return False

    def can_reach(self, game: LiveGame) -> bool:
        return not game.record.place.without_bot or self.boards[game].token is not None

    async def has_heard(self, game: LiveGame, until: int) -> bool:
        return await self.boards[game].has_heard(game, until)

    def is_silent(self, game: LiveGame) -> bool:
        return self.gateway.is_silent(game.record.place.guild_id)

    def session(self, game: LiveGame) -> int:
        return self.gateway.session(game.record.place.guild_id)

    async def _open(self, game: LiveGame, board: Board, news: News, opening: Opening) -> Delivery:
        if opening.sent_as:
            board.message_id, delivery = opening.sent_as, Delivery(time_of(opening.sent_as), echoed=True)
        else:
            change = BoardChange(await opening.post.drawn(), anew=True)
            delivery = await board.send(game, replace(news, reply=opening.interaction), change)
        self._note_opening(board, opening.post)
        board.notes += await self.before_board(game, news)
        return delivery

    def _note_opening(self, board: Board, post: Post) -> None:
        board.is_opening, board.shown = True, post
        board.leftovers.note_opening(board.message_id or 0, board.token, post)

    async def _change(self, game: LiveGame, board: Board, news: News) -> Delivery:
        presenter, scene = board.presenter, await self._scene(game, board, news)
        anew = not presenter.edits or scene.has(Kind.START, Kind.DEAL)
        entries = news.entries if not presenter.edits else self._with_earlier_verdicts(game, board, news)
        parts = in_parts(self._lines(scene, news, entries), _ROOM_FOR_VERDICTS)
        old_news_stays = bool(parts[1:]) or (not presenter.edits and news.deals_before > 0)
        if isinstance(news.reply, Interaction) and not news.state.watches_posts:
            await board.leftovers.note_press(news.reply)
        if parts[1:]:
            # The old board's verdicts stay as text, and those that don't fit the new one go before it.
            entries, anew = news.entries, True
            parts = in_parts(self._lines(scene, news, entries), _ROOM_FOR_VERDICTS)
            for number, part in enumerate(parts[:-1] if not game.record.place.without_bot else ()):
                before = replace(news, reply=None, nonce=f"{news.nonce}.{number}")
                await board.send(game, before, BoardChange(Post(part, silent=True), anew=True))
        told = "".join(parts[-1:])
        post = await presenter.render(replace(scene, news=told), news.state)
        shown = as_silent(await board.draw(post))
        if board.notes:
            shown = replace(shown, text=lines(*board.notes, post.text))
        change = BoardChange(shown, anew or not shown.silent, same_pictures=post.drawings == board.pictures)
        delivery = await board.send(game, news, change)
        board.draw_ahead(post)
        if news.state.is_waiting and scene.has(Kind.START) and not game.record.opening_id:
            # A crash came before the opening post, so this message is that post.
            self._note_opening(board, shown)
        else:
            board.tidy(news, board.message_ids, (board.news or "") if old_news_stays else "")
        board.pictures, board.news, board.notes = post.drawings, told, []
        board.verdicts = [entry for entry in entries if entry.verdict]
        return delivery

    async def _change_keys(self, game: LiveGame, board: Board, news: News) -> Delivery:
        scene = await self._scene(game, board, news, board.news or "")
        if board.news is None:
            verdicts = self._lines(scene, news, self._with_earlier_verdicts(game, board, news))
            scene = replace(scene, news=lines(*verdicts))
        post = await board.presenter.render(scene, news.state)
        change = BoardChange(await board.draw(post), same_pictures=post.drawings == board.pictures)
        return await board.send(game, news, change)

    async def _scene(self, game: LiveGame, board: Board, news: News, told: str = "") -> Scene:
        referee = await self._referee(game, news) if any(each.action.kind in RULINGS for each in news.entries) else None
        now, place = self.clock.now(), news.place
        if place.guild_id == NO_SERVER:
            typing = place.is_dm
        else:
            typing = self.reads_messages() and board.allows_typed_calls(place.channel_id)
        return Scene(
            self.db,
            self.clock,
            game.record,
            news.place,
            news.entries,
            told,
            closes=news.deadline.expected(now, delayed=news.retry) if news.deadline else None,
            look=game.look,
            typing=typing,
            keys=[keys for keys in board.keys.values() if keys.floor == news.state.floor],
            refusals=[each for each in board.refusals.values() if each.turn == news.state.turn],
            referee=referee,
        )

    async def _referee(self, game: LiveGame, news: News) -> str | None:
        """Returns the escaped name of the referee who made the last ruling, as the database has it."""
        ids = [line.referee_id for line in game.record.lines[: news.lines] if line.entry.action.kind in RULINGS]
        names = await self.db.read(people.names_of, game.record.place.guild_id, [ids[-1] or 0])
        return next(map(plain, names.values()), None)

    def _lines(self, scene: Scene, news: News, entries: Sequence[Entry]) -> list[str]:
        presenter = self.boards.presenters[scene.record.format]
        return [line for entry in entries if (line := presenter.line(scene, news.state, entry))]

    def _with_earlier_verdicts(self, game: LiveGame, board: Board, news: News) -> list[Entry]:
        """Returns the log entries to list on the board: the last few earlier calls on this grid, then the new ones."""
        log = (game.record.lines[number].entry for number in reversed(range(news.lines)))
        on_this_grid = takewhile(lambda entry: entry.action.kind not in (Kind.DEAL, Kind.REPLAY), log)
        fresh = sum(entry.verdict is not None for entry in news.entries)
        kept = board.presenter.verdicts_to_keep(news.state, board.verdicts, self.clock.now())
        wanted = max(LAST_VERDICTS - fresh, kept)
        earlier = list(islice((entry for entry in on_this_grid if entry.verdict), fresh, fresh + wanted))
        return [*reversed(earlier), *news.entries]


class DeletedBoards:
    """Posts a game's board again when someone deletes it."""

    def __init__(self, games: Games, boards: Boards, clock: Clock) -> None:
        self._games, self._boards = games, boards
        self._reposts = Allowance(clock, REPOSTS_A_MINUTE)

    def hear(self, channel_id: int, message_id: int) -> None:
        for game in self._games.live.in_channel(channel_id):
            if self._boards[game].note_deletion(message_id) and self._reposts.allows(game.id):
                self._games.show(game, None)
