"""Trains the neural network of the automatic charts, on music that it composes and renders."""
