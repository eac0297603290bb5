"""Charts a song from its sound. No Django."""
