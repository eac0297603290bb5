"""A tournament evening for a crowd of guests."""
