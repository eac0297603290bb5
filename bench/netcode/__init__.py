"""Does the server score what the players saw? See `docs/developers/benchmarks.md`."""
