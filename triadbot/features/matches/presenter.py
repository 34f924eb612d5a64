"""Writes the boards of matches: the parts that all formats share, and those for show rules and the Finale."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from discord import ButtonStyle

from triadbot.chat import board_parts
from triadbot.chat.post import Button, Drawing, Post, notifying, route
from triadbot.chat.presenter import Presenter, Scene
from triadbot.chat.words import figure, game_name, lines, plain, signed, stamp
from triadbot.features.matches import adjustments, ratings
from triadbot.features.matches.opening_page import Fixture, opening_post, ready_button, unrated_line
from triadbot.game.actions import Ending, Entry, Kind, Refusal, Verdict
from triadbot.game.formats.deathmatch import DeathMatch
from triadbot.game.formats.match import SEATS, Match, Phase, Round
from triadbot.game.formats.terms import Terms
from triadbot.game.formats.turns import Owed, TurnMatch
from triadbot.language import tr, tr_as, tr_later

M = TypeVar("M", TurnMatch, DeathMatch)

_LINES = {
    Kind.READY: tr_later("{name} is ready."),
    Kind.UNREADY: tr_later("{name} is no longer ready."),
    Kind.RESIGN: tr_later("🏳️ {name} resigned."),
    Kind.AFRESH: tr_later("I lost touch for a moment, so the clock starts afresh."),
    Kind.EXTEND: tr_later("There is now more time to get ready."),
    Kind.PAUSE: tr_later("⚖️ {referee} paused the match."),
    Kind.RESUME: tr_later("⚖️ {referee} resumed the match, with a fresh clock."),
    Kind.ASK_BACK: tr_later("⏸️ The pause has run out. The match goes on when you are both ready."),
    Kind.AWARD: tr_later("⚖️ {referee} awarded the match to {name}."),
    Kind.REPLAY: tr_later("⚖️ {referee} took back round {round}. It will be dealt anew."),
    Kind.VOID: tr_later("⚖️ {referee} voided the match."),
}
_NO_WINNER = {
    Ending.PLAYED_OUT: tr_later("🤝 A draw"),
    Ending.NEVER_MET: tr_later("🤝 A draw: the players were never ready together"),
    Ending.CALLED_OFF: tr_later("Match called off"),
    Ending.VOID: tr_later("Match void"),
    Ending.ABANDONED: tr_later("Match abandoned: it could not go on"),
}
_UNRATED: dict[Ending | None, str] = {
    Ending.AWARDED: tr_later("Unrated: a host awarded it."),
    Ending.VOID: tr_later("Unrated: it was voided, so any change of rating is undone."),
    Ending.WALKOVER: tr_later("Unrated: it was a walkover."),
    Ending.CALLED_OFF: tr_later("Unrated: no grid was dealt."),
    Ending.NEVER_MET: tr_later("Unrated: it was not played out."),
}
_REFUSED = {
    Refusal.OUT_OF_TURN: tr_later("✋ {name}: not your turn"),
    Refusal.EARLY: tr_later("✋ {name}: too early"),
    Refusal.LATE: tr_later("✋ {name}: too late"),
    Refusal.ONLY_GYUL: tr_later("✋ {name}: only Gyul counts"),
    Refusal.CARDS_DUE: tr_later("✋ {name}: name three cards"),
}


def score(scene: Scene, match: Match) -> str:
    first, second = map(figure, match.scores)
    return f"{scene.name(0)} **{first} : {second}** {scene.name(1)}"


def round_scores(rounds: Sequence[Round]) -> str:
    return " · ".join(
        tr("R{number} `{first}:{second}`", number=number, first=figure(each.points[0]), second=figure(each.points[1]))
        for number, each in enumerate(rounds, 1)
    )


def ends(scene: Scene) -> str:
    """Returns the words that say when the board's clock runs out, or "" if no clock is running."""
    return f" · {tr('ends {when}', when=stamp(scene.closes))}" if scene.closes else ""


def notifying_seats(scene: Scene, post: Post, *seats: int) -> Post:
    players = (scene.record.players[seat] for seat in seats)
    return replace(post, notify=notifying(*(player.user_id for player in players if player.user_id)))


class MatchPresenter(Presenter[M]):
    @abstractmethod
    def round_in_play(self, scene: Scene, match: M) -> Post: ...

    @abstractmethod
    def after_round(self, match: M) -> str:
        """Returns what the board says about a round that has just ended, such as which Haps were missed."""

    def before_round(self, match: M) -> str | None:
        return None

    def spoiler_notice(self, *, stays: bool) -> str | None:
        return None if stays else tr("I removed that, since it names cards and a match is in play here.")

    def line(self, scene: Scene, state: M, entry: Entry) -> str | None:
        action, referee = entry.action, scene.referee or tr("A host")
        if action.kind is Kind.ADJUST:
            return adjustments.announcement(action, referee, scene.name(action.seat))
        if action.kind not in _LINES or (action.kind is Kind.READY and state.deals and not state.asked_back):
            return None
        return tr(_LINES[action.kind], name=scene.name(action.seat), referee=referee, round=len(state.rounds) + 1)

    async def render(self, scene: Scene, state: M) -> Post:
        post = await self._board(scene, state)
        return replace(post, text=lines(post.text, adjustments.small_print(state.adjustments, scene.name)))

    async def _board(self, scene: Scene, state: M) -> Post:
        if state.ending:
            return await self._result(scene, state)
        if state.paused:
            return _asking_back(scene, state) if state.asked_back else _paused(scene, state)
        post = self.round_in_play(scene, state) if state.in_round else self._between_rounds(scene, state)
        both_came_back = state.deals and scene.has(Kind.READY) and not scene.has(Kind.DEAL)
        if scene.has(Kind.RESUME) or both_came_back:
            # A board that gives someone the turn must mention only them. Any other board mentions both players.
            both = "" if post.text.count("<@") else " ".join(map(scene.mention, SEATS))
            return notifying_seats(scene, replace(post, text=lines(both, post.text)), *SEATS)
        return post

    def _between_rounds(self, scene: Scene, match: M) -> Post:
        if match.is_waiting and scene.has(Kind.START):
            # The bot stopped before it had told the players of their match.
            fixture = Fixture(_terms(scene, match), scene.record.players, design=scene.look.design)
            return opening_post(fixture, scene.clock.now())
        if match.is_waiting:
            return _waiting(scene, match)
        number, when = len(match.rounds), stamp(scene.closes or scene.clock.now())
        coming = lines(self.before_round(match), tr("Round {number} starts {when}", number=number + 1, when=when))
        # Where the bot is not a member, it can't post after a restart until someone presses a button.
        go_on = [[Button(tr("Go on"), route("go_on", scene.record.id))]] if scene.place.without_bot else []
        if not match.rounds or scene.has(Kind.REPLAY):
            return Post(lines(scene.news, score(scene, match), coming), buttons=go_on)
        over = tr("### Round {number} is over", number=number)
        text = lines(scene.news, over, self.after_round(match), score(scene, match), coming)
        return Post(text, _last_answers(scene, match), go_on)

    async def _result(self, scene: Scene, match: M) -> Post:
        record = scene.record
        changes = await scene.db.read(ratings.changes, record.id) if match.results()[0].ranked else []
        rounds = [each for each in match.rounds if each.over or any(each.points)]
        rated = [
            f"{scene.name(seat)} {each.before} → **{each.after}** ({signed(each.after.shown - each.before.shown)})"
            for seat, each in enumerate(changes)
        ]
        small_print = [
            tr("Game {number}", number=record.id),
            None if changes else _why_unrated(scene, match),
            tr("A rating with ? is provisional.") if any(each.after.provisional for each in changes) else None,
        ]
        text = lines(
            scene.news,
            self.after_round(match) if match.rounds else None,
            f"### {_headline(scene, match)}",
            f"{score(scene, match)} · {plain(game_name(record))}",
            round_scores(rounds),
            tr("Rating: {changes}", changes=" · ".join(rated)) if changes else None,
            f"-# {' · '.join(filter(None, small_print))}",
        )
        rematch = Button(tr("Rematch"), route("rematch", record.id), ButtonStyle.primary)
        buttons = [rematch, board_parts.review_button(record.id)] if match.rounds else [rematch]
        return Post(text, _last_answers(scene, match), [buttons])


def _paused(scene: Scene, match: Match) -> Post:
    until = tr("-# No clock runs until `/referee resume`.")
    if scene.closes:
        until += f" {tr('Otherwise the players are asked back {when}.', when=stamp(scene.closes))}"
    return Post(lines(scene.news, score(scene, match), tr("### ⏸️ Paused"), until))


def _asking_back(scene: Scene, match: Match) -> Post:
    """Returns the board that asks the players to get ready again after a pause has run out.

    The first time that it is shown, it notifies both players and the referee who paused the match.
    """
    post = _waiting(scene, match)
    post = replace(post, text=lines(post.text, tr("-# Someone who is not ready by then loses by walkover.")))
    if not scene.has(Kind.ASK_BACK):
        return post
    referee_id = [line.referee_id for line in scene.record.lines if line.entry.action.kind is Kind.PAUSE][-1]
    told = list(filter(None, [*(player.user_id for player in scene.record.players), referee_id]))
    return replace(post, text=lines(" ".join(f"<@{each}>" for each in told), post.text), notify=notifying(*told))


def _waiting(scene: Scene, match: Match) -> Post:
    names = [f"**{scene.name(seat)}**" for seat in SEATS if seat not in match.ready]
    if names[1:]:
        waiting = tr("Waiting for {first} and {second} to be ready", first=names[0], second=names[1])
    else:
        waiting = tr("Waiting for {name} to be ready", name=names[0])
    is_preparing = match.phase is Phase.PREPARATION and not match.asked_back
    if scene.closes and is_preparing:
        waiting += f" · {tr('the preparation ends {when}', when=stamp(scene.closes))}"
    elif scene.closes and (match.rules.grace or match.asked_back):
        waiting += f" · {tr('time is up {when}', when=stamp(scene.closes))}"
    elif scene.closes:
        waiting += f" · {tr('the match lapses {when}', when=stamp(scene.closes))}"
    not_ready = [Button(tr("Not ready"), route("unready"))] if match.readiness.given and match.ready else []
    buttons = [[ready_button(), *not_ready]]
    asked = match.readiness.asked_again
    in_grace = match.asked_back or (match.rules.grace and match.phase is Phase.READY)
    if in_grace and scene.has(Kind.AFRESH, Kind.TIMEOUT):
        # The time to get ready has just begun. Whoever misses it loses by walkover, so they are notified.
        absent = [seat for seat in SEATS if seat not in match.ready]
        text = lines(scene.news, waiting, " ".join(map(scene.mention, absent)))
        return notifying_seats(scene, Post(text, buttons=buttons), *absent)
    if not asked or not scene.has(Kind.READY):
        return Post(lines(scene.news, waiting), buttons=buttons)
    again = tr("{player}, it is a while since you were ready. Press **Ready** again.", player=scene.mention(asked.seat))
    return notifying_seats(scene, Post(lines(scene.news, again, waiting), buttons=buttons), asked.seat)


def _last_answers(scene: Scene, match: Match) -> list[Drawing]:
    if not match.rounds:
        return []
    title = tr("Answers to round {number}", number=len(match.rounds))
    return [board_parts.answers(scene, match.round.grid, match.round.found, match.round.dealt_at, title)]


def _headline(scene: Scene, match: Match) -> str:
    if match.ending is Ending.WALKOVER:
        return tr("🏆 {name} wins by walkover", name=scene.name(match.winner))
    if match.winner is not None:
        return tr("🏆 {name} wins", name=scene.name(match.winner))
    if match.ending is not Ending.IDLE:
        return tr(_NO_WINNER[match.ending or Ending.ABANDONED])
    return (
        tr("💤 Match abandoned: nobody was playing")
        if match.deals
        else tr("💤 Match abandoned: not everyone got ready")
    )


def _terms(scene: Scene, match: TurnMatch | DeathMatch) -> Terms:
    return Terms(scene.record.format, match.rules, match.grids, without_bot=scene.place.without_bot)


def _why_unrated(scene: Scene, match: TurnMatch | DeathMatch) -> str:
    if unrated := _terms(scene, match).unrated:
        return unrated_line(unrated)
    if match.adjustments and match.ending not in _UNRATED:
        return tr("Unrated: a host adjusted the score.")
    return tr(_UNRATED.get(match.ending, tr_later("Unrated: it was abandoned.")))


class TurnsPresenter(MatchPresenter[TurnMatch]):
    def line(self, scene: Scene, state: TurnMatch, entry: Entry) -> str | None:
        action, name = entry.action, scene.name(entry.action.seat)
        match action.kind:
            case Kind.PASS:
                return tr("⏭️ {name} passed", name=name)
            case Kind.TIMEOUT if entry.verdict is Verdict.WRONG:
                return tr("❌ {name} named no cards in time · {points}", name=name, points=signed(-state.rules.wrong))
            case Kind.TIMEOUT if entry.verdict:
                return tr("⌛ {name} ran out of time", name=name)
            case Kind.PRESS if state.owed is Owed.CARDS:
                return tr("📣 {name} calls Hap!", name=name)
            case Kind.HAP | Kind.GYUL if state.rounds:
                return board_parts.scored_line(scene, entry, state.round.grid, state.rules)
        return super().line(scene, state, entry)

    def shows_refusal(self, state: TurnMatch, refusal: Refusal) -> bool:
        return refusal in _REFUSED and state.in_round and not state.paused

    def round_in_play(self, scene: Scene, match: TurnMatch) -> Post:
        rules, game_id, number = match.rules, scene.record.id, len(match.rounds)
        which = tr("Round {number} of {rounds}", number=number, rounds=rules.rounds)
        passes = tr("Passes: {passes} of {most}", passes=match.passes, most=rules.passes)
        down = board_parts.own_keys(scene)
        refused = [tr(_REFUSED[each.refusal], name=plain(each.player.name)) for each in scene.refusals]
        # Refused calls and the number of pressed keys go on the turn's line, since a new line would move the keypad.
        text = lines(
            scene.news,
            f"{score(scene, match)} · {which if number <= rules.rounds else tr('Tie-break round')}",
            board_parts.found_so_far(match.round.found) + (f" · {passes}" if match.passes else ""),
            board_parts.how_to_call(scene) if match.deals == 1 and match.first_turn else None,
            _whose_turn(scene, match)
            + ends(scene)
            + (f" · {board_parts.key_count(len(down))}" if down and not rules.level else "")
            + "".join(f" · {each}" for each in refused),
        )
        pass_ = Button(tr("Pass"), route("call", game_id, match.deals, "pass"))
        calls = [board_parts.gyul_button(game_id, match.deals), pass_, board_parts.marks_button(game_id)]
        keys = board_parts.keypad(game_id, match.deck, match.deals, down if rules.level else ())
        post = Post(text, [board_parts.InPlay(match.round.grid, scene.look)], [*keys, calls])
        if scene.has(Kind.DEAL) and match.deals == 1:
            return notifying_seats(scene, post, *SEATS)
        is_a_new_turn = bool(scene.entries) and match.owed is Owed.ANY_CALL
        return notifying_seats(scene, post, match.on_turn) if match.by_post and is_a_new_turn else post

    def after_round(self, match: TurnMatch) -> str:
        if not match.round.grid.haps:
            return tr("That grid had no Haps.")
        return board_parts.missed_line(match.round.grid, match.round.found) or tr("Missed: none")

    def before_round(self, match: TurnMatch) -> str | None:
        is_a_tie = len(match.rounds) >= match.rules.rounds and match.scores[0] == match.scores[1]
        return tr("The score is level, so there is one more round.") if is_a_tie else None


def first_match_button() -> Button:
    """Returns a button that starts a quick match against the easy AI."""
    return Button(tr_as("button", "Play the AI"), route("play", "show", "easy", 1), ButtonStyle.primary)


def _whose_turn(scene: Scene, match: TurnMatch) -> str:
    player = scene.mention(match.on_turn)
    if match.is_ai(match.on_turn):
        return tr("### {name} is looking…", name=player)
    if match.owed is Owed.CARDS:
        return tr("### {player}, name the cards", player=player)
    if match.owed is Owed.GYUL:
        return tr("### {player}, call Gyul or pass", player=player)
    return tr("### {player}, your turn", player=player)
