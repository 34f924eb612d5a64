"""Cards in, PNG bytes and alt text out. Every function here is safe to call from any thread.

A picture needs no words to be understood, and so no font for its language. Its words are in its alt text, in the
language being spoken, and in its message.
"""
