from triadbot.chat.limiter import LONGEST_LIMIT_SECONDS, waiting_at_most

__all__ = ["LONGEST_LIMIT_SECONDS", "waiting_at_most"]
