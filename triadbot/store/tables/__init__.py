"""The schema, one module for each subject. Any change needs a new migration.

Times are Unix milliseconds, and a `day` is a Daily's number. A `guild_id` of 0 means no server.
"""

import pkgutil
from importlib import import_module

from triadbot.store.tables.columns import metadata

__all__ = ["metadata"]

# A copy, an export and a deletion go by `metadata`, so it must hold every table.
for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    import_module(_module.name)
