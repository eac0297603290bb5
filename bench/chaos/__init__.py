"""Breaks every part of an arcade while bots play in it, and counts what was lost."""
