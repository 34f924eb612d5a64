"""One folder for each feature, with its tables, queries, logic and pages. Its `__init__.py` declares it."""
