"""What goes out to Discord: boards, other messages, threads and room locks, all through one limiter."""
