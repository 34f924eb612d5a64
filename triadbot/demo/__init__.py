"""The real bot on the stand-in for Discord, with a chat page of our own. The plain bot never imports this."""
