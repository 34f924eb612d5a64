"""The rules of each format (a kind of game, such as the hunt), the code that they share, and the list of them all."""
