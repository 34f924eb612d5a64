"""What a feature stores in the same transaction as a change that the engine makes, so that no crash parts the two."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from triadbot.game.actions import Result
from triadbot.store.records import Record


class StorageHooks:
    """A feature overrides the hooks that it needs. Each may run again after a rollback, like any write."""

    def record_result(
        self, db: Connection, game: Record, user_ids: Sequence[int | None], results: Sequence[Result], at: int
    ) -> None:
        """Runs when a game of any format ends. `user_ids` and `results` are in the order of the seats."""

    def retract_result(self, db: Connection, game: Record) -> None:
        """Runs when a referee takes back a game's result."""

    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        """Runs when a game that can't be read is ended with no result."""

    def export(self, db: Connection, user_id: int) -> dict[str, Any]:
        """Returns keys for a person's export. Their rows in every table with a `user_id` are there already."""
        return {}

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        """Runs just before a person's rows are deleted or unlinked, as each table's `info` says."""

    def drop_expired(self, db: Connection, now: int) -> None:
        """Deletes what is no longer needed. It runs at start-up, and at least once a day."""
