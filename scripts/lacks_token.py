"""For `scripts/run`: succeeds if no token is set. A mistake in the settings is left for `triadbot` to explain."""

import sys

from triadbot.errors import SetupError
from triadbot.settings import load_settings

try:
    sys.exit(load_settings().token is not None)
except SetupError:
    sys.exit(1)
