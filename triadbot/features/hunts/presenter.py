"""The board and the result of an open hunt."""

from __future__ import annotations

from collections.abc import Sequence

from discord import ButtonStyle

from triadbot.chat import board_parts
from triadbot.chat.post import Button, Post, route
from triadbot.chat.presenter import Keys, Presenter, Scene
from triadbot.chat.words import figure, format_name, in_parts, lines, plain, signed, stamp
from triadbot.features.schedules.open_games import as_scheduled
from triadbot.game.actions import MINUTE, SECOND, Ending, Entry, Kind
from triadbot.game.formats.hunt import Hunt
from triadbot.language import tr, tr_count

VERDICTS_STAY_FOR = 10 * SECOND
"""Many people may call at once, so a verdict stays on the board this long for its caller to see it."""
_ROOM_FOR_SCORES = 350
_MOST_PRESSING = 3


class HuntPresenter(Presenter[Hunt]):
    def line(self, scene: Scene, state: Hunt, entry: Entry) -> str | None:
        if entry.action.kind is Kind.UNSCHEDULE:
            return tr("This hunt is no longer on a schedule.")
        return board_parts.scored_line(scene, entry, state.grid, state.rules)

    def verdicts_to_keep(self, state: Hunt, shown: Sequence[Entry], now: int) -> int:
        return 0 if state.ending else sum(now - entry.action.at < VERDICTS_STAY_FOR for entry in shown)

    async def render(self, scene: Scene, state: Hunt) -> Post:
        if state.ending:
            return _result(scene, state)
        rules, game_id = state.rules, scene.record.id
        closes = tr("closes {when} if it stays quiet", when=stamp(scene.closes or state.last_at + rules.quiet))
        points = {"hap": signed(rules.hap), "gyul": signed(rules.gyul), "wrong": signed(-rules.wrong)}
        invitation = tr("Anyone may call. Hap **{hap}** · Gyul **{gyul}** · a wrong call **{wrong}**", **points)
        text = lines(
            f"**{format_name(scene.record.format)}** · {tr('open until the next one') if state.scheduled else closes}",
            None if state.scores else invitation,
            scene.news,
            board_parts.found_so_far(state.found),
            _scores(scene, state) or board_parts.how_to_call(scene),
            _pressing(scene),
        )
        buttons = [
            *board_parts.keypad(game_id, state.deck),
            [board_parts.gyul_button(game_id), board_parts.marks_button(game_id)],
        ]
        post = Post(text, [board_parts.InPlay(state.grid, scene.look)], buttons)
        return await as_scheduled(scene, post) if state.scheduled and scene.has(Kind.START) else post

    def too_late_notice(self) -> str:
        return tr("The hunt has just ended, so that didn't count. For your own game, use `/gyul`.")


def _pressing(scene: Scene) -> str | None:
    """Returns a line for each of the last few people who are part-way through a call on the keypad."""
    now = scene.clock.now()
    recent = [keys for keys in scene.keys if (keys.numbers or keys.lapsed) and now - keys.at < MINUTE]
    latest = sorted(recent, key=lambda keys: keys.at)[-_MOST_PRESSING:]
    return lines(*(f"-# {_keys_line(keys)}" for keys in latest))


def _keys_line(keys: Keys) -> str:
    name, count = plain(keys.player.name), board_parts.key_count(len(keys.numbers))
    if not keys.numbers:
        return tr("⌛ {name}: your presses have lapsed, so start the call again", name=name)
    return tr("{name} {keys} (earlier presses had lapsed)", name=name, keys=count) if keys.lapsed else f"{name} {count}"


def _scores(scene: Scene, hunt: Hunt) -> str:
    seats = sorted(
        (seat for seat in scene.record.counted_seats if seat < len(hunt.scores)), key=lambda seat: -hunt.scores[seat]
    )
    scores = [f"{scene.name(seat)} **{figure(hunt.scores[seat])}**" for seat in seats]
    if not scores:
        return ""
    shown = in_parts(scores, _ROOM_FOR_SCORES)[0].split("\n")
    if rest := len(scores) - len(shown):
        shown.append(tr_count("{count} more", "{count} more", rest))
    return tr("Scores: {scores}", scores=" · ".join(shown))


def _result(scene: Scene, hunt: Hunt) -> Post:
    unranked = tr("-# Unranked: that takes {fewest} or more people.", fewest=hunt.rules.fewest_ranked)
    text = lines(
        scene.news,
        tr("### The hunt is over") if hunt.ending is Ending.PLAYED_OUT else tr("### The hunt has closed"),
        _scores(scene, hunt) if hunt.scores else tr("Nobody called."),
        board_parts.missed_line(hunt.grid, hunt.found),
        unranked if hunt.scores and not any(each.ranked for each in scene.record.results(hunt)) else None,
        tr("-# Game {number}", number=scene.record.id),
    )
    again = Button(tr("New hunt"), route("hunt", hunt.deck_choice), ButtonStyle.primary)
    picture = board_parts.answers(scene, hunt.grid, hunt.found, hunt.shown_at, tr("Answers"))
    return Post(text, [picture], [[again, board_parts.review_button(scene.record.id)]])
