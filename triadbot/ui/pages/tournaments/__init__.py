"""What is said and drawn about a tournament."""
