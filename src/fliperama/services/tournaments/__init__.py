"""Runs tournaments: entrants, brackets, calls to play, and standings."""
