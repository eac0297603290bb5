"""Saves a whole arcade to one file, and restores it."""
