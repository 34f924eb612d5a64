"""Errors that are shown to people."""


class SetupError(Exception):
    """A mistake that the user can mend. Its message is one plain sentence, shown with no traceback."""


class PlayerError(Exception):
    """A request that the bot turns down. Its message names the cause, and goes privately to whoever asked."""
