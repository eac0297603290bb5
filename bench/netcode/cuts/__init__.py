"""Cuts the links of players in both games, and counts what the server then takes back."""
