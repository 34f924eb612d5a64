"""For `scripts/run`: succeeds if no token is set, and names any slip that hid one.

A mistake in the settings is left for `triadbot` to explain.
"""

import sys

from triadbot.errors import SetupError
from triadbot.settings import ENV_FILE, load_settings
from triadbot.token_slips import token_slip

try:
    has_token = load_settings().token is not None
except SetupError:
    sys.exit(1)
if not has_token and (slip := token_slip(ENV_FILE)):
    print(slip, flush=True)
sys.exit(has_token)
