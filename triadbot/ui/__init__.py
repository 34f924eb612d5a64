"""Events in, Discord messages and buttons out."""
