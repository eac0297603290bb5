"""Simulated guests whose pages do what real ones do, and real browsers to check them against."""
