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
        """A game of any format has ended. `user_ids` and `results` are by seat."""

    def retract_result(self, db: Connection, game: Record) -> None:
        """A referee has taken back a game's result."""

    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        """A game can't be read, and so is ended with no result."""

    def export(self, db: Connection, user_id: int) -> dict[str, Any]:
        """Returns keys for a person's export. Their rows in every table with a `user_id` are there already."""
        return {}

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        """A person's rows are about to be deleted or unlinked, as each table's `info` says."""

    def drop_expired(self, db: Connection, now: int) -> None:
        """Deletes what is no longer needed. It runs at start-up, and at least once a day."""
