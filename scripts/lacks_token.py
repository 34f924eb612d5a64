"""Tells `scripts/run` whether to start the demo: it succeeds if no token is set, and says where it looked.

A mistake in the settings is left for `triadbot` to explain.
"""

import sys

from triadbot.errors import SetupError
from triadbot.settings import load_settings, missing_token

try:
    has_token = load_settings().token is not None
except SetupError:
    sys.exit(1)
if not has_token:
    print(missing_token(), flush=True)
sys.exit(has_token)
