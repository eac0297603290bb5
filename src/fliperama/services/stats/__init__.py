"""The history of finished matches, with their replays, and each player's progress."""
