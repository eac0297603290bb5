"""The pages of nights and seasons."""
