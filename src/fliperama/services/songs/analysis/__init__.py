"""Analyses a song's audio and generates charts from it. Does not import Django."""
