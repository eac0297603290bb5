"""Whether the history, profile and leaderboard pages slow down as matches pile up."""
