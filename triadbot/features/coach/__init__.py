"""The coach: reviews, drills and a player's record. It only reads, so it declares nothing."""
