"""Discord, knowing no feature: typed text, the keypad, boards, the limiter and permissions."""
