"""The coach's tip on one grid."""

from __future__ import annotations

from triadbot.card_words import describe_kind, feature_name
from triadbot.game.coach import Advice, HapKind, Story, tip
from triadbot.game.grid import write_trio
from triadbot.language import tr, tr_count
from triadbot.ui.words import span


def tip_line(story: Story, seat: int) -> str:
    hints = tr_count(
        "You took {count} hint, so try the next grid with none.",
        "You took {count} hints, so try the next grid with fewer.",
        story.hints,
    )
    return tr("💡 **Tip:** {advice}", advice=f"{hints} {_advice(story, seat)}" if story.hints else _advice(story, seat))


def _advice(story: Story, seat: int) -> str:
    given = tip(story, seat)
    hap, kind = (write_trio(given.hap), describe_kind(HapKind.of(story.grid, given.hap))) if given.hap else ("", "")
    match given.advice:
        case Advice.EARLY_GYUL:
            return tr_count(
                "You called Gyul too soon once. A last sweep of the pairs costs only seconds.",
                "You called Gyul too soon {count} times. A last sweep of the pairs costs only seconds.",
                given.times,
            )
        case Advice.SPLIT:
            check = tr_count(
                "A split in {feature} caught you once. Check {feature} before every call.",
                "A split in {feature} caught you {count} times. Check {feature} before every call.",
                given.times,
                feature=feature_name(given.feature),
            )
            surest = tr("Call your surest Hap first: it keeps the turn.")
            return f"{check} {surest}" if story.hap_keeps_turn else check
        case Advice.REPEAT:
            return tr_count(
                "You repeated a Hap once. Glance at the Haps found before you call.",
                "You repeated a Hap {count} times. Glance at the Haps found before you call.",
                given.times,
            )
        case Advice.OVERLOOKED:
            return tr_count(
                "You missed {hap} ({kind}). Work out a pair's third card, then look for it.",
                "You missed {count} Haps like {hap} ({kind}). Work out a pair's third card, then look for it.",
                given.times,
                hap=hap,
                kind=kind,
            )
        case Advice.TIME_OUTS:
            return tr_count(
                "Your time ran out once. Keep searching on the other player's time.",
                "Your time ran out {count} times. Keep searching on the other player's time.",
                given.times,
            )
        case Advice.LONG_SEARCH:
            return tr(
                "No mistakes. Your longest search was {time} for {hap} ({kind}). "
                "Sort by one feature, and only the others need checking.",
                time=span(given.millis),
                hap=hap,
                kind=kind,
            )
        case Advice.METHOD:
            return tr("Fix one card, pair it with each of the rest, and move on, so that no pair is skipped.")
