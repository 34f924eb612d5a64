"""The real bot in SimCord's browser page, on loopback. The plain bot never imports this."""
