"""The pages on which GMs keep their groups."""
