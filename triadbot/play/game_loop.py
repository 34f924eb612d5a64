from triadbot.play.outbox import Listener

__all__ = ["Listener"]
