"""Adjustments, which are the points that a referee gives a player or takes away.

A board lists them. Any that are made before an appointment's time are stored until its match opens.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, insert, select, update

from triadbot.chat.calls import why_refused
from triadbot.chat.words import fitted, plain, signed
from triadbot.errors import PlayerError
from triadbot.features.matches.plans import Plan
from triadbot.features.matches.tables import plan_adjustments
from triadbot.game.actions import Action, Entry, Kind, RefusedError
from triadbot.language import tr
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import Line, Player

MOST_POINTS = 99
LONGEST_REASON = 100
# This many characters fit the longest name and the longest reason, even if every character is escaped.
_ROOM_ON_A_BOARD = 300


def announcement(adjustment: Action, referee: str, name: str) -> str:
    return tr(
        "⚖️ {referee} changed {name}'s score by **{points}**. The match is unrated.",
        referee=referee,
        name=name,
        points=signed(adjustment.number or 0),
    )


def small_print(adjustments: Sequence[Action], name_of: Callable[[int | None], str]) -> str:
    """Lists the points that referees have given or taken away, and why: newest first, and as many as fit a board."""
    listed = [
        " · ".join(filter(None, [f"-# ⚖️ {name_of(each.seat)} {signed(each.number or 0)}", plain(each.reason)]))
        for each in reversed(adjustments)
    ]
    return fitted(listed, _ROOM_ON_A_BOARD, tr("-# Earlier adjustments: {count}", count="{}"))


async def keep_for(db: Database, plan: Plan, adjustment: Action, referee: Player, source_id: int) -> None:
    """Stores a referee's change to a player's score, to be applied when an appointment's match opens.

    `source_id` is the id of the referee's command, so that a command which arrives twice counts once. Raises
    PlayerError if the match's rules would refuse the adjustment.
    """
    earlier = await db.read(waiting_for, plan.id)
    if any(line.source == (source_id, 0) for line in earlier):
        return
    log = [Entry(Action(Kind.START, adjustment.at)), *(line.entry for line in earlier), Entry(adjustment)]
    try:
        plan.terms.format.replay(plan.terms.rules, log)
    except RefusedError as error:
        raise PlayerError(why_refused(error.refusal)) from error
    await db.write(_add, plan, adjustment, referee, source_id)


def _add(db: Connection, plan: Plan, adjustment: Action, referee: Player, source_id: int) -> None:
    what = {"at": adjustment.at, "seat": adjustment.seat, "points": adjustment.number}
    who = {"user_id": referee.user_id, "source_id": source_id, "reason": adjustment.reason or None}
    db.execute(insert(plan_adjustments), {"plan_id": plan.id, **what, **who})
    people.remember_name(db, plan.place.guild_id, referee)


def waiting_for(db: Connection, plan_id: int) -> list[Line]:
    """Returns the score changes that referees made before an appointment's time, as lines for the match's log."""
    return [
        Line(
            Entry(Action(Kind.ADJUST, row.at, row.seat, number=row.points, reason=row.reason or "")),
            (row.source_id, 0) if row.source_id else None,
            row.user_id,
        )
        for row in db.execute(select(plan_adjustments).filter_by(plan_id=plan_id).order_by(plan_adjustments.c.id))
    ]


def forget_referee(db: Connection, user_id: int) -> None:
    """Erases a referee's reasons and command ids from the adjustments of appointments. The points stay."""
    db.execute(update(plan_adjustments).filter_by(user_id=user_id).values(reason=None, source_id=None))
