"""A page of a review: what each player found and got wrong on one grid, and the coach's tip."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from triadbot.art.trios import Row, trios_picture
from triadbot.art.verdicts import Tone
from triadbot.card_words import describe_kind, feature_name, why_not
from triadbot.chat.board_parts import escaped, found_rows
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import fitted, game_name, lines, plain, seat_name, span, write_trios
from triadbot.features.coach.coaching import Review
from triadbot.game.actions import missed_haps
from triadbot.game.cards import DeckChoice
from triadbot.game.coach import Advice, HapKind, Story, tip
from triadbot.game.grid import write_trio
from triadbot.language import tr, tr_as, tr_count

_MOST_WRONG_DRAWN = 6
_ROOM_FOR_FAULTS = 900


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


def review_page(review: Review, page: int) -> Post:
    record, pages = review.record, max(map(len, review.stories.values()))
    page = min(page, pages)
    stories = {seat: each[page - 1] for seat, each in review.stories.items()}
    shared = next(iter(stories.values()))
    grid, missed = shared.grid, missed_haps(shared.grid, shared.found)

    title = tr("Review: {format}", format=plain(game_name(record)))
    sides = (_side(review, story, seat) for seat, story in stories.items())
    text = lines(
        " · ".join(filter(None, [f"**{title}**", _where(shared, page, pages)])),
        *(sides if grid.haps else [tr("This grid has no Haps."), *sides]),
        tr("Missed: {haps}", haps=write_trios(missed)) if missed else None,
        None if review.seat is None else tip_line(stories[review.seat], review.seat),
    )
    rows = found_rows(record, grid, shared.found, shared.since) + _wrong_rows(stories.values())
    turning = [
        Button(tr_as("button", "Previous"), route("page", record.id, page - 1), disabled=page == 1),
        Button(tr_as("button", "Next"), route("page", record.id, page + 1), disabled=page == pages),
    ]
    picture = partial(trios_picture, grid, rows, title=title, look=review.look)
    drill = Button(tr_as("button", "Drill"), route("drill", DeckChoice(grid.deck, record.rules.own_deck)))
    return Post(text, [picture], [[*(turning if pages > 1 else ()), drill]])


def _where(story: Story, page: int, pages: int) -> str | None:
    if pages == 1:
        return None
    if story.is_round:
        return tr("Round {number} of {total}", number=page, total=pages)
    return tr("Grid {number} of {total}", number=page, total=pages)


def _side(review: Review, story: Story, seat: int) -> str:
    """Describes what one player found and got wrong. The person who asked for the review is called "you"."""
    record = review.record
    name = None if seat == review.seat else plain(seat_name(record.rules, record.players, seat))
    found, haps = sum(find.seat == seat for find in story.found), len(story.grid.haps)
    if name:
        score = tr_count(
            "**{name}** found {found} of {count} Hap.",
            "**{name}** found {found} of {count} Haps.",
            haps,
            name=name,
            found=found,
        )
    else:
        score = tr_count("You found {found} of {count} Hap.", "You found {found} of {count} Haps.", haps, found=found)
    design = escaped(record.design)
    faults = [f"❌ {write_trio(each)} ({why_not(story.grid, each, design)})" for each in dict.fromkeys(story.wrong)]
    left_off = story.overlooked if story.listed and story.is_round else ()
    early = tr_count("❌ {count} Gyul came too soon.", "❌ {count} Gyuls came too soon.", story.early_gyuls)
    return lines(
        score if haps or name else None,
        tr("Left off the first list: {haps}", haps=write_trios(left_off)) if left_off else None,
        fitted(faults, _ROOM_FOR_FAULTS // len(review.stories), tr("❌ And {count} more.", count="{}")),
        tr("❌ Already found: {haps}", haps=write_trios(dict.fromkeys(story.repeated))) if story.repeated else None,
        early if story.early_gyuls else None,
    )


def _wrong_rows(stories: Iterable[Story]) -> list[Row]:
    wrong = dict.fromkeys(trio for story in stories for trio in story.wrong)
    return [Row(trio, tone=Tone.BAD, explained=True) for trio in wrong][:_MOST_WRONG_DRAWN]
