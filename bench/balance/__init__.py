"""Simulated players, and how often they win."""
