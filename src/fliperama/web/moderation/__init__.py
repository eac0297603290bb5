"""The pages on which GMs and admins keep order."""
