"""Each feature has a folder, with its tables, queries, logic and pages. The folder's `__init__.py` declares it."""
