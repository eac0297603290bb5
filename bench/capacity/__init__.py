"""How many matches a core holds, at what cost and latency, for us and for our peers."""
