"""Draws the bot's pictures, each as PNG bytes with alt text. Every function here is safe to call from any thread.

A picture can be understood without words, so it needs no font for the reader's language. The words go in the picture's
alt text and in its message.
"""
