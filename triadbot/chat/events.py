from triadbot.chat.gateway import is_granted

__all__ = ["is_granted"]
