"""Starts real servers and drives them, for the tests and the benchmarks alike."""
