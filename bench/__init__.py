"""Benchmarks. Each starts what it needs on loopback: `python -m bench.NAME [--quick]`."""
