"""One module for each format, what they share, and the registry."""
