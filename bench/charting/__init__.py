"""Examines the automatic charter on generated songs."""
