"""A server's settings as its admins see them, and which servers the bot is in. It declares nothing."""
