"""Stores who refuses challenges and invitations, and limits how often a person or a role is notified of them.

After one person has notified another, they must wait `PERSON_WAIT` before they can notify that person again. A server's
role for open challenges is notified at most once in `ROLE_WAIT`.
"""

from __future__ import annotations

from sqlalchemy import Connection, delete, select, update

from triadbot.features.matches.tables import challenge_refusals, challenge_roles, challenge_waits
from triadbot.game.actions import HOUR, MINUTE
from triadbot.store.database import Database
from triadbot.store.tables import insert_new, upsert

PERSON_WAIT = HOUR
ROLE_WAIT = 10 * MINUTE


class ChallengeSettings:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def refused_by(self, user_id: int) -> bool:
        return await self._db.read(refuses, user_id)

    async def choose_for_person(self, user_id: int, *, refusing: bool) -> None:
        await self._db.write(_set_refuses, user_id, refusing)

    async def notify_no_role(self, guild_id: int) -> None:
        await self._db.write(set_role, guild_id, None)


def refuses(db: Connection, user_id: int) -> bool:
    """Says whether a person refuses all challenges and invitations."""
    return db.scalar(select(challenge_refusals.c.user_id).filter_by(user_id=user_id)) is not None


def _set_refuses(db: Connection, user_id: int, refusing: bool) -> None:
    if refusing:
        insert_new(db, challenge_refusals, {"user_id": user_id})
    else:
        db.execute(delete(challenge_refusals).filter_by(user_id=user_id))


def claim_notice(db: Connection, user_id: int, opponent_id: int, now: int) -> bool:
    """Says whether a challenge or invitation may notify this opponent now, and if so starts the sender's wait.

    The wait starts at once, so withdrawing a challenge and repeating it does not notify the opponent again.
    """
    drop_ended_waits(db, now)
    return insert_new(
        db, challenge_waits, {"user_id": user_id, "opponent_id": opponent_id, "ends_at": now + PERSON_WAIT}
    )


def restart_wait(db: Connection, user_id: int, opponent_id: int, at: int) -> None:
    """Stops a person from notifying this opponent until `PERSON_WAIT` after the time `at`."""
    upsert(db, challenge_waits, {"user_id": user_id, "opponent_id": opponent_id, "ends_at": at + PERSON_WAIT})


def end_waits_between(db: Connection, user_ids: list[int]) -> None:
    """Lets these people notify each other again at once."""
    waits = challenge_waits.c
    db.execute(delete(challenge_waits).where(waits.user_id.in_(user_ids), waits.opponent_id.in_(user_ids)))


def forget_opponent(db: Connection, opponent_id: int) -> None:
    db.execute(delete(challenge_waits).filter_by(opponent_id=opponent_id))


def drop_ended_waits(db: Connection, now: int) -> None:
    db.execute(delete(challenge_waits).where(challenge_waits.c.ends_at <= now))


def role_of(db: Connection, guild_id: int) -> int | None:
    """Returns the id of the role that a server's open challenges notify."""
    role_id: int | None = db.scalar(select(challenge_roles.c.role_id).filter_by(guild_id=guild_id))
    return role_id


def set_role(db: Connection, guild_id: int, role_id: int | None) -> None:
    if role_id:
        upsert(db, challenge_roles, {"guild_id": guild_id, "role_id": role_id, "notified_at": 0}, {"role_id": role_id})
    else:
        db.execute(delete(challenge_roles).filter_by(guild_id=guild_id))


def claim_role(db: Connection, guild_id: int, now: int) -> int | None:
    """Returns the id of the role that an open challenge should notify, and records that it was notified now.

    Returns None if the server has no such role, or if the role was notified within the last `ROLE_WAIT`.
    """
    due = update(challenge_roles).filter_by(guild_id=guild_id).where(challenge_roles.c.notified_at <= now - ROLE_WAIT)
    role_id: int | None = db.scalar(due.values(notified_at=now).returning(challenge_roles.c.role_id))
    return role_id
