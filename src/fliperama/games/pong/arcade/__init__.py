"""Pong's Arcade rules: slices, smashes, power-ups and courts."""
