"""Developer tools that generate files committed to the repository."""
