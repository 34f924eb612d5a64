"""`/help`, and the first lesson. They store nothing, so they declare nothing."""
