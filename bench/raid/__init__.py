"""A room of simulated phones plays one raid."""
