"""What the arcade costs a browser: script time, a key's delay, bytes, and the wait for a start."""
