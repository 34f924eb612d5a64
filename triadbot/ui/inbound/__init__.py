"""What comes in from Discord: typed text, the keypad, interactions, edits and deletes."""
