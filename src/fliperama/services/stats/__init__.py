"""Finished matches and what follows from them: history, reports, trends, ratings and boards."""
