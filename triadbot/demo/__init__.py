"""The demo: the real bot on a simulated Discord, with a chat page to play in. The plain bot never imports this."""
