"""What can go wrong with a database, in the same terms for SQLite and PostgreSQL."""

from __future__ import annotations

import sqlite3

from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError


class StoreError(Exception):
    """The database cannot be used just now: it is locked, full or out of reach."""


class ConflictError(StoreError):
    """Another process wrote the same key first."""


def translated(error: Exception) -> Exception:
    """Turns a driver's error into a StoreError, and returns any other error as it is."""
    if isinstance(error, DBAPIError):
        # Only the driver's own words are kept, since SQLAlchemy's would quote the statement and its values.
        return (ConflictError if isinstance(error, IntegrityError) else StoreError)(str(error.orig))
    # While it connects, asyncpg's errors reach us unwrapped.
    if isinstance(error, OSError | PoolTimeoutError | sqlite3.Error) or type(error).__module__.startswith("asyncpg"):
        return StoreError(str(error) or type(error).__name__)
    return error
