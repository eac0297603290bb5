"""Fliperama Display, the arcade's own typeface. Build it with `python -m tools.font`."""
