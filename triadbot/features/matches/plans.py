"""Stores plans. A plan is a challenge or an appointment whose match has not opened. Each has one agenda item."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, or_, select, update

from triadbot.features.matches import queries
from triadbot.features.matches.tables import plan_seats, plans
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.terms import Terms
from triadbot.game.grid import Grid
from triadbot.store import agenda, decks, people
from triadbot.store.encoding import read_grids, read_rules, write_grids
from triadbot.store.records import Place, Player
from triadbot.store.tables import is_member, members

CHALLENGE, APPOINTMENT = "challenge", "appointment"
_REFEREE = 2


@dataclass(frozen=True, slots=True)
class Plan:
    id: int
    """The id of the Discord command that made the plan. So no id is used twice, even after a backup is restored."""
    terms: Terms
    players: tuple[Player, ...]
    """The two players, or only the challenger while anyone may accept."""
    place: Place
    """The channel where the match was asked for."""
    language: str
    referee: Player | None = None
    message_id: int | None = None
    lapses_at: int | None = None
    """The deadline for accepting a challenge. It is None once the challenge is accepted, and for an appointment."""
    starts_at: int | None = None
    venue_id: int | None = None
    """The id of the thread or channel where the match is to be played."""
    private: bool = False

    @property
    def user_ids(self) -> list[int]:
        return [player.user_id for player in self.players if player.user_id]


def put(db: Connection, plan: Plan, due_at: int) -> None:
    remove(db, plan.id)
    decks.keep(db, plan.terms.rules.own_deck)
    own = {name: getattr(plan, name) for name in {*plans.c.keys()} - {"terms", *asdict(plan.place)}}
    db.execute(insert(plans), {**own, **asdict(plan.place), "terms": write_terms(plan.terms)})
    for seat, person in (*enumerate(plan.players), (_REFEREE, plan.referee)):
        if person:
            db.execute(insert(plan_seats), {"plan_id": plan.id, "seat": seat, "user_id": person.user_id})
            people.remember_name(db, plan.place.guild_id, person)
    agenda.put(db, agenda.Item(_kind(plan.lapses_at), str(plan.id), due_at, plan.place.guild_id))


def _kind(lapses_at: int | None) -> str:
    return CHALLENGE if lapses_at else APPOINTMENT


def _is_player(user_id: int) -> ColumnElement[bool]:
    seat = plan_seats.c
    return exists().where(seat.plan_id == plans.c.id, seat.user_id == user_id, seat.seat != _REFEREE)


def wake_for(db: Connection, user_id: int) -> None:
    """Has the agenda call off a person's challenges and appointments at once, since their data is being deleted."""
    for row in db.execute(select(plans).where(_is_player(user_id))).all():
        agenda.put_again(db, agenda.Item(_kind(row.lapses_at), str(row.id), agenda.OVERDUE, row.guild_id))


def use_up(db: Connection, game_id: int, *, plan: Plan) -> None:
    """Deletes a challenge or an appointment, now that its match has opened.

    Unless the match is private, the plan's message is remembered, so that it can later be edited to show the result.
    """
    remove(db, plan.id)
    if plan.message_id and not plan.private:
        queries.note_pointer(db, game_id, plan.place.channel_id, plan.message_id)


def note_message(db: Connection, plan_id: int, message_id: int) -> None:
    db.execute(update(plans).filter_by(id=plan_id).values(message_id=message_id))


def remove(db: Connection, plan_id: int) -> None:
    db.execute(delete(plans).filter_by(id=plan_id))
    for kind in (CHALLENGE, APPOINTMENT):
        agenda.remove(db, kind, str(plan_id))


def load(db: Connection, plan_id: int) -> Plan | None:
    if not (row := db.execute(select(plans).filter_by(id=plan_id)).mappings().first()):
        return None
    named = is_member(row["guild_id"], plan_seats.c.user_id)
    seated = db.execute(
        select(plan_seats.c.seat, plan_seats.c.user_id, members.c.name, members.c.username)
        .outerjoin_from(plan_seats, members, named)
        .where(plan_seats.c.plan_id == plan_id)
        .order_by(plan_seats.c.seat)
    )
    seats = {seat: Player(user_id, name or "", username=username or "") for seat, user_id, name, username in seated}
    values = {**row, "terms": read_terms(row["terms"]), "referee": seats.pop(_REFEREE, None)}
    place = Place(values.pop("guild_id"), values.pop("channel_id"), values.pop("without_bot"))
    return Plan(players=tuple(seats.values()), place=place, **values)


def appointments_at(db: Connection, place: Place, user_id: int | None) -> list[Plan]:
    """Returns up to 25 appointments: first those to be played in this channel, then others that were made in it.

    With `user_id`, it returns only that player's appointments.
    """
    here: list[ColumnElement[bool]] = [plans.c.guild_id == place.guild_id, plans.c.lapses_at.is_(None)]
    here.append(or_(plans.c.channel_id == place.channel_id, plans.c.venue_id == place.channel_id))
    if user_id:
        here.append(_is_player(user_id))
    # Those that are played right here come first, so that the limit never hides one behind those in threads.
    in_order = select(plans.c.id).where(*here).order_by(plans.c.venue_id != place.channel_id, plans.c.starts_at)
    ids = db.scalars(in_order.limit(25)).all()
    return [plan for plan_id in ids if (plan := load(db, plan_id))]


def grids_of_appointments(db: Connection, guild_id: int) -> list[Grid]:
    """Returns the grids that hosts have given to a server's matches that are still to open."""
    stored = db.scalars(select(plans.c.terms).filter_by(guild_id=guild_id, lapses_at=None))
    return [grid for terms in stored for grid in read_terms(terms).grids]


def count_made_by(db: Connection, user_id: int, *, as_referee: bool) -> int:
    made = select(func.count()).where(plan_seats.c.user_id == user_id, plan_seats.c.seat == _REFEREE * as_referee)
    return db.scalar(made) or 0


def write_terms(terms: Terms) -> str:
    parts = {"format": terms.format.key, "rules": asdict(terms.rules), "grids": write_grids(terms.grids)}
    return json.dumps({**vars(terms), **parts}, separators=(",", ":"))


def read_terms(text: str) -> Terms:
    stored = json.loads(text)
    format_ = FORMATS[stored["format"]]
    rules: Any = read_rules(format_, json.dumps(stored["rules"]))
    return Terms(format_, rules, read_grids(rules.deck, stored["grids"]), stored["starter"], stored["without_bot"])
