"""Tournaments: who enters, who meets whom, and who leads. They know results, and nothing of how a game is played."""
