"""A tournament evening for a crowd whose pages do what real ones do."""
