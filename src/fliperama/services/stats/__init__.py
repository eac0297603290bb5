"""The history of finished matches, with their replays."""
