"""A tournament at one revision, as everyone may see it."""
