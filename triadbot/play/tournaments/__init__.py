"""Running tournaments. Every change is stored with the agenda items that act on it, so a crash loses none."""
