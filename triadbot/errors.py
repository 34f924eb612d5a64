"""Errors that are shown to people."""


class SetupError(Exception):
    """A mistake that the user can mend. Its message is one plain sentence, shown with no traceback."""
