"""The REST routes. Each is a plain function that never waits, so a request takes effect whole or not at all."""
