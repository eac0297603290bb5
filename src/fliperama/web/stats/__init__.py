"""The pages made of finished matches: history, reports, statistics and leaderboards."""
