"""The `triadbot` command and its subcommands."""
