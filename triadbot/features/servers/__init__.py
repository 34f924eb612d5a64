"""A server's settings as its admins see them, and the record of which servers the bot is in."""
