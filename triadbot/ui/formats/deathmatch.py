"""The Death Match. A failed list is told only that it failed."""

from __future__ import annotations

from discord import ButtonStyle

from triadbot.game.actions import Action, Entry, Kind, Verdict
from triadbot.game.formats.deathmatch import DeathMatch, DeathMatchRules
from triadbot.game.formats.match import Phase
from triadbot.ui.formats import match as common
from triadbot.ui.formats.common import InPlay, Scene, gyul_button, marks_button, news_lines
from triadbot.ui.ids import time_of
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import lines, span, stamp, write_trios


def rules_text(rules: DeathMatchRules) -> str:
    return lines(
        "Three cards are a **Hap** when quantity, colour, shading and shape are each all the same or all different.",
        f"- The first to post **Gyul** has {span(rules.chance)} to list **all** the grid's Haps, in one message.",
        "- A complete list wins the round. Otherwise the chance passes back and forth.",
        "- **Edit or delete a post of yours during a round, and you lose the round.**",
        f"- The first to win {rules.wins} rounds wins the match.",
    )


def list_line(name: str, action: Action) -> str:
    return f"{name} listed {write_trios(dict.fromkeys(action.trios))}"


def news(scene: Scene, match: DeathMatch) -> str:
    def line_of(entry: Entry) -> str | None:
        action, name = entry.action, scene.name(entry.action.seat)
        match action.kind:
            case Kind.SETTLE:
                return f"📣 {name} called Gyul first."
            case Kind.LIST if entry.verdict is Verdict.RIGHT:
                return f"✅ {list_line(name, action)}, and wins the round."
            case Kind.LIST:
                return f"❌ {list_line(name, action)}. That list fails."
            case Kind.TIMEOUT if action.seat is not None:
                return f"⌛ {name} ran out of time."
            case Kind.TIMEOUT if not match.ending:
                return "The preparation is over."
            case Kind.EDIT | Kind.DELETE:
                return f"🚫 {name} {_offence(scene, action)}, and loses the round."
        return common.common_line(scene, entry)

    return news_lines(scene, line_of)


def _offence(scene: Scene, action: Action) -> str:
    place, post_id = scene.record.place, action.number or 0
    which = f"their post of {stamp(time_of(post_id), 'T')}"
    if action.kind is Kind.DELETE:
        return f"deleted {which} (message {post_id})"
    return f"edited {which} (https://discord.com/channels/{place.guild_id}/{place.channel_id}/{post_id})"


def deathmatch_scene(scene: Scene, match: DeathMatch) -> Post:
    told = news(scene, match)
    match match.phase:
        case Phase.PREPARATION:
            return common.waiting(scene, match, told, "the preparation ends")
        case Phase.READY:
            return common.waiting(scene, match, told, "the match lapses")
        case Phase.BREAK:
            return common.between_rounds(scene, match, told)
        case Phase.TURN:
            how = "Type it like `4 7 12, 2 5 12`" if scene.typing else "Use `/hap`"
            player = scene.record.players[match.on_turn]
            prompt = lines(
                f"### <@{player.user_id}>, list every Hap{common.countdown(scene, 'ends')}",
                f"-# The whole list goes in one message. {how}, or press Answer.",
            )
        case _:
            prompt = "### Call Gyul when you have every Hap"
    game_id = scene.record.id
    answer = Button("Answer", route("list", game_id, match.deals), ButtonStyle.primary)
    return Post(
        lines(told, f"{common.score(scene, match)} · Round {len(match.rounds)} · first to {match.rules.wins}", prompt),
        [InPlay(match.round.grid, scene.marks)],
        [[gyul_button(game_id, match.deals), answer, marks_button(game_id)]],
    )
