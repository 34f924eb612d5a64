"""One presenter for each format."""
